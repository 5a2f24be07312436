"""What came of writing a folder."""

from typing import NamedTuple

from reportgen.output.pool import Pool
from reportgen.pdf.printing import PANGO_MISSING
from reportgen.problems import Problem


class Report(NamedTuple):
    made: list[str]
    problems: list[Problem]


def problems_of(pool: Pool) -> list[Problem]:
    """Run the pool's tasks. A missing Pango is one problem, however many documents it stops."""
    return [PANGO_MISSING if it.message == PANGO_MISSING.message else it for it in pool.run()]
