"""What the server needs from the side that knows Streamlit."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from core.errors import InputError, StoreError

from .session import TABS
from .text import plain

_SWEEP_SECONDS = 20


@asynccontextmanager
async def sweeping(_: object) -> AsyncIterator[None]:
    """Clears away old downloads and lost tabs, by the clock.

    Streamlit drops a download at the second sweep after making it, and sweeps whenever anyone
    changes anything. On a busy server that is before the browser has asked.
    """
    server = runtime.get_instance()
    sweep_downloads = server.media_file_mgr.remove_orphaned_files
    server.media_file_mgr.remove_orphaned_files = lambda: None  # type: ignore[method-assign]

    async def sweep_slowly() -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            sweep_downloads()
            TABS.sweep(server.is_active_session)

    task = asyncio.create_task(sweep_slowly())
    yield
    task.cancel()


def show_failure(error: Exception) -> bool:
    """For an error that no page caught. True keeps Streamlit from showing its own box."""
    if isinstance(error, StoreError):
        st.error(plain(f"{error} Try again, and tell your IT department if this lasts."))
    elif isinstance(error, InputError):
        st.error(plain(str(error)))
    else:
        st.error(
            "Oncurve met a fault of its own and could not finish this page. Reload it to start "
            "again. The server's log shows where, without any patient's values."
        )
    return True


def files_offered(message: bytes) -> Iterator[str]:
    """Links alone, so that a user who types another's link does not get the file."""
    return _links(ForwardMsg.FromString(message))


def _links(message: Any) -> Iterator[str]:
    for field, value in message.ListFields():
        if field.name == "url":
            yield value
        elif field.message_type and not field.message_type.GetOptions().map_entry:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from _links(part)
