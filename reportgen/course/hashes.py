"""Whether files still hold what was recorded. An up-to-date build runs this, so it imports little."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from reportgen.course.discovery import data_files
from reportgen.course.files import digest

# Stands for the names of a course's data files, so that a new one is noticed.
LISTING = "*"


def digest_of(path: Path, limit: int | None = None) -> str:
    """The hash of a file's content, or "" where there is no such file."""
    if path.name == LISTING:
        names = [file.relative_to(path.parent).as_posix() for file in data_files(path.parent)]
        return digest(ascii(names).encode())
    try:
        if limit is not None and path.stat().st_size > limit:
            return "too large"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def unchanged(folder: Path, hashes: Mapping[str, str]) -> bool:
    return all(digest_of(folder / name) == hash for name, hash in hashes.items())
