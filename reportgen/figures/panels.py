"""Small plots in rows and columns, with room below for the label of their common axis."""

from typing import NamedTuple

from reportgen.figures.canvas import WIDTH, Canvas


class Panels(NamedTuple):
    """`indent` is room for the names to the left of the first column."""

    number: int
    columns: int
    height: float
    indent: float = 0

    @classmethod
    def in_grid(cls, number: int) -> "Panels":
        columns = 2 if number == 4 else min(number, 3)
        return cls(number, columns, 92 if number > columns else 140)

    @property
    def _whole_height(self) -> float:
        return -(-self.number // self.columns) * self.height + 12

    def canvas(self) -> Canvas:
        return Canvas(self._whole_height)

    def area(self, position: int) -> tuple[float, float, float, float]:
        row, column = divmod(position, self.columns)
        width = (WIDTH - self.indent) / self.columns
        left = self.indent + column * width if column else 0
        top = self._whole_height - row * self.height - 4
        return left, top - self.height + 4, self.indent + (column + 1) * width, top
