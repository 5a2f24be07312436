"""A formula's MathML, adjusted to what browsers draw well."""

import re

from reportgen.document.formulas import Formula

_OVERBAR = re.compile(r"<mo [^>]*>[¯\u0332]</mo></mover>")


def for_browser(formula: Formula) -> str:
    # Browsers drop the spaces round an operator between two <mtext>, and misplace overbars.
    mathml = formula.mathml.replace("<mtext>", '<mi mathvariant="normal">')
    mathml = mathml.replace("<mtext", "<mi").replace("</mtext>", "</mi>")
    return _OVERBAR.sub('<mo class="overbar">¯</mo></mover>', mathml)
