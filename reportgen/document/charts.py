"""A figure as a template asks for it: the function that draws it, and its arguments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

from reportgen.drawing.shapes import Drawing
from reportgen.formats import Numbers


@dataclass(frozen=True, eq=False)
class Chart:
    """It is drawn only if a page shows it."""

    function: str
    numbers: Numbers
    arguments: Mapping[str, Any]

    def canvas(self) -> Any:
        module, _, name = self.function.partition(".")
        draw: Callable[..., Any] = getattr(import_module(f"reportgen.figures.{module}"), name)
        return draw(self.numbers, **self.arguments)

    @cached_property
    def drawing(self) -> Drawing:
        drawing: Drawing = self.canvas().drawing()
        return drawing
