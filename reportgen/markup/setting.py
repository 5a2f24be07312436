"""What a text is read with, besides itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.course.images import Image
from reportgen.document.charts import Chart
from reportgen.markup.latex.converter import Converter
from reportgen.problems import Invalid

# A chart's address is this and its position among the charts.
CHART = "chart:"


class Surroundings:
    """What a document's links and images refer to. A scenario's sections have none."""

    def link(self, address: str) -> str:
        return address

    def image(self, address: str) -> Image:
        raise Invalid(f"there is no image {address}", "only lectures show image files")


@dataclass
class Setting:
    converter: Converter
    decimal_sign: str
    # Those that the templates have asked for so far.
    charts: Sequence[Chart]
    surroundings: Surroundings
