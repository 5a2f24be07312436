"""A document ready to print. A helper process can take it without loading what composed it."""

from typing import NamedTuple

from reportgen.document.formulas import Formula
from reportgen.drawing.shapes import Drawing
from reportgen.problems import Place


class PlacedFormula(NamedTuple):
    formula: Formula
    place: Place | None


class Sheet(NamedTuple):
    html: str
    css: str
    # By the address that the HTML gives them: formulas, our drawings, and the user's image files.
    pictures: dict[str, PlacedFormula | Drawing | bytes]
    # For a deck: each slide's title and source line, in page order.
    slides: tuple[tuple[str, Place | None], ...] = ()
