import os
import subprocess
import sys

import click

from ..paths import ROOT


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="Others need --demo.")
@click.option("--demo", is_flag=True, help="Show shipped models only.")
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    metavar="NAME",
    help="Another name by which browsers reach this server. May be repeated.",
)
def serve(port: int, host: str, demo: bool, names: tuple[str, ...]) -> None:
    """Serve the dashboard and the REST API on one port."""
    from ..api.guard import refuse_open_address

    if demo:
        os.environ["ONCURVE_DEMO"] = "1"
    refuse_open_address(host)
    own = [] if host in ("0.0.0.0", "::") else [host]
    allowed = list(dict.fromkeys([*names, *own, "localhost", "127.0.0.1"]))
    # A fresh process, so that Streamlit reads the settings beside app.py.
    command = [
        *(sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")),
        *(f"--server.port={port}", f"--server.address={host}"),
        f"--browser.serverAddress={allowed[0]}",
        *(f"--server.allowedHosts={name}" for name in allowed),
    ]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
