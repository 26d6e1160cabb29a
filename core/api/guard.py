"""Who may reach the server. These checks cover the pages, the API and Streamlit's own routes."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ..errors import InputError
from ..workflows.catalogue import is_demo


def refuse_open_address(address: str | None) -> None:
    """There is no sign-in, so only a demonstration may listen beyond this machine."""
    try:
        on_loopback = address == "localhost" or ip_address(address or "").is_loopback
    except ValueError:
        on_loopback = False
    if not (on_loopback or is_demo()):
        raise InputError(
            f"host: {address or 'every interface'} would open this site's models to the network "
            "without sign-in. Use 127.0.0.1, or `oncurve serve --demo` for shipped models only."
        )


class SameSiteOnly:
    """Refuse a foreign Host (DNS rebinding) and requests made by another site's pages.

    Refusing here also keeps Streamlit from asking an outside service for this machine's address,
    which it does on meeting an unknown Origin.
    """

    def __init__(self, app: ASGIApp, allowed_hosts: Collection[str]) -> None:
        self._app, self._allowed = app, {host.lower() for host in allowed_hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or not (cause := self._refusal(Headers(scope=scope))):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(cause, status_code=403)(scope, receive, send)

    def _refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "")
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            name = None
        if name not in self._allowed:
            return "This host name is not allowed. Add it with `oncurve serve --allow-host`."
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return "Requests from other web sites are not allowed."
        return None
