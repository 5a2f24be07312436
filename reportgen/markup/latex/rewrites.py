"""Everyday LaTeX that math-core lacks, rewritten in terms that it has."""

import re

_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
# Each formula is converted alone, so numbered environments would all start from (1).
DISPLAYS = {
    "equation": "gathered",
    "displaymath": "gathered",
    "gather": "gathered",
    "multline": "gathered",
    "align": "aligned",
    "eqnarray": "darray",
}
_ENVIRONMENTS = DISPLAYS | {"split": "aligned", "smallmatrix": "matrix"}
_REWRITES = (
    (r"(\\begin\{eqnarray\*?\})", r"\1{rcl}"),
    (r"\\[mh]box(?![A-Za-z])", r"\\text"),
    (r"\\math(?:ds|bbm)(?![A-Za-z])", r"\\mathbb"),
    (r"\\substack" + _GROUP, r"\\begin{subarray}{c}\1\\end{subarray}"),
    (r"\\tag" + _GROUP, r"\\qquad\\text{(\1)}"),
    (r"\\label\{[^{}]*\}|\\(?:nonumber|notag)(?![A-Za-z])", ""),
)


def supported(latex: str) -> str:
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    latex = re.sub(
        rf"(\\begin|\\end)\{{({'|'.join(_ENVIRONMENTS)})\*?\}}",
        lambda match: f"{match[1]}{{{_ENVIRONMENTS[match[2]]}}}",
        latex,
    )
    return re.sub(r"\\text" + _GROUP, _without_inner_formulas, latex) if "$" in latex else latex


def _without_inner_formulas(text: re.Match[str]) -> str:
    parts = re.split(r"(?<!\\)\$", text[1])
    return "".join(
        f"{{{part}}}" if inside % 2 else rf"\text{{{part}}}"
        for inside, part in enumerate(parts)
        if part
    )


def with_last_rule(mathml: str) -> str:
    """math-core gives an array's closing \\hline a row of its own, one empty cell wide."""

    def moved(match: re.Match[str]) -> str:
        row = match[1].replace("<mtd>", '<mtd style="">')
        return row.replace('<mtd style="', f'<mtd style="border-bottom:{match[2]}')

    last_two = r'(<mtr>(?:(?!<mtr>).)*)<mtr><mtd style="border-top:([^;]*;)[^"]*"></mtd></mtr>(?=</mtable>)'
    return re.sub(last_two, moved, mathml) if "border-top" in mathml else mathml
