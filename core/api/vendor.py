"""Serve plotly.js from the installed package, so that the browser asks no other host."""

from importlib.metadata import version
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import FileResponse

PLOTLY_PATH = f"vendor/plotly-{version('plotly')}.min.js"


async def plotly_script(_: Request) -> FileResponse:
    # Naming an encoding spares the server from compressing 5 MB for each new visitor.
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable",
        "Content-Encoding": "identity",
    }
    script = str(files("plotly") / "package_data" / "plotly.min.js")
    return FileResponse(script, media_type="text/javascript", headers=headers)
