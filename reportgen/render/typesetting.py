"""MathML to a drawing, for the PDF, since WeasyPrint has no MathML.

ziamath lays the formula out. Its tree is read directly: going through its SVG takes far longer.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import ziamath
from ziamath import drawable

from reportgen.drawing.palette import INK
from reportgen.drawing.shapes import Drawing, Glyph, Outline, Segment, Shape
from reportgen.problems import Invalid
from reportgen.render.formulas import Formula
from reportgen.render.sheet import SIZE

MARGIN = 0.6
_OVERBARS = ("¯", "\u0332")
_LARGE_OPERATORS = ("∑", "∏", "∫")
_BESIDE = {"munder": "msub", "munderover": "msubsup"}
_outlines: dict[int, Outline] = {}


@lru_cache(2048)
def typeset(formula: Formula) -> Drawing:
    tree = formula.tree()
    tree.set("display", "block" if formula.display else "inline")
    for element in list(tree.iter()):
        _adapt(element)
    try:
        root = ziamath.Math(tree, size=SIZE).node
    except Exception as error:  # ziamath raises whatever an unforeseen tree leads it into
        raise Invalid(
            f"this formula cannot be typeset for print: {formula.spoken()[:60]}"
        ) from error
    box = root.bbox
    left, depth = MARGIN - min(box.xmin, 0), MARGIN - min(box.ymin, box.ymax, 0)
    marks = tuple(_marks(root, left, depth))
    return Drawing(left + box.xmax + MARGIN, depth + max(box.ymax, 0) + MARGIN, marks, depth)


def _adapt(element: Element) -> None:
    """Say in attributes what math-core says in CSS, and steer round ziamath's habits."""
    style = dict(re.findall(r"([\w-]+):\s*([^;]+)", element.get("style", "")))
    if "color" in style:
        element.set("mathcolor", style["color"])
    if "text-align" in style:
        element.set("columnalign", style["text-align"].removeprefix("-webkit-"))
    if element.tag == "mtable":
        aligned = any("padding-right: 0" in cell.get("style", "") for cell in element.iter("mtd"))
        element.set("columnspacing", "0em 1.5em" if aligned else "0.9em")
        element.set("rowspacing", "0.7em" if element.get("displaystyle") == "true" else "0.4em")
    elif (
        element.tag == "mtd"
        and len(element)
        and element[0].tag == "mo"
        and "padding-left: 0" in element.get("style", "")
    ):
        # A relation that opens an aligned cell keeps the space on both its sides.
        element[0].set("form", "infix")
    elif element.tag == "mfrac":
        # As in TeX, a sum inside a fraction is small, with its limits at its side.
        for inner in element.iter():
            if inner.tag in _BESIDE and inner[0].text in _LARGE_OPERATORS:
                inner.tag = _BESIDE[inner.tag]
            elif inner.text in _LARGE_OPERATORS:
                inner.set("largeop", "false")
    elif element.tag == "mover" and element[1].text in _OVERBARS:
        element[1].text = "\u2015"  # which ziamath draws as a rule of the full width
    elif element.tag == "mi" and len(element.text or "") > 1:
        element.tag = "mtext"
    elif element.tag == "mo" and element.text in ("\u2061", "\u2062", "\u2063"):
        element.tag, element.text = "mspace", None
        element.set("width", element.get("lspace", "0em"))
    if element.tag == "mtext":
        # ziamath draws a hyphen as a rule, and fails on empty text.
        element.text = (element.text or "\u200a").replace("-", "\u2010")


def _marks(node: Any, x: float, y: float, colour: str | None = None) -> Iterator[Glyph | Shape]:
    if getattr(node, "phantom", False):
        return
    colour = node.style.mathcolor if str(node.style.mathcolor).startswith("#") else colour
    if isinstance(node, drawable.Glyph):
        yield from _glyphs(node, x, y, colour)
    elif isinstance(node, drawable.HLine):
        yield _rule(x, y - node.lw, node.length, node.lw, colour)
    elif isinstance(node, drawable.VLine):
        yield _rule(x - node.lw / 2, y - node.height, node.lw, node.height, colour)
    elif isinstance(node, drawable.Box | drawable.Diagonal):
        left, right, top = x, x + node.width, y + node.height
        frame = (
            [(left, top), (right, y)]
            if isinstance(node, drawable.Diagonal)
            else [(left, y), (right, y), (right, top), (left, top), (left, y)]
        )
        yield Shape(
            Outline.of(zip("MLLLL", frame, strict=False)), stroke=colour or INK, width=node.lw
        )
    else:
        for (right, down), child in zip(getattr(node, "nodexy", ()), node.nodes, strict=False):
            yield from _marks(child, x + right, y - down, colour)


def _rule(x: float, y: float, width: float, height: float, colour: str | None) -> Shape:
    corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
    return Shape(Outline.of(zip("MLLL", corners, strict=True)), fill=colour)


def _glyphs(node: Any, x: float, y: float, colour: str | None) -> Iterator[Glyph]:
    glyph = node.glyph
    scale = node.size / glyph.font.info.layout.unitsperem
    parts = [(glyph, 0.0, 0.0)]
    if hasattr(glyph, "offsets"):  # a tall bracket or a long brace, put together from parts
        shifts = [(0, at * scale) if glyph.vert else (at * scale, 0) for at in glyph.offsets]
        parts = [(part, *shift) for part, shift in zip(glyph.glyphs, shifts, strict=True)]
    for part, right, up in parts:
        if part.index not in _outlines:
            _outlines[part.index] = Outline.of(_segments(part))
        if part.operators:
            matrix = (scale, 0, 0, scale, x + right, y + up)
            yield Glyph(f"m{part.index}", _outlines[part.index], matrix, colour)


def _segments(glyph: Any) -> Iterator[Segment]:
    for operator in glyph.operators:
        points, _ = operator.points()
        command = "M" if type(operator).__name__ == "Moveto" else "LQC"[len(points) - 1]
        yield command, [value for point in points for value in (point.x, point.y)]
