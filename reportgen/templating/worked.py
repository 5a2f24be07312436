"""A calculation shown with its numbers, so that it checks on a calculator."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from functools import cache

from markupsafe import Markup

from reportgen.formats import MAX_DIGITS, Numbers, rounded
from reportgen.markup.shield import shielded

_OPERATORS: dict[type, tuple[Callable[[float, float], float], str, int]] = {
    ast.Add: (operator.add, "+", 1),
    ast.Sub: (operator.sub, "-", 1),
    ast.Mult: (operator.mul, r"\cdot", 2),
    ast.Div: (operator.truediv, "", 3),
    ast.Pow: (math.pow, "", 4),
}
_FUNCTIONS = {
    "sqrt": (math.sqrt, r"\sqrt{%s}"),
    "ln": (math.log, r"\ln(%s)"),
    "exp": (math.exp, r"\exp(%s)"),
}
_ATOM = 5


def worked(
    numbers: Numbers,
    result: float | None,
    *expressions: str,
    digits: int | None = None,
    **operands: float | None,
) -> Markup:
    """LaTeX for "expression = ... = result", such as worked(0.5, "a / b", a=1, b=2).

    Operands get as many digits as it takes for the printed ones to give the printed result.
    An expression that cannot be made to check, as with an operand too near 1 to print, is left out.
    """
    shown = numbers.number(result, digits)
    steps = [
        _step(numbers, _parse(text), result, digits or numbers.digits, operands)
        for text in expressions
    ]
    return Markup(" = ".join([*filter(None, steps), shielded(shown)]))


@cache
def _parse(expression: str) -> ast.expr:
    return ast.parse(expression, mode="eval").body


def _step(
    numbers: Numbers,
    tree: ast.expr,
    result: float | None,
    digits: int,
    operands: Mapping[str, float | None],
) -> str | None:
    used = {
        node.id: operands[node.id]
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and node.id not in _FUNCTIONS
    }
    known = {
        name: value for name, value in used.items() if value is not None and _prints(numbers, value)
    }
    if result is None or len(known) < len(used):
        return None
    for precision in range(numbers.digits, MAX_DIGITS + 1):
        printed = {name: rounded(value, precision) for name, value in known.items()}
        if _gives(tree, {name: float(value) for name, value in printed.items()}, result, digits):
            return _latex(
                tree, {name: numbers.decimal(value) for name, value in printed.items()}, numbers
            )[0]
    return None


def _prints(numbers: Numbers, value: float) -> bool:
    return math.isfinite(value) and not numbers.number(value).startswith(("<", ">"))


def _gives(tree: ast.expr, operands: Mapping[str, float], result: float, digits: int) -> bool:
    try:
        value = _evaluate(tree, operands)
    except ZeroDivisionError:
        return math.isinf(result)
    except (ValueError, OverflowError):
        return False
    if not math.isfinite(result):
        return False
    printed = rounded(result, digits)
    last_digit = min(int(printed.as_tuple().exponent), printed.adjusted() - digits + 1)
    return abs(value - float(printed)) <= (0.75 * 10.0**last_digit if printed else 1e-300)


def _evaluate(node: ast.expr, operands: Mapping[str, float]) -> float:
    match node:
        case ast.Name(name):
            return operands[name]
        case ast.Constant(int() | float() as value):
            return value
        case ast.UnaryOp(ast.USub(), operand):
            return -_evaluate(operand, operands)
        case ast.Call(ast.Name(name), [argument]):
            return _FUNCTIONS[name][0](_evaluate(argument, operands))
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)][0](_evaluate(left, operands), _evaluate(right, operands))
    raise TypeError(f"worked() cannot read {ast.unparse(node)}")


def _latex(node: ast.expr, operands: Mapping[str, str], numbers: Numbers) -> tuple[str, int]:
    """The LaTeX, and how tightly it binds."""

    def part(child: ast.expr, at_least: int = 0) -> str:
        text, binding = _latex(child, operands, numbers)
        if binding >= at_least:
            return text
        return rf"\left({text}\right)" if r"\frac" in text else f"({text})"

    match node:
        case ast.Name(name):
            text = operands[name]
            return shielded(text), 1 if text.startswith(
                "−"
            ) else 2 if "×" in text or "⁻" in text else _ATOM
        case ast.Constant(int() | float() as value):
            return shielded(numbers.number(value)), _ATOM
        case ast.UnaryOp(_, operand):
            return "-" + part(operand, 2), 1
        case ast.Call(ast.Name(name), [argument]):
            return _FUNCTIONS[name][1] % part(argument), _ATOM
        case ast.BinOp(left, ast.Div(), right):
            return rf"\frac{{{part(left)}}}{{{part(right)}}}", 3
        case ast.BinOp(left, ast.Pow(), right):
            return f"{{{part(left, _ATOM)}}}^{{{part(right)}}}", 4
    assert isinstance(node, ast.BinOp)
    _, sign, binding = _OPERATORS[type(node.op)]
    return f"{part(node.left, binding)} {sign} {part(node.right, 2)}", binding
