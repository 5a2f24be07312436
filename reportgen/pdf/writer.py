"""Writes a document as the HTML that a PDF is laid out from."""

import html
import re

from markupsafe import Markup

from reportgen.course.images import Image
from reportgen.document.content import Chart, Content
from reportgen.document.formulas import Formula
from reportgen.drawing.shapes import Drawing
from reportgen.pdf.sheet import PlacedFormula
from reportgen.problems import Place
from reportgen.templating.writer import Writer


class PaperWriter(Writer):
    """Formulas and charts as drawings, which `pictures` gathers under their addresses."""

    on_paper = True

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self.pictures: dict[str, PlacedFormula | Drawing | bytes] = {}
        self._addresses: dict[Formula, str] = {}

    def __call__(self, text: str) -> Markup:
        # A link to a neighbouring page means nothing in a PDF, which travels alone.
        return super().__call__(re.sub(r'<a href="(?!#|\w+:)[^"]*"', "<a", text))

    def _formula(self, formula: Formula, place: Place | None) -> str:
        address = self._addresses.setdefault(formula, f"formula:{len(self.pictures)}")
        self.pictures.setdefault(address, PlacedFormula(formula, place))
        return f'<img src="{address}" alt="{html.escape(formula.spoken())}">'

    def _source(self, source: Chart | Image) -> str:
        address = f"picture:{len(self.pictures)}"
        self.pictures[address] = source.drawing if isinstance(source, Chart) else source.data
        return f'src="{address}"'
