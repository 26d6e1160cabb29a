"""Work that the first visitor need not wait for, done while their browser starts up."""

import gc
from importlib import import_module

from core.store.location import has_database, is_demo


def warm_up() -> None:
    """Imports what pages and the API share. Neither is served until this has returned."""
    import_module("core.tools.tool").all_tools()
    import_module("pages.widgets.consultation")
    import_module("core.api.rest")
    if has_database() and not is_demo():
        import_module("core.store.models")
        import_module("core.store.database")
    # Later collections, which hold up every user, then pass over all this.
    gc.freeze()
