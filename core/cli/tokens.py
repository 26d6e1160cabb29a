from typing import get_args

import click

from ..store.users import Role
from ._user import who


@click.group()
def tokens() -> None:
    """Create, list and revoke tokens for the REST API."""


@tokens.command()
@click.argument("name")
@click.option("--role", type=click.Choice(get_args(Role)), default="clinician", show_default=True)
@click.option("--days", type=int, help="How long it works. By default, until it is revoked.")
def create(name: str, role: Role, days: int | None) -> None:
    """Print a new token for the system called NAME. It is shown only this once."""
    from ..store import database, tokens

    with database.writing() as db:
        secret = tokens.create(db, name, role, who(), days)
    click.echo(secret)
    click.echo("Send it as `Authorization: Bearer TOKEN`. It cannot be shown again.", err=True)


@tokens.command("list")
@click.option("--sessions", is_flag=True, help="List who is signed in instead.")
def list_tokens(sessions: bool) -> None:
    """List the tokens by number, with the time (UTC) at which each ends."""
    from ..store import database, tokens

    with database.reading() as db:
        found = [token for token in tokens.listing(db) if token.is_session == sessions]
    for token in found:
        end = token.revoked_at or token.expires_at
        until = f"{end:%Y-%m-%d %H:%M}" if end else "no end"
        click.echo(f"{token.id:<4} {token.role:<9} {token.state:<7} {until:<16} {token.name}")
    if not found:
        click.echo("Nobody is signed in." if sessions else "There are no tokens.", err=True)


@tokens.command()
@click.argument("number", type=click.IntRange(1, 2**31 - 1))
def revoke(number: int) -> None:
    """End a token or a session for good, in every process."""
    from ..store import database, tokens

    with database.writing() as db:
        token = tokens.revoke(db, number, who())
    click.echo(f"Revoked {number}, {token.name}.", err=True)
