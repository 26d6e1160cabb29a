"""What an .xlsx file says about its cells that calamine leaves out: errors, percentages, epoch."""

import re
import zipfile
from collections.abc import Iterator
from functools import cached_property
from xml.etree import ElementTree

_BUILT_IN_PERCENT = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|\\.')
_PLACE = re.compile(rb'\br="([A-Z]{1,3})(\d+)"')
_VALUE = re.compile(rb"<(?:\w+:)?v>([^<]*)<")


def column_number(letters: bytes) -> int:
    """A is 1."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


class ExcelParts:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def _find(self, part: str, path: str) -> list[ElementTree.Element]:
        if part not in self._archive.namelist():
            return []
        return ElementTree.fromstring(self._archive.read(part)).findall(path)

    @cached_property
    def counts_from_1904(self) -> bool:
        settings = self._find("xl/workbook.xml", "{*}workbookPr")
        return any(each.get("date1904") in ("1", "true") for each in settings)

    def shown_otherwise(self, sheet: str) -> Iterator[tuple[int, int, str]]:
        """The row, column and text of each cell that holds an error or shows a percentage."""
        marks = [b't="e"', *(b's="%d"' % style for style in self._percent_styles())]
        xml = self._sheet(sheet)
        if not any(mark in xml for mark in marks):
            return
        cell = rb"<(?:\w+:)?c( [^>]*?(?:%s)[^>]*)(?<!/)>(.*?)</(?:\w+:)?c>" % b"|".join(marks)
        for found in re.finditer(cell, xml, re.DOTALL):
            if not ((place := _PLACE.search(found[1])) and (value := _VALUE.search(found[2]))):
                continue
            row, column = int(place[2]) - 1, column_number(place[1]) - 1
            if b't="e"' in found[1]:
                yield row, column, f"error {value[1].decode(errors='replace')}"
            elif value[1] and not re.search(rb'\bt="(?!n")', found[1]):
                yield row, column, f"{float(value[1]) * 100:.13g}%"

    def _sheet(self, name: str) -> bytes:
        sheets = self._find("xl/workbook.xml", "{*}sheets/{*}sheet")
        links = {
            v for s in sheets if s.get("name") == name for k, v in s.items() if k.endswith("}id")
        }
        for link in self._find("xl/_rels/workbook.xml.rels", "{*}Relationship"):
            part = "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/")
            if link.get("Id") in links and part in self._archive.namelist():
                return self._archive.read(part)
        return b""

    def _percent_styles(self) -> list[int]:
        formats = _BUILT_IN_PERCENT | {
            each.get("numFmtId")
            for each in self._find("xl/styles.xml", "{*}numFmts/{*}numFmt")
            if "%" in _LITERAL.sub("", each.get("formatCode", ""))
        }
        styles = self._find("xl/styles.xml", "{*}cellXfs/{*}xf")
        return [place for place, style in enumerate(styles) if style.get("numFmtId") in formats]
