"""What templates set aside for the parser, since Markdown cannot carry it."""

from dataclasses import dataclass, field

from reportgen.document.charts import Chart


@dataclass
class Content:
    charts: list[Chart] = field(default_factory=list)
