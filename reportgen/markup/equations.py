"""A displayed formula as a block, with the numbers that it takes."""

from reportgen.document.blocks import Equation, Tag
from reportgen.document.inline import Math


def equation(math: Math, label: str) -> Equation:
    """`label` is the one written after the formula, as in {#eq-x}."""
    tags = (Tag(label=label, place=math.place),) if label else ()
    return Equation((math,), tags, place=math.place)
