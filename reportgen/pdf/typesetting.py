"""MathML to a drawing, for the PDF, since WeasyPrint has no MathML.

ziamath lays the formula out. Its tree is read directly: going through its SVG takes far longer.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count
from typing import Any
from xml.etree.ElementTree import Element, fromstring, tostring

import ziamath
from ziamath import drawable
from ziamath.nodes.mrow import Mrow

from reportgen.document.formulas import Formula
from reportgen.drawing.palette import INK
from reportgen.drawing.shapes import Drawing, Glyph, Outline, Segment, Shape
from reportgen.pdf.adapting import adapt, is_ruled
from reportgen.pdf.sheet import SIZE
from reportgen.problems import Invalid, Place

MARGIN = 0.6
RULE = 0.5
_FENCES = tuple("()[]{}|‖⟨⟩⌊⌋⌈⌉/∣")
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover", "mroot", "mmultiscripts")
_outlines: dict[int, Outline] = {}


class _Row(Mrow, tag="mrow"):  # type: ignore[misc,call-arg]
    """ziamath lays each row out twice, to size its brackets. Most rows have none that stretch."""

    def _get_height_nostretch(self, line: list[Element], **options: Any) -> Any:
        stretches = any(
            operator.text in _FENCES and operator.get("stretchy") != "false"
            for child in line
            for operator in (
                [child] if child.tag == "mo" else child[:1] if child.tag in _SCRIPTED else ()
            )
        )
        return super()._get_height_nostretch(line, **options) if stretches else (0, 0)


def typeset(formula: Formula, place: Place | None = None) -> Drawing:
    try:
        return _drawn(formula)
    except Exception as error:  # ziamath raises whatever an unforeseen tree leads it into
        message = f"this formula cannot be typeset for print: {formula.spoken()[:60]}"
        raise Invalid(message, place=place) from error


@lru_cache(2048)
def _drawn(formula: Formula) -> Drawing:
    """Digits are all of one width, so formulas that differ only in them share one layout."""
    tree = formula.tree()
    scripts = {
        id(inner)
        for outer in tree.iter()
        if outer.tag in _SCRIPTED
        for part in outer[1:]
        for inner in part.iter()
    }
    digits: list[str] = []
    for number in tree.iter("mn"):
        if id(number) not in scripts:
            number.set("first-digit", str(len(digits)))
            digits += re.findall("[0-9]", number.text or "")
            number.text = re.sub("[0-9]", "0", number.text or "")
    tree.set("display", "block" if formula.display else "inline")
    drawing, slots = _laid_out(tostring(tree, "unicode"))
    marks = list(drawing.marks)
    for position, slot in slots:
        marks[position] = Glyph(*_digit(digits[slot]), *marks[position][2:])
    return drawing._replace(marks=tuple(marks))


@cache
def _digit(digit: str) -> tuple[str, Outline]:
    return _named(ziamath.zmath.loadedfonts["default"].glyph(digit))


@lru_cache(2048)
def _laid_out(mathml: str) -> tuple[Drawing, list[tuple[int, int]]]:
    """The drawing, and for each mark that stands for a digit: its position and that digit's."""
    tree = fromstring(mathml)
    for element in list(tree.iter()):
        adapt(element)
    root = ziamath.Math(tree, size=SIZE).node
    box = root.bbox
    left, depth = MARGIN - min(box.xmin, 0), MARGIN - min(box.ymin, box.ymax, 0)
    marks = list(_marks(root, left, depth))
    slots = [(position, slot) for position, (_, slot) in enumerate(marks) if slot is not None]
    size = (left + box.xmax + MARGIN, depth + max(box.ymax, 0) + MARGIN)
    return Drawing(*size, tuple(mark for mark, _ in marks), depth), slots


def _marks(
    node: Any, x: float, y: float, colour: str | None = None, slot: int | None = None
) -> Iterator[tuple[Glyph | Shape, int | None]]:
    if getattr(node, "phantom", False):
        return
    colour = node.style.mathcolor if str(node.style.mathcolor).startswith("#") else colour
    if isinstance(node, drawable.Glyph):
        yield from ((glyph, slot) for glyph in _glyphs(node, x, y, colour))
    elif isinstance(node, drawable.HLine):
        yield _rule(x, y - node.lw, node.length, node.lw, colour), None
    elif isinstance(node, drawable.VLine):
        yield _rule(x - node.lw / 2, y - node.height, node.lw, node.height, colour), None
    elif isinstance(node, drawable.Box | drawable.Diagonal):
        left, right, top = x, x + node.width, y + node.height
        frame = [(left, y), (right, y), (right, top), (left, top), (left, y)]
        corners = [(left, top), (right, y)] if isinstance(node, drawable.Diagonal) else frame
        yield (
            Shape(
                Outline.of(zip("MLLLL", corners, strict=False)), stroke=colour or INK, width=node.lw
            ),
            None,
        )
    elif hasattr(node, "nodexy"):
        if node.element.tag == "mtable" and is_ruled(node.element):
            yield from ((rule, None) for rule in _table_rules(node, x, y, colour))
        first = node.element.get("first-digit")
        slots = count(int(first or 0))
        for (right, down), child in zip(node.nodexy, node.nodes, strict=False):
            yield from _marks(
                child,
                x + right,
                y - down,
                colour,
                next(slots) if first and child.char == "0" else None,
            )


def _table_rules(table: Any, x: float, y: float, colour: str | None) -> Iterator[Shape]:
    """An array's | and \\hline, which math-core gives as the borders of cells."""
    placed = iter(zip(table.nodexy, table.nodes, strict=True))
    rows = [[(cell.get("style", ""), *next(placed)) for cell in row] for row in table.element]
    width, top, bottom = table.bbox.xmax, table.bbox.ymax, table.bbox.ymin
    own = table.element.get("style", "")
    across = {top} if "border-top" in own else set()
    down = {0.0} if "border-left" in own else set()
    for row in rows:
        if "border-top" in row[0][0]:
            across.add(max(cell.bbox.ymax - at[1] for _, at, cell in row))
        if "border-bottom" in row[0][0]:
            across.add(bottom)
    for column, (style, _, _) in enumerate(rows[0]):
        if "border-right" in style:
            cells = (row[column] for row in rows if column < len(row))
            down.add(max(at[0] + cell.bbox.xmax for _, at, cell in cells))
    for height in sorted(across):
        yield _rule(x, y + height - RULE / 2, width, RULE, colour)
    for offset in sorted(down):
        yield _rule(x + offset - RULE / 2, y + bottom, RULE, top - bottom, colour)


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
        if part.operators:
            yield Glyph(*_named(part), (scale, 0, 0, scale, x + right, y + up), colour)


def _named(glyph: Any) -> tuple[str, Outline]:
    if glyph.index not in _outlines:
        _outlines[glyph.index] = Outline.of(_segments(glyph))
    return f"m{glyph.index}", _outlines[glyph.index]


def _segments(glyph: Any) -> Iterator[Segment]:
    for operator in glyph.operators:
        points, _ = operator.points()
        command = "M" if type(operator).__name__ == "Moveto" else "LQC"[len(points) - 1]
        yield command, [value for point in points for value in (point.x, point.y)]
