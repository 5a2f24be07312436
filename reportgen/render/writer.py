"""The final writer: puts formulas, pictures and values into a block's text, escaped once."""

import hashlib
import html
import re
from collections import Counter
from typing import ClassVar

from markupsafe import Markup

from reportgen.course.images import Image
from reportgen.drawing.pdf import Operators, to_operators
from reportgen.drawing.svg import to_svg
from reportgen.problems import Place
from reportgen.render import shield
from reportgen.render.content import REFERENCE, Chart, Content, Picture
from reportgen.render.formulas import Formula
from reportgen.render.sheet import FORMULA_EM

_OVERBAR = re.compile(r"<mo [^>]*>[¯\u0332]</mo></mover>")
_ESCAPES = {ord(shield.hidden(character)): html.escape(character) for character in "&<>\"'"}


def content_name(data: bytes, suffix: str) -> str:
    return hashlib.sha256(data).hexdigest()[:16] + suffix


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


class WebWriter(Writer):
    """MathML, and pictures as files named by their content, which `files` gathers."""

    on_paper = False

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self.files: dict[str, bytes] = {}

    def _formula(self, formula: Formula, place: Place | None) -> str:
        # Browsers drop the spaces round an operator between two <mtext>, and misplace overbars.
        mathml = formula.mathml.replace("<mtext>", '<mi mathvariant="normal">')
        mathml = mathml.replace("<mtext", "<mi").replace("</mtext>", "</mi>")
        return _OVERBAR.sub('<mo class="overbar">¯</mo></mover>', mathml)

    def _source(self, source: Chart | Image) -> str:
        if isinstance(source, Chart):
            drawing = source.drawing
            source = Image(to_svg(drawing), ".svg", drawing.width * 4 / 3, drawing.height * 4 / 3)
        name = "figures/" + content_name(source.data, source.suffix)
        self.files[name] = source.data
        return f'src="{name}" width="{source.width:.0f}" height="{source.height:.0f}"'


class PaperWriter(Writer):
    """Formulas and charts as drawings, which `pictures` gathers under their addresses."""

    on_paper = True

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self.pictures: dict[str, Operators | bytes] = {}
        self._addresses: dict[Formula, str] = {}

    def __call__(self, text: str) -> Markup:
        # A link to a neighbouring page means nothing in a PDF, which travels alone.
        return super().__call__(re.sub(r'<a href="(?!#|\w+:)[^"]*"', "<a", text))

    def _formula(self, formula: Formula, place: Place | None) -> str:
        from reportgen.render.typesetting import typeset

        drawing = typeset(formula, place)
        address = self._addresses.setdefault(formula, f"formula:{len(self.pictures)}")
        if address not in self.pictures:
            self.pictures[address] = to_operators(drawing)
        drop = (
            ""
            if formula.display
            else f' style="vertical-align:{-drawing.depth / FORMULA_EM:.2f}em"'
        )
        return f'<img src="{address}"{drop} alt="{html.escape(formula.spoken())}">'

    def _source(self, source: Chart | Image) -> str:
        address = f"picture:{len(self.pictures)}"
        self.pictures[address] = (
            to_operators(source.drawing) if isinstance(source, Chart) else source.data
        )
        return f'src="{address}"'
