"""Every use of what Streamlit does not document, and so may change in any release.

`make lint` keeps such imports out of other modules. tests/server/test_streamlit_internals.py
has a test for each function here, and for three things that cannot be in this module:

- The test ids, classes and state attributes of Streamlit's page. `assets/tab.js` watches its
  connection, `assets/result.js` reads its form, and the style sheets and a few selectors in
  `pages/widgets` restyle it. The test finds each name that they use.
- The routes that `core/api` guards: `/_stcore/stream`, `/_stcore/metrics` and `/media`.
- The options in `.streamlit/config.toml`, some of which are hidden or experimental.
"""

from collections.abc import Callable, Iterator
from typing import Any

import streamlit as st
from streamlit import config, runtime
from streamlit.delta_generator import DeltaGenerator as DeltaGenerator
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.scriptrunner import get_script_run_ctx


def session_id() -> str | None:
    """That of the tab whose page is running. It is random, and known only to that tab."""
    run = get_script_run_ctx()
    return run.session_id if run else None


def earlier_session_id() -> str | None:
    """A browser that reconnects names its last session as the third of its socket's protocols."""
    protocols = st.context.headers.get("sec-websocket-protocol", "").split(",")
    return protocols[2].strip() if len(protocols) > 2 else None


def is_connected(session_id: str) -> bool:
    return runtime.get_instance().is_active_session(session_id)


def session_named_in(message: bytes) -> str:
    """One of the first messages to a browser names its session. For the others this is empty."""
    return str(ForwardMsg.FromString(message).new_session.initialize.session_id)


def close_session(session_id: str) -> bool:
    """Drop its state, uploads and downloads. False if it is gone, or its tab has come back."""
    server = runtime.get_instance()
    found = None if is_connected(session_id) else server._session_mgr.get_session_info(session_id)
    if found:
        server.close_session(session_id)
        # The server goes on referring to the last session, and `clear` leaves widgets' callbacks.
        found.session.session_state.__init__()  # type: ignore[misc]
    return bool(found)


def forget_upload(file_id: str) -> None:
    """Streamlit keeps an upload until its session ends, even if the page no longer shows it."""
    if run := get_script_run_ctx():
        run.uploaded_file_mgr.remove_file(run.session_id, file_id)  # type: ignore[attr-defined]


def is_fragment_run() -> bool:
    """Whether only a fragment is running, and not the whole page."""
    run = get_script_run_ctx()
    return bool(run and run.fragment_ids_this_run)


def take_over_download_sweep() -> Callable[[], None]:
    """Stop Streamlit from dropping old downloads, and return the function that does it.

    Streamlit drops a download at the second sweep after making it, and sweeps whenever anyone
    changes anything. On a busy server that is before the browser has asked.
    """
    files = runtime.get_instance().media_file_mgr
    sweep = files.remove_orphaned_files
    files.remove_orphaned_files = lambda: None  # type: ignore[method-assign]
    return sweep


def stop_checking_hosts() -> None:
    """Our guards check host names on every route. Streamlit's own check knows only some names."""
    config.set_option("server.allowedHosts", [])


def files_offered(message: bytes) -> Iterator[str]:
    """The links in a message to a browser. A link that a user has merely typed is not one."""
    return _links(ForwardMsg.FromString(message))


def _links(message: Any) -> Iterator[str]:
    for field, value in message.ListFields():
        if field.name == "url":
            yield value
        elif field.message_type and not field.message_type.GetOptions().map_entry:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from _links(part)
