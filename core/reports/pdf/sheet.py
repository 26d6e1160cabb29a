"""A page that draws any text as text, and shrinks its type until it fits on one side."""

import tempfile
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path

import pymupdf_fonts  # type: ignore[import-untyped]
from fpdf import FPDF
from fpdf.fonts import TTFFont
from noto_cjk_sans_jp_regular import FONT_PATH as EAST_ASIAN_FONT  # type: ignore[import-untyped]

from ...consultation.words import DISCLAIMER

INK, MUTED, ACCENT, PALE = "#1f2430", "#565d68", "#14689e", "#d5d8dd"
AMBER, RED = "#fdf3d7", "#fbe0dc"
MARGIN = 16
# Nothing is drawn lower than this, so that the page also prints whole on US Letter.
_BOTTOM = 273
_SCALES = (1.0, 0.92, 0.84, 0.76, 0.68)
# FiraGO has Latin, Greek, Cyrillic, Georgian, Hebrew, Arabic, Devanagari and Thai.
_FACES = {"": "figo", "B": "figbo"}
_NO_GLYPH = "A character that cannot be printed is given by its Unicode number, as in [U+0995]."


class Sheet(FPDF):
    def __init__(self, fonts: Path, scale: float, mark: str | None) -> None:
        super().__init__(format="A4")
        self.scale, self._mark, self._has_numbered = scale, mark, False
        for style, face in _FACES.items():
            self.add_font("text", style, fonts / f"{face}.ttf")
        self.set_margins(MARGIN, 13)
        self.set_auto_page_break(True, self.h - _BOTTOM + 9)
        self.c_margin = 0
        self.set_lang("en")
        self.add_page()

    def footer(self) -> None:
        self.set_y(_BOTTOM - 7)
        parts = [self._mark and f"{self._mark}.", DISCLAIMER, self._has_numbered and _NO_GLYPH]
        self.say(" ".join(part for part in parts if part), 8, colour=MUTED)

    def say(
        self,
        text: str,
        size: float = 10,
        bold: bool = False,
        colour: str = INK,
        width: float = 0,
        gap: float = 1.4,
        fill: str | None = None,
        align: str = "L",
    ) -> None:
        """A paragraph from where the cursor is. The next one starts below it."""
        text = self._drawable(text)
        self.set_font("text", "B" if bold else "", size * self.scale)
        self.set_text_color(colour)
        if fill:
            self.set_fill_color(fill)
        # Scripts whose letters join, stack or run from the right.
        needs_shaping = any("\u0590" <= letter < "\u0f00" for letter in text)
        # After a Latin word, Devanagari would otherwise be shaped as Latin.
        script = "deva" if any("\u0900" <= letter < "\u0980" for letter in text) else None
        self.set_text_shaping(needs_shaping, script=script)
        self.multi_cell(
            width,
            self.font_size * 1.32,
            text,
            align=align,
            fill=bool(fill),
            padding=(1, 2) if fill else 0,
            new_x="LEFT",
            new_y="NEXT",
        )
        self.set_y_keeping_x(self.y + gap * self.scale)

    def heading(self, text: str, size: float = 11.5) -> None:
        self.set_y_keeping_x(self.y + 2 * self.scale)
        self.say(text, size, bold=True, colour=ACCENT, gap=1)

    def rows(self, pairs: Mapping[str, str], size: float, width: float, share: float) -> None:
        """Labels and values in two columns, of which the labels take `share`."""
        left, split = self.x, width * share
        for label, value in pairs.items():
            top, page = self.y, self.page
            self.say(label, size, colour=MUTED, width=split - 2, gap=0.5)
            below, top = self.y, top if page == self.page else self.t_margin
            self.set_xy(left + split, top)
            self.say(value, size, width=width - split, gap=0.5)
            self.set_xy(left, max(below, self.y) if page == self.page else self.y)

    def make_room(self, height: float) -> None:
        if self.will_page_break(height):
            self.add_page()

    def set_y_keeping_x(self, y: float) -> None:
        self.set_xy(self.x, y)

    def _drawable(self, text: str) -> str:
        text = " ".join(unicodedata.normalize("NFC", text).split())
        if self._without_glyph(text) and "asian" not in self.fonts:
            # Only now, since it is forty times the size of the others.
            self.add_font("asian", "", str(EAST_ASIAN_FONT))
            self.set_fallback_fonts(["asian"], exact_match=False)
        missing = self._without_glyph(text)
        self._has_numbered |= bool(missing)
        return "".join(f"[U+{ord(each):04X}]" if each in missing else each for each in text)

    def _without_glyph(self, text: str) -> set[str]:
        fonts = [font for font in self.fonts.values() if isinstance(font, TTFFont)]
        return {
            letter
            for letter in set(text)
            if unicodedata.category(letter) == "Cc" or all(ord(letter) not in f.cmap for f in fonts)
        }


def on_one_page(title: str, mark: str | None, fill_in: Callable[[Sheet], None]) -> bytes:
    """What does not fit in the smallest type runs on to a second page, and is never cut."""
    with tempfile.TemporaryDirectory() as folder:
        for face in _FACES.values():
            Path(folder, f"{face}.ttf").write_bytes(pymupdf_fonts.myfont(face))
        for scale in _SCALES:
            sheet = Sheet(Path(folder), scale, mark)
            sheet.set_title(title)
            # Otherwise "{nb}" in a name would become the number of pages.
            sheet.alias_nb_pages("")
            fill_in(sheet)
            if sheet.pages_count == 1 or scale == _SCALES[-1]:
                break
            for font in sheet.fonts.values():
                if isinstance(font, TTFFont):
                    font.close()
        return bytes(sheet.output())
