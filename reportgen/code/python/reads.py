"""Which files and folders the code reads, so that a change to one runs it again."""

import inspect
import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from reportgen.resources import PACKAGE

_EVENTS = {"open", "os.listdir", "os.scandir"}
# These look through folders and caches for their own ends. Modules are counted at the end.
_HOUSEKEEPERS = (
    "importlib",
    "_frozen_importlib",
    "zipimport",
    "matplotlib.font_manager",
    "tempfile",
)


class Reads:
    def __init__(self, work: Path) -> None:
        self.read: set[Path] = set()
        self.made: set[Path] = set()
        libraries = [sysconfig.get_path("stdlib"), site.getusersitepackages()]
        libraries += [entry for entry in sys.path if entry.endswith(".zip")]
        self.foreign = [work, PACKAGE, *libraries, *site.getsitepackages(), "/proc", "/sys", "/dev"]
        sys.addaudithook(self._hear)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or isinstance(arguments[0], int) or _is_housekeeping():
            return
        path = Path(os.fsdecode(arguments[0] or ".")).absolute()
        flags = arguments[2] if event == "open" else 0
        if flags & (os.O_TRUNC | os.O_EXCL):
            self.made.add(path)
        elif not flags & os.O_WRONLY and path not in self.made:
            self.read.add(path)

    def mention(self, texts: Iterable[str]) -> None:
        """Compiled readers, such as polars' and SQLite's, go unheard: count the files named."""
        # Unlike Path's, this test takes a text of any length.
        paths = {Path(text).absolute() for text in texts if os.path.isfile(text)}  # noqa: PTH113
        self.read |= paths - self.made

    def paths(self) -> list[str]:
        modules = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
        files = {
            Path(file) for module in modules if isinstance(file := module.get("__file__"), str)
        }
        foreign = tuple(os.path.normpath(str(folder)) + os.sep for folder in self.foreign)
        paths = {os.path.normpath(path) for path in self.read | files if path.is_absolute()}
        return sorted(path for path in paths if not (path + os.sep).startswith(foreign))


def _is_housekeeping() -> bool:
    """Whether the nearest caller outside Python's own helpers is one of the housekeepers."""
    frame = inspect.currentframe()
    passed = (__name__, "os", "pathlib", "codecs")
    while frame and frame.f_globals.get("__name__") in passed:
        frame = frame.f_back
    return frame is not None and str(frame.f_globals.get("__name__")).startswith(_HOUSEKEEPERS)
