"""A matplotlib renderer that records what is drawn, several times faster than writing SVG."""

import math
from typing import Any

from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Transform

from reportgen.drawing.shapes import Glyph, Outline, Shape
from reportgen.figures import lettering


def _hex(rgba: Any) -> str | None:
    if rgba is None or tuple(rgba[3:]) == (0,):
        return None
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in rgba[:3])


def _is_bold(font: FontProperties) -> bool:
    return font.get_weight() == "bold"


class Recorder(RendererBase):
    def __init__(self) -> None:
        super().__init__()
        self.marks: list[Shape | Glyph] = []

    def flipy(self) -> bool:
        return False

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        steps = lettering.segments(path, transform=transform, simplify=path.should_simplify)
        box = gc.get_clip_rectangle()
        dashes: Any = gc.get_dashes()[1]
        shape = Shape(
            Outline.of(steps),
            fill=_hex(rgbFace),
            stroke=_hex(gc.get_rgb()) if gc.get_linewidth() else None,
            width=gc.get_linewidth(),
            dashes=tuple(dashes or ()),
            round_caps=gc.get_capstyle() == "round",
            clip=box.bounds if box else None,
        )
        if steps and (shape.fill or shape.stroke):
            self.marks.append(shape)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        scale = prop.get_size_in_points() / lettering.EM
        cos, sin = scale * math.cos(math.radians(angle)), scale * math.sin(math.radians(angle))
        fill = _hex(gc.get_rgb())
        x, y = float(x), float(y)
        for name, outline, dx, dy in lettering.shaped(s, _is_bold(prop)).glyphs:
            origin = (x + dx * cos - dy * sin, y + dx * sin + dy * cos)
            self.marks.append(Glyph(name, outline, (cos, sin, -sin, cos, *origin), fill))

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        size = prop.get_size_in_points()
        return lettering.width(s, size, _is_bold(prop)), size, lettering.DESCENT * size

    def _get_font_height_metrics(self, prop: FontProperties) -> tuple[float, float, float]:
        """matplotlib asks this before it would look among the system's fonts."""
        size = prop.get_size_in_points()
        return lettering.ASCENT * size, lettering.DESCENT * size, 0.2 * size
