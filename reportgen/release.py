"""Tells one state of reportgen from another, so that none reuses what another made."""

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path

from reportgen.resources import PACKAGE, TEMPLATES, installed_libraries

# The libraries whose release can change an output.
_LIBRARIES = re.compile(
    r"(babel|font\w+|jinja2|markdown_it_py|math_core|matplotlib|mdit_py_plugins|numpy|pydyf"
    r"|pikepdf|pybtex|pydantic|pylatexenc|pygments|pyphen|python_calamine|pyyaml|scipy|typst"
    r"|uharfbuzz|weasyprint)-.*\.dist-info",
    re.IGNORECASE,
)


def key(*parts: object) -> str:
    """A hash of values whose repr is their content."""
    return hashlib.sha256(repr(parts).encode("utf-8", "surrogatepass")).hexdigest()


def _our_files() -> Iterator[Path]:
    for folder, inner, names in chain(os.walk(PACKAGE), os.walk(TEMPLATES)):
        inner[:] = set(inner) - {"__pycache__", "typefaces"}
        yield from (Path(folder, name) for name in names)


@cache
def product_key() -> str:
    """Changes with our code, our templates and the libraries that draw the pages."""
    ours = sorted(hashlib.sha256(path.read_bytes()).digest() for path in set(_our_files()))
    return key(ours, list(filter(_LIBRARIES.fullmatch, installed_libraries())))
