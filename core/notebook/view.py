"""One description of a result, from which both its text and its HTML are made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import fill
from typing import Any

from ..consultation import words
from ..reports.templating import render

_WIDTH = 96


@dataclass(frozen=True)
class View:
    title: str
    # Shown first, and in bold.
    warnings: Sequence[str] = ()
    paragraphs: Sequence[str] = ()
    # The rows under each heading. A table without rows is not shown.
    tables: Mapping[str, Sequence[dict[str, Any]]] = field(default_factory=dict)


class Printable:
    def _view(self) -> View:
        raise NotImplementedError

    def __repr__(self) -> str:
        view = self._view()
        lines = [fill(text, _WIDTH) for text in (view.title, *view.warnings, *view.paragraphs)]
        for heading, rows in view.tables.items():
            if rows:
                lines += ["", heading, words.text_table(rows)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return render("notebook.html", view=self._view())
