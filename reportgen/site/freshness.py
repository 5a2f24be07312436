"""Tells from content alone whether anything changed. It runs before any slow import."""

import os
import re
import sys
from functools import cache
from pathlib import Path

from reportgen.course.discovery import Sources
from reportgen.course.files import MAX_FILE_BYTES, digest
from reportgen.output.hashes import digest_of, unchanged
from reportgen.output.manifest import JOURNAL, read_manifest
from reportgen.resources import PACKAGE, TEMPLATES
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
        *(path for path in TEMPLATES.rglob("*.*") if path.suffix != ".pyc"),
    }
    folders = [folder for folder in sys.path if Path(folder).is_dir()]
    names = (name for folder in folders for name in os.listdir(folder or "."))  # noqa: PTH208
    return key(sorted(map(digest_of, ours)), sorted(set(filter(_LIBRARIES.fullmatch, names))))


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
