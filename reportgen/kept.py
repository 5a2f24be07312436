"""Work that outlives a process, in the user's cache folder. Losing it only costs time.

It holds pickles and compiled code, so it must never lie in a course, which others may have written.
"""

import contextlib
import os
import pickle
import time
import zlib
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from platformdirs import user_cache_path

from reportgen.release import key, product_key

T = TypeVar("T")
MAX_BYTES, MAX_DAYS = 100_000_000, 60
# Our compiled templates serve every course. The other shelf holds what courses gave.
TEMPLATES, WORK = "templates", "work"
_ENTRY = ".kept"


def cache_folder() -> Path:
    return Path(os.environ.get("REPORTGEN_CACHE") or user_cache_path("reportgen", False))


def _path(shelf: str, origin: object) -> Path:
    return cache_folder() / shelf / f"{key(product_key(), origin)[:32]}{_ENTRY}"


def recalled(origin: object, shelf: str = WORK) -> Any:
    """What was made from `origin`, a value whose repr is its content; or else None."""
    try:
        # zlib's checksum tells a damaged or half-written entry.
        return pickle.loads(zlib.decompress(_path(shelf, origin).read_bytes()))
    except (OSError, zlib.error):
        return None


def keep(origin: object, value: object, shelf: str = WORK) -> None:
    path = _path(shelf, origin)
    # Pickle has three ways to refuse what a user's template passed along, such as a macro.
    with contextlib.suppress(OSError, pickle.PicklingError, TypeError, AttributeError):
        _make_room(path.parent)
        if len(data := pickle.dumps(value)) < MAX_BYTES / 20:
            path.write_bytes(zlib.compress(data, 1))


class Kept(Generic[T]):
    """Values by their origin. The latest also stay in this process, for the preview's next edit."""

    def __init__(self, in_memory: int) -> None:
        self._size = in_memory
        self._values: OrderedDict[Hashable, T] = OrderedDict()

    def get(self, origin: Hashable, make: Callable[[], T]) -> T:
        value = self._values.pop(origin) if origin in self._values else recalled(origin)
        if value is None:
            keep(origin, value := make())
        self._values[origin] = value
        if len(self._values) > self._size:
            self._values.popitem(last=False)
        return value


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
