"""A method's tables. Their titles, notes and charts are written in its `paper/studies.toml`."""

from pathlib import Path
from typing import Any

from ..data_files import checked, read_toml
from ..models.validation import Study


def make_study(folder: str, name: str, rows: list[dict[str, Any]], **blanks: object) -> Study:
    """`folder` is the tool's. `blanks` fill in the braces of the title and the note."""
    path = Path(__file__).parent / folder / "paper" / "studies.toml"
    written = read_toml(path)[name]
    filled = {part: written[part].format(**blanks).strip() for part in ("title", "note")}
    return checked(Study, written | filled | {"rows": rows}, path, name)
