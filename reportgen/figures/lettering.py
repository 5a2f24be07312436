"""Text in figures: shaped once in the pages' own face, then measured, wrapped and reused."""

import warnings
from functools import cache, lru_cache
from typing import Any, NamedTuple

from matplotlib.font_manager import get_font
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from reportgen.drawing.shapes import Outline, Segment
from reportgen.resources import font_file

EM = 1000
ASCENT, DESCENT = 0.76, 0.24
COMMANDS = {
    Path.MOVETO: "M",
    Path.LINETO: "L",
    Path.CURVE3: "Q",
    Path.CURVE4: "C",
    Path.CLOSEPOLY: "Z",
}

_outlines: dict[str, tuple[str, Outline]] = {}
_known_paths: dict[str, Any] = {}


class Line(NamedTuple):
    """A shaped line, in thousandths of the type size."""

    width: float
    glyphs: tuple[tuple[str, Outline, float, float], ...]


def segments(path: Path, **cleaning: Any) -> list[Segment]:
    return [
        (COMMANDS[code], [] if code == Path.CLOSEPOLY else points.tolist())
        for points, code in path.iter_segments(**cleaning)
    ]


@cache
def _font(bold: bool) -> FT2Font:
    faces = ["text-bold.ttf" if bold else "text.ttf", "math.ttf"]
    return get_font([str(font_file(face)) for face in faces])


@lru_cache(4096)
def shaped(text: str, bold: bool = False) -> Line:
    font = _font(bold)
    font.set_size(EM, 72)
    with warnings.catch_warnings():
        # A character that no face has is drawn as a box, which says as much as the warning.
        warnings.simplefilter("ignore", UserWarning)
        # The last glyph is there for its position, which is the line's width.
        placed, new_paths, _ = text_to_path.get_glyphs_with_font(
            font,
            text + "\u200c ",
            _known_paths,
            return_new_glyphs_only=True,
        )
    _known_paths.update(new_paths)
    for key, (vertices, codes) in new_paths.items():
        steps = segments(Path(vertices, codes), simplify=False) if len(codes) else []
        _outlines[key] = ("".join(filter(str.isalnum, key.replace("-", "x"))), Outline.of(steps))
    glyphs = [(*_outlines[key], x, y) for key, x, y, _ in placed if _outlines[key][1].svg]
    return Line(placed[-1][1], tuple(glyphs))


def width(text: str, size: float, bold: bool = False) -> float:
    return max(shaped(line, bold).width for line in text.split("\n")) * size / EM


def wrap(text: str, size: float, room: float, max_lines: int = 2, bold: bool = False) -> str:
    """Break the text to fit `room`. What is left after `max_lines` gives way to an ellipsis."""
    if width(text, size, bold) <= room:
        return text
    lines: list[str] = []
    while text and len(lines) < max_lines:
        fits = 1
        while fits < len(text) and _rough_width(text[: fits + 1], size, bold) <= room:
            fits += 1
        if fits < len(text) and len(lines) == max_lines - 1:
            lines.append(text[: max(fits - 2, 1)].rstrip() + "…")
            break
        if fits < len(text) and " " in text[1 : fits + 1]:
            fits = text.rindex(" ", 1, fits + 1)
        lines.append(text[:fits])
        text = text[fits:].lstrip()
    return "\n".join(lines)


def _rough_width(text: str, size: float, bold: bool) -> float:
    return sum(shaped(character, bold).width for character in text) * size / EM
