"""The files that code may depend on.

An engine cannot see what a library written in C reads, so the code's own strings are searched too.
A file too many costs a run; a file too few would leave a wrong number on a page.
"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from reportgen.course.discovery import data_files
from reportgen.course.hashes import digest_of

_STRING = re.compile(r"""(?="([^"\n]{1,300})"|'([^'\n]{1,300})')""")
_SUFFIX = re.compile(r"\.(\w+)\$?$")
_LISTS = re.compile(r"\b(list\.files|dir|dir_ls|[ri]?glob|listdir|scandir|iterdir|walk)\(")
_WRITES = re.compile(r"""write|save|dump|append|\.to_|\b(cat|sink|png|pdf)\(|["'][wax][bt+]?["']""")
_SCRIPTS = (".r", ".py", ".stan", ".cpp", ".sh")
# What these hold changes by itself.
_NOT_FILES = ("/proc/", "/sys/", "/dev/")


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (resolve() would follow links)


def _is_file(path: Path) -> bool:
    # Unlike Path's, this takes any string, however long.
    return os.path.isfile(path) and not str(path).startswith(_NOT_FILES)  # noqa: PTH113


class Inputs:
    """As they are now, for `code` that runs in `folder` and is known to have `read` some."""

    def __init__(self, code: str, read: Iterable[str], folder: Path, root: Path) -> None:
        self._folder, self._root = folder.resolve(), root.resolve()
        self._course = data_files(self._root)
        self._lines: list[str] = []
        self.paths: set[Path] = set()
        self._add([*self._known(map(Path, read)), *self._named(code)])

    def name(self, path: Path) -> str:
        same_drive = path.drive == self._root.drive
        return Path(os.path.relpath(path, self._root) if same_drive else path).as_posix()

    def hashes(self) -> dict[str, str]:
        return {self.name(path): digest_of(path) for path in sorted(self.paths)}

    def states(self) -> dict[Path, tuple[int, int]]:
        """Of these files and the course's others, enough to tell later which were written."""
        files = filter(_is_file, {*self.paths, *self._course})
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in files}

    def changed_since(self, before: dict[Path, tuple[int, int]]) -> list[Path]:
        now = self.states()
        known = (it for it in self.paths if it in before or it in self._course)
        return [path for path in known if now.get(path) != before.get(path)]

    def writing(self, path: Path) -> list[bool]:
        """For each line of the code that names a file, whether it seems to write it."""
        return [bool(_WRITES.search(line)) for line in self._lines if path.name in line]

    def _add(self, paths: list[Path]) -> None:
        while paths:
            if (path := paths.pop()) not in self.paths and _is_file(path):
                self.paths.add(path)
                if path.suffix.lower() in _SCRIPTS and os.access(path, os.R_OK):
                    paths += self._named(path.read_text("utf-8", "replace"))

    def _known(self, read: Iterable[Path]) -> Iterator[Path]:
        paths = set(map(_absolute, read))
        yield from paths
        yield from (file for file in self._course if file.parent in paths)

    def _named(self, code: str) -> Iterator[Path]:
        self._lines += code.splitlines()
        strings = {double or single for double, single in _STRING.findall(code)}
        names = {path.name.lower() for path in self._course}
        words, suffixes = set[str](), set[str]()
        for string in strings:
            path = _absolute(self._folder / os.path.expanduser(string))  # noqa: PTH111
            if _is_file(path):
                yield path
                continue
            parts = re.split(r"[/\\]+", string.lower())
            if parts[-1] in names:
                words.add(parts[-1])
                continue
            # A folder, or a piece of a name that the code puts together.
            words.update(parts)
            suffixes.update(f".{suffix}" for suffix in _SUFFIX.findall(parts[-1]))
            if string.startswith(("..", "~", "/")) and not path.is_relative_to(self._root):
                yield from self._outside(path, strings)
        lists = bool(_LISTS.search(code))
        for path in self._course:
            if (
                not words.isdisjoint(self.name(path).lower().split("/"))
                or path.suffix.lower() in suffixes
                or (lists and path.is_relative_to(self._folder))
            ):
                yield path

    def _outside(self, place: Path, strings: set[str]) -> Iterator[Path]:
        """As in file.path("../data", "a.xlsx")."""
        return (_absolute(place / string) for string in strings)
