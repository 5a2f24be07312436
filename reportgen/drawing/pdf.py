"""A drawing as PDF operators. Each glyph is a form that the document holds once."""

from functools import cache
from typing import NamedTuple

from reportgen.drawing.palette import channels
from reportgen.drawing.shapes import Drawing, Glyph, Shape, coordinates


class Operators(NamedTuple):
    width: float
    height: float
    content: bytes
    # The content of each form that `content` calls by name.
    forms: dict[str, str]


def to_operators(drawing: Drawing) -> Operators:
    forms = {mark.name: mark.outline.pdf for mark in drawing.marks if isinstance(mark, Glyph)}
    marks = (_glyph(mark) if isinstance(mark, Glyph) else _shape(mark) for mark in drawing.marks)
    return Operators(drawing.width, drawing.height, "\n".join(["1 j", *marks]).encode(), forms)


def shape_operators(drawing: Drawing) -> bytes:
    """All but the text. The graphics state is left as it was found."""
    shapes = (_shape(mark) for mark in drawing.marks if isinstance(mark, Shape))
    return "\n".join(["q 1 j", *shapes, "Q\n"]).encode()


@cache
def _rgb(colour: str) -> str:
    return coordinates((channel / 255 for channel in channels(colour)), 3)


def _glyph(glyph: Glyph) -> str:
    colour = f"{_rgb(glyph.fill)} rg " if glyph.fill else ""
    a, b, c, d, x, y = glyph.matrix
    return f"q {colour}{a:.5f} {b:.5f} {c:.5f} {d:.5f} {x:.2f} {y:.2f} cm /{glyph.name} Do Q"


def _shape(shape: Shape) -> str:
    parts = ["q"]
    if shape.clip:
        parts.append(f"{coordinates(shape.clip)} re W n")
    if shape.fill:
        parts.append(f"{_rgb(shape.fill)} rg")
    if shape.stroke:
        parts.append(f"{_rgb(shape.stroke)} RG {shape.width:.3f} w {int(shape.round_caps)} J")
        parts.append(f"[{coordinates(shape.dashes, 3)}] 0 d")
    paint = "f" if not shape.stroke else "B" if shape.fill else "S"
    return " ".join([*parts, shape.outline.pdf, paint, "Q"])
