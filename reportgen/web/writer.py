"""Writes a document for a browser."""

import hashlib

from reportgen.course.images import Image
from reportgen.document.charts import Chart
from reportgen.document.formulas import Formula
from reportgen.drawing.svg import to_svg
from reportgen.problems import Place
from reportgen.templating.writer import Writer
from reportgen.web.mathml import for_browser


def content_name(data: bytes, suffix: str) -> str:
    return hashlib.sha256(data).hexdigest()[:16] + suffix


class WebWriter(Writer):
    """MathML, and pictures as files named by their content, which `files` gathers."""

    on_paper = False

    def __init__(self) -> None:
        super().__init__()
        self.files: dict[str, bytes] = {}

    def _formula(self, formula: Formula, place: Place | None) -> str:
        return for_browser(formula)

    def _source(self, source: Chart | Image) -> str:
        if isinstance(source, Chart):
            drawing = source.drawing
            source = Image(to_svg(drawing), ".svg", drawing.width * 4 / 3, drawing.height * 4 / 3)
        name = "figures/" + content_name(source.data, source.suffix)
        self.files[name] = source.data
        return f'src="{name}" width="{source.width:.0f}" height="{source.height:.0f}"'
