"""A matplotlib renderer that records the shapes drawn, several times faster than writing SVG."""

from typing import Any

from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Transform

from reportgen.drawing.shapes import Outline, Shape
from reportgen.figures import lettering


def _hex(rgba: Any) -> str | None:
    if rgba is None or tuple(rgba[3:]) == (0,):
        return None
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in rgba[:3])


class Recorder(RendererBase):
    def __init__(self) -> None:
        super().__init__()
        self.marks: list[Shape] = []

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
