"""What the provider says about a person, in the ID token and the user info."""

from collections.abc import Mapping
from typing import Any

from ..store.users import Role
from .settings import SignIn

Claims = Mapping[str, Any]
# How far the provider's clock may be behind ours.
_SKEW_SECONDS = 120


def merged(id_token: Claims, user_info: Claims, settings: SignIn) -> Claims:
    """The ID token's values come first, unless they are empty. Roles count from both."""
    roles = sorted(_roles(id_token, settings) | _roles(user_info, settings))
    given = {name: value for name, value in id_token.items() if value}
    return {**id_token, **user_info, **given} | ({settings.roles_claim: roles} if roles else {})


def name_in(claims: Claims) -> str:
    return str(claims.get("preferred_username") or claims.get("email") or claims["sub"])


def role_in(claims: Claims, settings: SignIn) -> Role | None:
    held = _roles(claims, settings)
    return next((role for role, names in settings.roles.items() if names & held), None)


def has_group_overage(claims: Claims) -> bool:
    """Microsoft Entra sends a pointer in place of a list of over 200 groups."""
    return "groups" in (claims.get("_claim_names") or ()) or bool(claims.get("hasgroups"))


def signed_in_since(id_token: Claims, moment: float) -> bool:
    """A provider that is sent `max_age` must say when the person last proved who they are."""
    return bool((id_token.get("auth_time") or 0) >= moment - _SKEW_SECONDS)


def _roles(claims: Claims, settings: SignIn) -> set[str]:
    """The claim's name may be a path, such as `realm_access.roles`."""
    found: Any = claims
    name = settings.roles_claim
    for step in [name] if name in claims else name.split("."):
        found = found.get(step) if isinstance(found, Mapping) else None
    values = found if isinstance(found, list | dict) else [found]
    return {value for value in values if isinstance(value, str)}
