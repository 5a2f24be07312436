"""The final writer: puts formulas, pictures and values into a block's text, escaped once."""

import html
import re
from collections import Counter
from typing import ClassVar

from markupsafe import Markup

from reportgen.course.images import Image
from reportgen.document.content import REFERENCE, Chart, Content, Picture
from reportgen.document.formulas import Formula
from reportgen.markup import shield
from reportgen.problems import Place

_ESCAPES = {ord(shield.hidden(character)): html.escape(character) for character in "&<>\"'"}


class Writer:
    """What a layout calls to write one document in one medium."""

    on_paper: ClassVar[bool]

    def __init__(self, content: Content) -> None:
        self._content = content
        self._counts: Counter[str] = Counter()
        self._notes: list[int] = []
        self._notes_written = 0

    def __call__(self, text: str) -> Markup:
        written = REFERENCE.sub(self._referenced, text)
        return Markup(shield.revealed(written.translate(_ESCAPES)))

    def plain(self, text: str) -> str:
        return self._content.plain(text)

    def image(self, image: Image, alt: str) -> Markup:
        """An image that the layout itself adds, such as the logo."""
        return Markup(self._picture(Picture(image, alt)))

    def next_number(self, series: str) -> int:
        self._counts[series] += 1
        return self._counts[series]

    def pending_notes(self) -> list[tuple[int, Markup]]:
        """The footnotes referred to since the last call, each with its number."""
        notes = []
        while self._notes_written < len(self._notes):
            text = self._content.notes[self._notes[self._notes_written]]
            self._notes_written += 1
            notes.append((self._notes_written, self(text)))
        return notes

    def _referenced(self, match: re.Match[str]) -> str:
        number = int(match[2])
        if match[1] == shield.PICTURE:
            return self._picture(self._content.pictures[number])
        if match[1] == shield.FORMULA:
            formula, place = self._content.formulas[number]
            written = self._formula(formula, place)
            return f'<span class="display">{written}</span>' if formula.display else written
        if number not in self._notes:
            self._notes.append(number)
        shown = self._notes.index(number) + 1
        return f'<sup><a href="#note-{shown}">{shown}</a></sup>'

    def _picture(self, picture: Picture) -> str:
        kind = "chart" if isinstance(picture.source, Chart) else "image"
        return (
            f'<img class="{kind}" {self._source(picture.source)} alt="{html.escape(picture.alt)}">'
        )

    def _formula(self, formula: Formula, place: Place | None) -> str:
        raise NotImplementedError

    def _source(self, source: Chart | Image) -> str:
        raise NotImplementedError
