"""Keeps what code and sliders gave, in the course. A cache that cannot be read or written only costs time."""

import contextlib
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from pydantic import ConfigDict, TypeAdapter

from reportgen.code.model import Outcome
from reportgen.code.processes import Figures
from reportgen.course.hashes import CACHE
from reportgen.kept import prune
from reportgen.reading.files import MEGABYTE

MAX_BYTES = 500 * MEGABYTE
_ENTRY = "entry.json"


@dataclass(frozen=True)
class Entry:
    outcome: Outcome
    # The hashes of the files that it depends on, by their paths from the root.
    inputs: dict[str, str]
    # The files that the code itself wrote.
    written: list[str]
    # The build that ran it.
    occasion: str


_STORED = TypeAdapter(
    list[Entry], config=ConfigDict(ser_json_inf_nan="constants", defer_build=True)
)


class Slot:
    """The place of one key's entry."""

    def __init__(self, root: Path, key: str) -> None:
        self._folder = root / CACHE
        self._path = self._folder / f"{key[:32]}.zip"

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Another process with the same code waits, and then finds the results."""
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):
                self._folder.mkdir(exist_ok=True)
                if not (ignore := self._folder / ".gitignore").exists():
                    ignore.write_text("*\n", "utf-8")
                stack.enter_context(FileLock(self._path.with_suffix(".lock")))
            yield

    def files(self) -> dict[str, bytes]:
        """None at all, if the entry is missing or damaged."""
        damage = (OSError, ValueError, KeyError, EOFError, RuntimeError, zlib.error)
        try:
            with zipfile.ZipFile(self._path) as archive:
                files = {name: archive.read(name) for name in archive.namelist()}
        except (*damage, zipfile.BadZipFile):
            return {}
        with contextlib.suppress(OSError):
            self._path.touch()
        return files

    def keep(self, files: dict[str, bytes], compression: int = zipfile.ZIP_STORED) -> None:
        with contextlib.suppress(OSError):
            aside = self._path.with_suffix(".part")
            with zipfile.ZipFile(aside, "w", compression) as archive:
                for name, data in files.items():
                    archive.writestr(name, data)
            aside.replace(self._path)
            prune(self._folder, ".zip", MAX_BYTES, beside=(".lock", ".part"))

    def read(self) -> tuple[Entry, Figures] | None:
        files = self.files()
        try:
            (entry,) = _STORED.validate_json(files.pop(_ENTRY))
        except (ValueError, KeyError):
            return None
        return entry, files

    def write(self, entry: Entry, figures: Figures) -> None:
        self.keep(figures | {_ENTRY: _STORED.dump_json([entry])})
