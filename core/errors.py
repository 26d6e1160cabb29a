"""The errors that interfaces show to users."""


class InputError(ValueError):
    """A call or file is unusable. The message names the field and the cause."""


class StoreError(InputError):
    """The site's database cannot be used. Nothing was changed, and the call may be repeated."""


class OutageError(StoreError):
    """The database is out of reach, or has no room. It may come back as it was."""


class ActiveModelError(StoreError):
    """A tool's active model cannot be loaded. No other answers in its place."""


class BusyError(InputError):
    """Every worker is taken. Nothing was done, and the call may be repeated."""
