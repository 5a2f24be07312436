"""Whether files still hold what was recorded. An up-to-date build runs this, so it imports little."""

import contextlib
import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from reportgen.course.discovery import data_files
from reportgen.course.files import digest

# Stands for the names of a course's data files, so that a new one is noticed.
LISTING = "*"
# Stands for the names, and so the versions, of the Python packages in a folder.
PACKAGES = "*.dist-info"
CACHE = ".reportgen-cache"
# A list in the cache stands for the files that it names, since a manifest is published.
_LIST = ".inputs"


def digest_of(path: Path, limit: int | None = None) -> str:
    """The hash of a file's content, or "" where there is no such file."""
    if path.name == LISTING:
        names = [file.relative_to(path.parent).as_posix() for file in data_files(path.parent)]
        return digest(ascii(names).encode())
    try:
        if path.name == PACKAGES:
            return digest(ascii(sorted(it.name for it in path.parent.glob(PACKAGES))).encode())
        if path.suffix == _LIST and path.parent.name == CACHE:
            names = os.fsdecode(path.read_bytes()).split("\0")
            return _joint({name: digest_of(path.parent.parent / name) for name in names})
        if limit is not None and path.stat().st_size > limit:
            return "too large"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _joint(hashes: Mapping[str, str]) -> str:
    return digest(ascii(sorted(hashes.items())).encode())


def nameless(root: Path, hashes: Mapping[str, str]) -> dict[str, str]:
    """One entry that changes with any of these, or when the cache is lost, and names none."""
    names = os.fsencode("\0".join(sorted(hashes)))
    name = f"{CACHE}/{digest(names)[:32]}{_LIST}"
    with contextlib.suppress(OSError):
        if digest_of(root / name) != _joint(hashes):
            (root / name).write_bytes(names)
    return {name: _joint(hashes)}


def unchanged(folder: Path, hashes: Mapping[str, str]) -> bool:
    return all(digest_of(folder / name) == hash for name, hash in hashes.items())
