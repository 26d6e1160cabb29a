"""A small app that shows what each of Streamlit's internals answers."""

import streamlit as st
from starlette.responses import JSONResponse
from starlette.routing import Route

from pages.widgets import streamlit_internals as internals

sweeps = []


@st.fragment
def part():
    st.checkbox("Part")
    st.text(f"fragment: {internals.is_fragment_run()}")


def main():
    st.navigation([st.Page(page)]).run()


def page():
    st.text(f"session: {internals.session_id()}")
    st.text(f"earlier: {internals.earlier_session_id()}")
    st.text(f"place: {isinstance(st.empty(), internals.DeltaGenerator)}")
    st.download_button("Save", lambda: b"a file", "file.txt")
    part()


async def connected(request):
    return JSONResponse(internals.is_connected(request.path_params["session"]))


async def take_over(request):
    sweeps.append(internals.take_over_download_sweep())
    return JSONResponse(None)


async def sweep(request):
    return JSONResponse(sweeps[0]())


async def any_host(request):
    return JSONResponse(internals.stop_checking_hosts())


routes = [Route(f"/{route.__name__}", route) for route in (take_over, sweep, any_host)]
app = st.App(main, routes=[*routes, Route("/connected/{session}", connected)])
