"""A chunk's options, of which those in its header are written as in R."""

import re
from collections.abc import Iterator
from typing import Any

from reportgen.code.model import Chunk

FOR_THE_PAGE = ("fig.subcap", "fig.cap", "fig.alt", "tbl.cap", "out.width")
_SWITCHES = ("echo", "eval", "include", "message", "warning", "error")
_SIZES = ("fig.width", "fig.height", "fig.asp")
_KNOWN = {*FOR_THE_PAGE, *_SWITCHES, *_SIZES, "fig.dim", "fig.show", "results", "output"}
_DEFAULTS = dict.fromkeys(_SWITCHES, True) | {"error": False}
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|.""", re.DOTALL)
_R_NAMES = {
    **dict.fromkeys(("TRUE", "T", "true"), True),
    **dict.fromkeys(("FALSE", "F", "false"), False),
    **dict.fromkeys(("NULL", "NA")),
    "c": lambda *items: list(items),
    "paste": lambda *items, sep=" ": sep.join(map(str, items)),
    "paste0": lambda *items: "".join(map(str, items)),
}


class OptionError(Exception):
    pass


def in_force(chunk: Chunk, state: dict[str, Any]) -> dict[str, Any]:
    written = chunk.options | dict(_header(chunk.header, state))
    options = _DEFAULTS | {name: value for name, value in written.items() if value is not None}
    match options.get("fig.dim"):
        case [width, height]:
            options |= {"fig.width": width, "fig.height": height}
    for name in _SWITCHES:
        if options[name] not in (True, False) and (name, options[name]) != ("echo", "fenced"):
            raise OptionError(f"the option {name} must be TRUE or FALSE, not {options[name]!r}")
    for name in _SIZES:
        size = options.get(name, 1)
        if not isinstance(size, int | float) or size <= 0:
            raise OptionError(f"the option {name} must be a positive number, not {size!r}")
    return options


def hidden_kinds(options: dict[str, Any]) -> set[str]:
    results = {"printed", "markdown", "table"}
    everything = results | {"figure", "message", "warning"}
    if not options["include"]:
        return everything | {"source"}
    hidden = {kind for kind in ("message", "warning") if not options[kind]}
    if not options["echo"]:
        hidden.add("source")
    if options.get("output") is False:
        hidden |= everything
    if options.get("results") in ("hide", False):
        hidden |= results
    if options.get("fig.show") == "hide":
        hidden.add("figure")
    return hidden


def _header(header: str, state: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for argument in _arguments(header):
        name, equals, expression = (part.strip() for part in argument.partition("="))
        name = name.replace("-", ".")
        if equals and name in _KNOWN:
            try:
                yield name, eval(expression, state | _R_NAMES)
            except Exception as error:
                raise OptionError(f"cannot work out {name}={expression}: {error}") from error


def _arguments(header: str) -> list[str]:
    """Cut at the commas that lie outside quotes and brackets."""
    arguments, depth = [""], 0
    for token in _TOKEN.findall(header):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += token
    return arguments
