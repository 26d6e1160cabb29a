"""Write a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import InputError


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """A path to write to. It takes the place of `file` only if the block ends well."""
    try:
        with TemporaryDirectory(dir=file.parent, prefix=".") as folder:
            yield (draft := Path(folder) / file.name)
            # A network drive may say only now that it is full.
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(file)
    except OSError as error:
        raise InputError(f"{file.name}: the file cannot be written ({error.strerror}).") from None


def require_new(file: Path) -> None:
    if file.exists():
        raise InputError(
            f"{file.name} exists already, so it cannot be written. Choose another name."
        )
