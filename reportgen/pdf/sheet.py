"""A document ready to print. A helper process can take it without loading what composed it."""

from typing import NamedTuple

from reportgen.drawing.pdf import Operators
from reportgen.problems import Place

# The math face is small for its size: at this scale its letters match the text's.
MATH_SCALE = 1.09
# Formulas are drawn at SIZE, so this many of a drawing's units make an em of the text around it.
SIZE = 24
FORMULA_EM = SIZE / MATH_SCALE


class Sheet(NamedTuple):
    html: str
    css: str
    # By the address that the HTML gives them: our drawings, and the user's image files.
    pictures: dict[str, Operators | bytes]
    # For a deck: each slide's title and source line, in page order.
    slides: tuple[tuple[str, Place | None], ...] = ()
