"""Free what a tab held as soon as it is closed. Streamlit keeps it until others push it out."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .streamlit_internals import close_session, session_named_in

# A websocket's codes for a normal end, and for a page that was left. A lost one has neither.
_CLOSED = (1000, 1001)


class CloseWithTab:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self.app(scope, receive, send)
        session, code = None, None

        async def note_session(message: Message) -> None:
            nonlocal session
            session = session or session_named_in(message.get("bytes") or b"")
            await send(message)

        async def note_code() -> Message:
            nonlocal code
            message = await receive()
            code = message.get("code")
            return message

        await self.app(scope, note_code, note_session)
        if session and code in _CLOSED:
            close_session(session)
