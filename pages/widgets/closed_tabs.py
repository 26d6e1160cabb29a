"""Free what a tab held once it is closed. Streamlit keeps it until other tabs push it out."""

import asyncio
import ctypes
import gc
import platform
from collections.abc import Iterable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .streamlit_internals import close_session, session_named_in

# A websocket's codes for a normal end, and for a page that was left. A lost one has neither.
_CLOSED = (1000, 1001)
# Linux's usual allocator keeps what is freed, in a heap for each thread, unless it is told not to.
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8
_has_garbage = asyncio.Event()


class CloseWithTab:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        if _GLIBC:
            _GLIBC.mallopt(_M_ARENA_MAX, 1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await self.app(scope, receive, send)
            return
        session, code = "", None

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
        if code in _CLOSED and close_session(session):
            _has_garbage.set()
            await _return_freed_memory()


async def clear_away(lost_sessions: Iterable[str]) -> None:
    """Close these, and free what any closed session has left. It is too slow to do for each."""
    closed = list(filter(close_session, lost_sessions))
    if closed or _has_garbage.is_set():
        _has_garbage.clear()
        gc.collect()
    await _return_freed_memory()


async def _return_freed_memory() -> None:
    if _GLIBC:
        await asyncio.to_thread(_GLIBC.malloc_trim, 0)
