"""The one error that interfaces show to users."""


class InputError(ValueError):
    """A call or file is unusable. The message names the field and the cause."""
