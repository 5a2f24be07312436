"""Checks the worked formulas of a page as a student would: from the printed digits alone."""

import math
import re

SIGNS = {"⋅": "*", "×": "*", "−": "-", "+": "+", "(": "(", ")": ")", "=": "=", "\u2061": ""}


def _python(element):
    parts = [_python(child) for child in element.children if child.name]
    text = element.get_text()
    match element.name:
        case "mn" if re.fullmatch(r"−?[\d.,]+", text):
            return text.replace(".", "").replace(",", ".").replace("−", "-")
        case "mo" if text in SIGNS:
            return SIGNS[text]
        case "mi" if text in ("ln", "exp"):
            return text
        case "mfrac" if not element.get("linethickness"):
            return f"(({parts[0]})/({parts[1]}))"
        case "msup":
            return f"({parts[0]})**({parts[1]})"
        case "msqrt":
            return f"sqrt({''.join(parts)})"
        case "mspace":
            return ";" if element.get("width") == "2em" else ""
        case "math" | "mrow" | "mtable" | "mtr" | "mtd":
            return "".join(parts)
    return "?"


def worked_steps(page):
    """Each (value of the printed operands, printed result, one unit of its last digit)."""
    for formula in page.select("math"):
        for chain in _python(formula).split(";"):
            *steps, result = chain.split("=")
            printed = re.fullmatch(r"(-?\d+(?:\.(\d+))?)?\*?(?:\(10\)\*\*\((-?\d+)\))?", result)
            if not printed or not result:
                continue
            scale = 10.0 ** int(printed[3] or 0)
            unit = 10.0 ** -len(printed[2] or "") * scale
            for step in steps:
                if "?" not in step and re.search(r"\d", step):
                    value = eval(step, {"sqrt": math.sqrt, "ln": math.log, "exp": math.exp})
                    yield value, float(printed[1] or 1) * scale, unit


def assert_formulas_check(page, at_least=1):
    steps = list(worked_steps(page))
    assert len(steps) >= at_least
    for value, printed, unit in steps:
        assert abs(value - printed) <= unit * (1 + 1e-9), (value, printed)
