"""Real Chromium, which fails a test on any console error or outside request."""

import functools
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright
from support import PATIENCE

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")

expect.set_options(timeout=PATIENCE * 1000)


def stop_clock(tab):
    """Timers set from now on, in reloaded pages too, wait for `tab.clock.resume()`."""
    tab.clock.install(time=0)
    tab.clock.pause_at(10 * PATIENCE)


@pytest.fixture(scope="package")
def browser():
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install Chromium, or set CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def open_tab(browser):
    faults, contexts = [], []

    def local_only(route):
        faults.append(route.request.url)
        route.abort()

    def open_tab(address, width=1280, height=720, may_fail_to_load=False, **options):
        def logged(message):
            is_excused = may_fail_to_load and message.text.startswith("Failed to load resource")
            if message.type == "error" and not is_excused:
                faults.append(message.text)

        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        contexts[-1].set_default_timeout(PATIENCE * 1000)
        tab = contexts[-1].new_page()
        tab.on("console", logged)
        tab.on("pageerror", faults.append)
        tab.route(lambda url: not url.startswith(("file:", "http://127.0.0.1:")), local_only)
        tab.goto(address)
        tab.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        return tab

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="package")
def hosted(example):
    """The example course's address, under a sub-path."""
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(QuietHandler, directory=example.parent)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/{example.name}"
    server.shutdown()
