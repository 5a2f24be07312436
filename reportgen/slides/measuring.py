"""How much room blocks take on a slide, from the fonts' own widths.

Slides are paginated before either a browser or WeasyPrint sees them, so that both get the same
pages. The figures here are those of static/slides.css, in ems of the slide's body type.
"""

import html
import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from reportgen.document.blocks import Cell, Table
from reportgen.document.content import REFERENCE, Chart, Content
from reportgen.fonts import advance
from reportgen.markup import shield
from reportgen.pdf import formulas

LINE = 1.35
SMALL = 0.72
# Covers kerning, and the difference between two layout engines.
SAFETY = 1.03
CELL_PADDING = 1.2
ROW_PADDING = 0.4
INLINE_PICTURE = 6


class Size(NamedTuple):
    width: float
    height: float


@cache
def _advance(character: str, bold: bool) -> float:
    return advance("0" if character.isdigit() else character, bold) * SAFETY


class Ruler:
    def __init__(self, content: Content) -> None:
        self.content = content

    @cached_property
    def _formulas(self) -> list[formulas.Size]:
        return formulas.measure(self.content.formulas)

    def formula(self, number: int) -> Size:
        size = self._formulas[number]
        return Size(size.width * SAFETY, size.height * 1.08)

    def aspect(self, number: int) -> float:
        source = self.content.pictures[number].source
        picture = source.drawing if isinstance(source, Chart) else source
        return picture.width / picture.height

    def words(self, text: str, bold: bool = False) -> list[Size]:
        """The pieces that a line cannot break, each with the space after it."""
        bold = bold or "<strong>" in text or "<span" in text
        sizes = []
        for word in html.unescape(re.sub(r"<[^>]*>", "", text.replace("<br>", " "))).split(" "):
            for part in word.split("\n"):
                letters = shield.revealed(REFERENCE.sub("", part))
                width, height = sum(_advance(letter, bold) for letter in letters + " "), LINE
                for mark, number in REFERENCE.findall(part):
                    inner = self._referenced(mark, int(number))
                    width, height = width + inner.width, max(height, inner.height + 0.2)
                sizes.append(Size(width, height))
        return sizes

    def _referenced(self, mark: str, number: int) -> Size:
        if mark == shield.FORMULA:
            size = self.formula(number)
            return (
                Size(size.width, size.height + 2 * LINE)
                if self.content.formulas[number][0].display
                else size
            )
        return (
            Size(0.6, 0)
            if mark == shield.NOTE
            else Size(INLINE_PICTURE * self.aspect(number), INLINE_PICTURE)
        )

    def paragraph(self, text: str, room: float, bold: bool = False) -> float:
        height, used, tallest = text.count("<br>") * LINE, 0.0, 0.0
        for word in self.words(text, bold):
            if used and used + word.width > room + 0.3:
                height, used, tallest = height + tallest, 0, 0
            height += word.width // (room + 0.3) * LINE
            used, tallest = used + word.width, max(tallest, word.height)
        return height + tallest

    def notes(self, texts: Sequence[str], room: float) -> float:
        numbers = {
            int(n) for text in texts for mark, n in REFERENCE.findall(text) if mark == shield.NOTE
        }
        heights = [
            self.paragraph(self.content.notes[number], room / 0.62) * 0.62 + 0.2
            for number in numbers
        ]
        return sum(heights) + 0.6 * bool(heights)

    def _cell(self, cell: Cell, bold: bool) -> tuple[float, float]:
        widths = [word.width for word in self.words(cell.text, bold)]
        whole = sum(widths) + CELL_PADDING + cell.padding - 0.25
        return whole if cell.align == "right" else max(widths) + CELL_PADDING - 0.25, whole

    def columns(self, table: Table) -> list[tuple[float, float]]:
        """Each column's narrowest and widest width."""
        rows = [
            [self._cell(cell, row is table.head) for cell in row]
            for row in (table.head, *(row.cells for row in table.rows))
        ]
        return [
            (max(low for low, _ in column), max(high for _, high in column))
            for column in zip(*rows, strict=True)
        ]

    def rows(self, table: Table, room: float) -> list[float]:
        """The heights of the head and of each row, with columns shared out as CSS does."""
        columns = self.columns(table)
        narrowest, widest = (sum(side) for side in zip(*columns, strict=True))
        share = (
            1
            if widest <= room
            else max(0, (room - narrowest) / max(widest - narrowest, 0.01)) * 0.9
        )
        widths = [low + (high - low) * share - CELL_PADDING + 0.01 for low, high in columns]
        return [
            ROW_PADDING
            + max(
                self.paragraph(cell.text, width, row is table.head)
                for cell, width in zip(row, widths, strict=True)
            )
            for row in (table.head, *(row.cells for row in table.rows))
        ]
