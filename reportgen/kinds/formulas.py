"""The types of key that take a lecturer's own formula."""

from typing import Annotated

from pydantic import PlainValidator

from reportgen.reading.fields import TEXTUAL, scalar
from reportgen.reading.numbers import read_amount
from reportgen.stats.expressions import Expression, parse


def _formula_in(*names: str) -> PlainValidator:
    return scalar(lambda text: parse(text, names, read_amount))


# A prior's density, or a likelihood's kernel.
FormulaInTheta = Annotated[Expression, _formula_in("theta"), TEXTUAL]
# The density of one observation.
FormulaInThetaAndY = Annotated[Expression, _formula_in("theta", "y"), TEXTUAL]
