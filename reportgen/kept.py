"""Work that outlives a process, in the user's cache folder. Losing it only costs time.

It holds pickles and compiled code, so it must never lie in a course, which others may have written.
"""

import contextlib
import os
import pickle
import time
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from reportgen.release import key, product_key

MAX_BYTES, MAX_DAYS = 100_000_000, 60
_ENTRY = ".kept"


def cache_folder() -> Path:
    return Path(os.environ.get("REPORTGEN_CACHE") or user_cache_path("reportgen", False))


def _path(shelf: str, origin: object) -> Path:
    return cache_folder() / shelf / f"{key(product_key(), origin)[:32]}{_ENTRY}"


def recalled(shelf: str, origin: object) -> Any:
    """What was made from `origin`, a value whose repr is its content; or else None."""
    try:
        # zlib's checksum tells a damaged or half-written entry.
        return pickle.loads(zlib.decompress(_path(shelf, origin).read_bytes()))
    except (OSError, zlib.error):
        return None


def keep(shelf: str, origin: object, value: object) -> None:
    path = _path(shelf, origin)
    with contextlib.suppress(OSError):
        _make_room(path.parent)
        path.write_bytes(zlib.compress(pickle.dumps(value), 1))


@cache
def _make_room(folder: Path) -> None:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    prune(folder, _ENTRY, MAX_BYTES)


def prune(folder: Path, suffix: str, max_bytes: int, beside: tuple[str, ...] = ()) -> None:
    """The oldest entries go first, each with the files `beside` it."""
    oldest, size = time.time() - MAX_DAYS * 24 * 3600, 0
    for path in sorted(folder.glob(f"*{suffix}"), key=os.path.getmtime, reverse=True):
        size += (status := path.stat()).st_size
        if size > max_bytes or status.st_mtime < oldest:
            for ending in (suffix, *beside):
                path.with_suffix(ending).unlink(missing_ok=True)
