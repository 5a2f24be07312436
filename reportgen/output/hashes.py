"""Whether files still hold what was recorded. An up-to-date build runs this, so it imports little."""

from collections.abc import Mapping
from pathlib import Path

from reportgen.course.files import digest


def digest_of(path: Path, limit: int | None = None) -> str:
    """The hash of a file's content, or "" where there is no such file."""
    try:
        return (
            digest(path.read_bytes())
            if limit is None or path.stat().st_size <= limit
            else "too large"
        )
    except OSError:
        return ""


def unchanged(folder: Path, hashes: Mapping[str, str]) -> bool:
    return all(digest_of(folder / name) == hash for name, hash in hashes.items())
