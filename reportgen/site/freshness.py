"""Tells from content alone whether anything changed. It runs before any slow import."""

import re
from functools import cache
from pathlib import Path

from reportgen.course.discovery import Sources
from reportgen.course.files import MAX_FILE_BYTES, digest
from reportgen.course.hashes import digest_of, unchanged
from reportgen.output.manifest import JOURNAL, read_manifest
from reportgen.resources import PACKAGE, TEMPLATES, installed_libraries
from reportgen.site.options import Options

# The libraries whose release can change an output.
_LIBRARIES = re.compile(
    r"(babel|font\w+|jinja2|markdown_it_py|math_core|matplotlib|mdit_py_plugins|numpy|pydyf"
    r"|pikepdf|pybtex|pylatexenc|pygments|pyphen|scipy|typst|uharfbuzz|weasyprint)-.*\.dist-info",
    re.IGNORECASE,
)


def key(*parts: object) -> str:
    """A hash of values whose repr is their content."""
    return digest(repr(parts).encode("utf-8", "surrogatepass"))


@cache
def product_key() -> str:
    """Changes with our code, our templates and the libraries that draw the pages."""
    ours = {
        *PACKAGE.rglob("*.py"),
        *PACKAGE.rglob("*.R"),
        *(path for path in TEMPLATES.rglob("*.*") if path.suffix != ".pyc"),
    }
    return key(
        sorted(map(digest_of, ours)), list(filter(_LIBRARIES.fullmatch, installed_libraries()))
    )


def course_stamp(sources: Sources, options: Options) -> str:
    others = [] if sources.stands_alone else sources.everything
    paths = [*sources.chosen, *others, *sources.templates.values()]
    paths += [sources.settings] if sources.settings else []
    contents = {sources.name(path): digest_of(path, MAX_FILE_BYTES) for path in paths}
    return key(product_key(), options, sources.name(sources.source), sorted(contents.items()))


def is_up_to_date(out: Path, stamp: str, root: Path) -> bool:
    manifest = read_manifest(out)
    return bool(
        manifest
        and manifest.stamp == stamp
        and not (out / JOURNAL).exists()
        and unchanged(root, manifest.uses)
        and unchanged(out, manifest.files())
    )
