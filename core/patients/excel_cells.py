"""What an .xlsx file says of its cells that calamine does not: size, errors, percentages, epoch."""

import re
import zipfile
from collections.abc import Iterator
from functools import cached_property
from xml.etree import ElementTree

_BUILT_IN_PERCENT = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|\\.')
_PLACE = re.compile(rb'\br="([A-Z]{1,3})(\d+)"')
_VALUE = re.compile(rb"<(?:\w+:)?v>([^<]*)<")
# After a cell's place. A cell that has only a format ends at once.
_FILLED = rb'"[^>]*+(?<!/)>\s*+<(?!/)'
_ROW_OF_FILLED = re.compile(rb' r="[A-Z]{1,3}(\d{1,9})' + _FILLED)
_COLUMN_OF_FILLED = re.compile(rb' r="([A-Z]{1,3})\d++' + _FILLED)
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_USE_OF_SHARED = re.compile(rb't="s"[^>]*+>\s*+<(?:\w+:)?v>(\d{1,9})')
_LONG_TEXT = 200


def column_number(letters: bytes) -> int:
    """A is 1."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def used_rows(sheet_xml: bytes) -> set[int]:
    """The numbers of those that hold a value. The size that a sheet declares may be untrue."""
    rows, end = set(), 0
    while end >= 0 and (cell := _ROW_OF_FILLED.search(sheet_xml, end)):
        rows.add(int(cell[1]))
        end = sheet_xml.find(b"row>", cell.end())
    return rows


def used_columns(sheet_xml: bytes) -> dict[int, str]:
    """The letters of those that hold a value, by their numbers."""
    found = set(_COLUMN_OF_FILLED.findall(sheet_xml))
    return {column_number(letters): letters.decode() for letters in found}


class ExcelParts:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def bytes_of_long_text(self, sheet_xml: bytes) -> int:
        """A workbook stores a text once, however many cells show it."""
        sizes = self._long_texts
        uses = _USE_OF_SHARED.finditer(sheet_xml) if sizes else ()
        return sum(sizes.get(int(use[1]), 0) for use in uses)

    @cached_property
    def _long_texts(self) -> dict[int, int]:
        texts = _SHARED_TEXT.split(self._read("xl/sharedStrings.xml"))[1:]
        return {place: len(text) for place, text in enumerate(texts) if len(text) > _LONG_TEXT}

    def _read(self, part: str) -> bytes:
        return self._archive.read(part) if part in self._archive.namelist() else b""

    def _find(self, part: str, path: str) -> list[ElementTree.Element]:
        xml = self._read(part)
        return ElementTree.fromstring(xml).findall(path) if xml else []

    @cached_property
    def counts_from_1904(self) -> bool:
        settings = self._find("xl/workbook.xml", "{*}workbookPr")
        return any(each.get("date1904") in ("1", "true") for each in settings)

    def shown_otherwise(self, sheet: str) -> Iterator[tuple[int, int, str]]:
        """The row, column and text of each cell that holds an error or shows a percentage."""
        marks = [b't="e"', *(b's="%d"' % style for style in self._percent_styles())]
        xml = self.sheet_xml(sheet)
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

    def sheet_xml(self, name: str) -> bytes:
        sheets = self._find("xl/workbook.xml", "{*}sheets/{*}sheet")
        links = {
            v for s in sheets if s.get("name") == name for k, v in s.items() if k.endswith("}id")
        }
        for link in self._find("xl/_rels/workbook.xml.rels", "{*}Relationship"):
            part = "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/")
            if link.get("Id") in links:
                return self._read(part)
        return b""

    def _percent_styles(self) -> list[int]:
        formats = _BUILT_IN_PERCENT | {
            each.get("numFmtId")
            for each in self._find("xl/styles.xml", "{*}numFmts/{*}numFmt")
            if "%" in _LITERAL.sub("", each.get("formatCode", ""))
        }
        styles = self._find("xl/styles.xml", "{*}cellXfs/{*}xf")
        return [place for place, style in enumerate(styles) if style.get("numFmtId") in formats]
