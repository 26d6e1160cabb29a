"""The server, stopped halfway through importing NumPy until a file called `go` appears.

It lists in `intruders` whatever other threads import meanwhile, apart from the web server's parts.
"""

import sys
import threading
import time
from pathlib import Path

from streamlit.web.cli import main

WATCHED = {"core", "pages", "numpy", "pydantic", "fastapi", "jinja2", "sqlalchemy", "alembic"}
stalled = threading.Event()


def watch(event, arguments):
    if event != "import":
        return
    if stalled.is_set() and arguments[0].partition(".")[0] in WATCHED:
        with Path("intruders").open("a") as intruders:
            print(arguments[0], file=intruders)
    elif arguments[0] == "numpy._core.multiarray" and not Path("go").exists():
        stalled.set()
        Path("stalled").touch()
        while not Path("go").exists():
            time.sleep(0.02)
        stalled.clear()


if __name__ == "__main__":
    sys.addaudithook(watch)
    main()
