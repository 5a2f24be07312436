"""LaTeX to MathML, with the values in it set as numbers or as text and never read as LaTeX."""

import html
import re
from collections.abc import Mapping
from functools import lru_cache

from math_core import LatexError, LatexToMathML

from reportgen.document.formulas import Formula
from reportgen.drawing.palette import ROLES
from reportgen.formats import SUPERSCRIPTS
from reportgen.markup import shield
from reportgen.markup.latex.rewrites import supported, with_last_rule
from reportgen.markup.roles import ROLE_NAMES
from reportgen.problems import Invalid
from reportgen.reading.keywords import folded

MAX_FORMULA = 5000
_STAND_IN = re.compile(r"7391(\d{4})1937")
_ORDINARY_DIGITS = {raised: digit for digit, raised in SUPERSCRIPTS.items()}
_TYPED_DECIMAL = re.compile(r"(?<![\d,.])\d+(?:\.\d{3})*(?:,|\{,\})\d+(?!,?\d)")
# No escape for these works inside \text in every release of MathJax.
_LOOKALIKES = str.maketrans("{}\\$", "｛｝＼＄")
_SUBSCRIPTS = re.compile(r"_\{[^{}]*\}")


class Converter:
    def __init__(self, macros: Mapping[str, str], decimal_comma: bool) -> None:
        colours = {
            folded(name): rf"{{\color[HTML]{{{colour[1:]}}}#1}}"
            for role, colour in ROLES.items()
            for name in ROLE_NAMES.spellings(role)
            if " " not in name
        }
        try:
            self._converter = LatexToMathML(macros=colours | dict(macros), fancy_error=False)
        except (LatexError, ValueError) as error:
            raise Invalid(f"a macro is not valid LaTeX: {error}") from error
        self._colours = re.compile(rf"\\({'|'.join(colours)})(?![A-Za-z])")
        self._decimal_comma = decimal_comma
        self.convert = lru_cache(2048)(self._convert)

    def _convert(self, source: str, display: bool) -> Formula:
        if len(source) > MAX_FORMULA:
            raise Invalid(f"this formula is longer than the limit of {MAX_FORMULA} characters")
        values: list[tuple[bool, str]] = []

        def stand_in(text: str, is_number: bool = True) -> str:
            values.append((is_number, text))
            return f"{{7391{len(values) - 1:04}1937}}"

        def value(match: re.Match[str]) -> str:
            text = shield.revealed(match[2])
            if match[1] == shield.TEXT:
                return stand_in(text, is_number=False)
            relation, mantissa, power, percent = _number_parts(text)
            latex = stand_in(mantissa) if mantissa else ""
            if power:
                latex += rf"\times 10^{{{power}}}" if mantissa else f"10^{{{power}}}"
            latex = f"{{{latex}{percent}}}" if power or percent else latex
            return f"\0{relation}{latex}" if relation else latex

        latex = shield.revealed(shield.VALUE.sub(value, supported(source)))
        # "= > 0,999999" reads as "> 0,999999".
        latex = re.sub(r"(?:=\s*)?\0", "", latex)
        if self._decimal_comma:
            indices = [match.span() for match in _SUBSCRIPTS.finditer(latex)]
            latex = _TYPED_DECIMAL.sub(
                lambda match: (
                    match[0]
                    if any(start < match.start() < end for start, end in indices)
                    else stand_in(match[0].replace("{,}", ","))
                ),
                latex,
            )
        try:
            mathml = self._converter.convert_with_local_state(latex, displaystyle=display)
        except LatexError as error:
            reason = re.sub(r"^\d+: ", "", str(error))
            raise Invalid(f"this formula cannot be read as LaTeX: {reason}") from error
        return Formula(
            _with_values(with_last_rule(mathml), values),
            display,
            _portable(self._colours.sub("", latex), values),
        )


def _number_parts(text: str) -> tuple[str, str, str, str]:
    """Split "< 1,5 × 10⁻⁹%" into its relation, mantissa, power and percent sign."""
    parts = re.fullmatch(r"(?:([<>])\s)?(.*?)(?:(?:\s×\s)?10([⁻⁰¹²³⁴-⁹]+))?(%?)", text)
    assert parts
    power = (parts[3] or "").translate(_ORDINARY_DIGITS)
    if not power:
        return parts[1] or "", parts[2] + parts[4], "", ""
    return parts[1] or "", parts[2], power, r"\%" if parts[4] else ""


def _portable(latex: str, values: list[tuple[bool, str]]) -> str:
    def written(match: re.Match[str]) -> str:
        is_number, text = values[int(match[1])]
        if is_number:
            return text.replace(",", "{,}").replace("%", r"\%").replace("−", "-")
        return rf"\text{{{text.translate(_LOOKALIKES)}}}"

    return _STAND_IN.sub(written, latex)


def _with_values(mathml: str, values: list[tuple[bool, str]]) -> str:
    def element(match: re.Match[str]) -> str:
        is_number, _ = values[int(match[2])]
        return match[0] if is_number else f"<mtext>{match[1]}</mtext>"

    # XML knows only five named entities.
    mathml = re.sub(r"&(?!lt;|gt;|amp;|quot;)\w+;", lambda name: html.unescape(name[0]), mathml)
    if not values:
        return mathml
    mathml = re.sub(f"<mn>({_STAND_IN.pattern})</mn>", element, mathml)
    return _STAND_IN.sub(lambda match: html.escape(values[int(match[1])][1], quote=False), mathml)
