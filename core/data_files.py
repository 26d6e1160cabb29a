"""Read the product's own TOML and CSV files. A fault is named with its file and field."""

import csv
import io
import tomllib
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from .errors import InputError
from .record import Record

Shape = TypeVar("Shape", bound=Record)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise fault_in(path, f"it is not TOML in UTF-8 ({error})") from None


def read_rows(path: Path, shape: type[Shape]) -> dict[int, Shape]:
    """A CSV file with the shape's fields for headers, by each row's number in a spreadsheet.

    An empty cell takes the field's default, and an empty row is passed over.
    """
    try:
        header, *rows = csv.reader(
            io.StringIO(path.read_text(encoding="utf-8-sig") or "\n"), skipinitialspace=True
        )
    except UnicodeDecodeError:
        raise fault_in(path, "it is not in UTF-8, so save it as “CSV UTF-8”") from None
    names = [name.strip().lower() for name in header]
    needed = [name for name, field in shape.model_fields.items() if field.is_required()]
    if missing := [name for name in needed if name not in names]:
        raise fault_in(path, f"its first line, read at commas, lacks {', '.join(missing)}")
    read = {}
    for number, row in enumerate(rows, 2):
        cells = zip_longest(names, map(str.strip, row), fillvalue="")
        if given := {name or "a cell without a header": cell for name, cell in cells if cell}:
            read[number] = checked(shape, given, path, f"row {number}")
    return read


def checked(shape: type[Shape], written: object, path: Path, place: str = "") -> Shape:
    """What a file has at this place, as a record."""
    try:
        return shape.model_validate(written)
    except ValidationError as error:
        fault = error.errors()[0]
        # People count a list's entries from 1.
        field = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ")
        raise fault_in(path, ": ".join(filter(None, [place, field, cause]))) from None


def fault_in(path: Path, cause: str) -> InputError:
    return InputError(f"{path.parent.name}/{path.name}: {cause}.")
