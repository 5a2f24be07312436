"""Watches a course, and keeps a temporary site in step with it."""

import contextlib
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import watchfiles

from reportgen.course.discovery import Sources
from reportgen.course.loading import Course
from reportgen.course.rereading import Reading
from reportgen.output.pool import Pool, attempt
from reportgen.preview.server import Preview, start_server
from reportgen.problems import Problem
from reportgen.site.build import build, refresh
from reportgen.site.freshness import course_stamp
from reportgen.site.options import Options

# An editor saves in a few steps; this many milliseconds of quiet mean that it has finished.
QUIET = 10
BREATH = 0.15


class Superseded(BaseException):
    """The sources changed again. Like Ctrl-C, this passes whatever catches a build's faults."""


class Session:
    def __init__(
        self, source: Path, out: Path, options: Options, say: Callable[[str], None]
    ) -> None:
        self.source, self.out, self.options, self.say = source, out, options, say
        self.preview = Preview(out, self.make_now, self.hurry)
        self._occasion = options.occasion
        self.edited = threading.Event()
        self._building = threading.Lock()
        self._reading: Reading | None = None
        self._said: list[Problem] = []
        # The pages that the rebuild under way does first; None between rebuilds.
        self._first: list[str] | None = None
        self._first_are_old = False

    def make_now(self, path: str) -> tuple[bytes | None, list[Problem]]:
        """A download as the sources give it now, or else why they do not."""
        with self._building:
            problems, failures = attempt(self._refresh, [path], None)
            return (None, failures) if failures else (self.preview.read(path), problems)

    def hurry(self, page: str) -> bool:
        """Whether a rebuild has yet to make the page. It starts again if that was not first."""
        first = self._first
        if first is None:
            return False
        if page in first:
            return self._first_are_old
        self.edited.set()
        return True

    def rebuild(self) -> None:
        self._first_are_old = True
        self._first = self.preview.watched()
        found, failures = attempt(self._build, None, None)
        self._first = None
        problems = failures or found
        self.preview.announce(problems)
        # A terminal that has gone is no reason to stop.
        with contextlib.suppress(OSError):
            for problem in problems:
                self.say(f"{problem}\n")
            if self._said and not problems:
                self.say("mended: no errors are left\n")
        self._said = problems

    def _read(self) -> Course:
        course = Course(Sources(self.source), earlier=self._reading)
        self._reading = course.reading
        return course

    def _refresh(self, paths: list[str], course: Course | None = None) -> list[Problem]:
        course = course or self._read()
        return refresh(course, self.out, self.options, Pool(1), paths)

    def _build(self, _: None) -> list[Problem]:
        """First what is on someone's screen, then the rest of the web pages."""
        course = self._read()
        if self.options.run_code:
            # Failed code is tried again after an edit, but not after a file that it wrote.
            stamp = course_stamp(course.sources, self.options)
            self.options = replace(self.options, occasion=self._occasion + stamp)
        if watched := self._first:
            with self._building:
                problems = self._refresh(watched, course)
                self._first_are_old = False
                # Only the whole build can tell that the earlier errors are mended.
                self.preview.announce(problems or self.preview.problems)
            # Let the browser fetch the page before the processor is taken up again.
            self.edited.wait(BREATH)
            self._go_on("", 0)
        with self._building:
            # A pool of its own, so that a superseded build's tasks go with it. It has no helpers:
            # in this process the libraries and the templates stay loaded.
            return build(course, self.out, self.options, Pool(1), self._go_on).problems

    def _go_on(self, path: str, total: int) -> None:
        if self.edited.is_set():
            raise Superseded

    def watch(self, root: Path, watching: threading.Event, stop: threading.Event) -> None:
        def matters(_: object, path: str) -> bool:
            changed = Path(path)
            inner = (
                changed.relative_to(root) if changed.is_relative_to(root) else Path(changed.name)
            )
            return not changed.is_relative_to(self.out) and not any(
                part.startswith(".") for part in inner.parts
            )

        options = {
            "step": QUIET,
            "rust_timeout": 50,
            "yield_on_timeout": True,
            "ignore_permission_denied": True,
        }
        try:
            for changes in watchfiles.watch(root, watch_filter=matters, stop_event=stop, **options):  # type: ignore[arg-type]
                watching.set()
                if changes:
                    self.edited.set()
        finally:
            watching.set()


def serve(source: Path, options: Options, port: int | None, say: Callable[[str], None]) -> None:
    root = Sources(source).root.resolve()
    # The server's threads must get a turn promptly while a build runs.
    sys.setswitchinterval(0.0005)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with (
        tempfile.TemporaryDirectory(prefix="reportgen-") as folder,
        contextlib.suppress(KeyboardInterrupt),
    ):
        session = Session(source, Path(folder).resolve(), options, say)
        watching, stop = threading.Event(), threading.Event()
        watcher = threading.Thread(target=session.watch, args=(root, watching, stop))
        with start_server(session.preview, port) as address:
            watcher.start()
            try:
                watching.wait()
                say(f"serving at {address} (Ctrl-C stops)")
                while True:
                    session.edited.clear()
                    with contextlib.suppress(Superseded):
                        session.rebuild()
                    # A wait with no timeout would not let Ctrl-C through on Windows.
                    while not session.edited.wait(0.5):
                        pass
            finally:
                stop.set()
                watcher.join()
