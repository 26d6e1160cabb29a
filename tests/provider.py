"""A mock OpenID Connect provider on loopback. It checks the client's secret and PKCE."""

import secrets
import socket
import threading
import time
from base64 import b64encode, urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from urllib.parse import urlencode

import uvicorn
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse
from starlette.routing import Route

CLIENT_ID, CLIENT_SECRET = "oncurve", "known-to-the-mock"
_FORM = '<form method="post"><input name="sub" aria-label="User"><button>Continue</button></form>'
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint")


def new_key():
    return RSAKey.generate_key(2048, {"kid": "only"})


class Provider:
    def __init__(self, url):
        self.url, self._key, self._users, self._grants = url, new_key(), {}, {}

    def enrol(self, name, userinfo=None, key=None, **claims):
        """`claims` go into the ID token, where they may replace the standard ones."""
        self._users[name] = {"claims": claims, "userinfo": userinfo or {}, "key": key or self._key}

    def app(self):
        names = (*_ENDPOINTS, "jwks_uri", "end_session_endpoint")
        found = {"issuer": self.url} | {name: f"{self.url}/{name}" for name in names}
        routes = [Route(f"/{n}", getattr(self, n), methods=["GET", "POST"]) for n in names]
        discovery = Route("/.well-known/openid-configuration", JSONResponse(found))
        return Starlette(routes=[discovery, *routes])

    async def authorization_endpoint(self, request):
        if request.method == "GET":
            return HTMLResponse(_FORM)
        asked, name, code = request.query_params, (await request.form())["sub"], secrets.token_hex()
        self._grants[code] = name, asked
        reply = {"code": code} if name in self._users else {"error": "access_denied"}
        query = urlencode(reply | {"state": asked["state"]})
        return RedirectResponse(f"{asked['redirect_uri']}?{query}", 303)

    async def token_endpoint(self, request):
        form = await request.form()
        name, asked = self._grants.pop(form["code"])
        proof = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).decode()
        client = b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        assert proof.rstrip("=") == asked["code_challenge"]
        assert form["redirect_uri"] == asked["redirect_uri"]
        if request.headers["authorization"] != f"Basic {client}":
            return JSONResponse({"error": "invalid_client"}, 401)
        now, user = int(time.time()), self._users[name]
        claims = {"iss": self.url, "aud": CLIENT_ID, "sub": name, "iat": now, "exp": now + 60}
        claims |= {"auth_time": now} if "max_age" in asked else {}
        claims |= {"nonce": asked["nonce"]} | user["claims"]
        signed = jwt.encode({"alg": "RS256", "kid": "only"}, claims, user["key"])
        access = name.encode().hex()
        return JSONResponse({"access_token": access, "token_type": "Bearer", "id_token": signed})

    async def userinfo_endpoint(self, request):
        name = bytes.fromhex(request.headers["authorization"].split()[1]).decode()
        if (info := self._users[name]["userinfo"]) == "refused":
            return JSONResponse({"error": "invalid_token"}, 401)
        return JSONResponse({"sub": name} | info)

    async def jwks_uri(self, _):
        return JSONResponse(KeySet([self._key]).as_dict(private=False))

    async def end_session_endpoint(self, request):
        """Like Okta's, it needs one of its own ID tokens."""
        if "id_token_hint" not in request.query_params:
            return JSONResponse({"error": "invalid_request"}, 400)
        jwt.decode(request.query_params["id_token_hint"], self._key)
        return RedirectResponse(request.query_params["post_logout_redirect_uri"], 303)


@contextmanager
def mock_provider():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # Not 127.0.0.1, so that a browser takes it for another site.
        provider = Provider(f"http://localhost:{listener.getsockname()[1]}")
        server = uvicorn.Server(uvicorn.Config(provider.app(), log_config=None, loop="asyncio"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield provider
        finally:
            server.should_exit = True
            thread.join()
