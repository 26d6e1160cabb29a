"""Read the product's own TOML and CSV files. A fault is named with its file and field."""

import csv
import io
import tomllib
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


def read_rows(path: Path, shape: type[Shape]) -> list[Shape]:
    """A CSV file with the shape's fields for headers. An empty cell takes the field's default."""
    try:
        text = io.StringIO(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise fault_in(path, "it is not in UTF-8") from None
    rows = csv.DictReader(text, restkey="a cell beyond the last column", skipinitialspace=True)
    needed = [name for name, field in shape.model_fields.items() if field.is_required()]
    if missing := [name for name in needed if name not in (rows.fieldnames or ())]:
        raise fault_in(path, f"its first line, read at commas, lacks {', '.join(missing)}")
    return [
        checked(shape, {name: cell for name, cell in row.items() if cell}, path, f"row {number}")
        for number, row in enumerate(rows, 2)
    ]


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
