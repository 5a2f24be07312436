import http.client
import random
import re
import shutil
import subprocess
import sys
import threading
import time
from functools import partial

import pytest
from playwright.sync_api import expect
from support import BRIEF, COMMAND, PATIENCE, Site, wait_until

from reportgen.preview.server import Preview, start_server
from reportgen.preview.session import Session
from reportgen.problems import Problem
from reportgen.site.build import refresh
from reportgen.site.options import Options

from .conftest import stop_clock

# The real command gives up on a rebuild that a slow machine has not done in a few seconds.
PATIENT_COMMAND = [
    sys.executable,
    "-c",
    "from reportgen import cli; from reportgen.preview import server; "
    f"server.PATIENCE = {PATIENCE}; cli.main()",
]


class WatchedSite(Site):
    def write(self, name, content):
        """In one step, or the server might show an error for the file while it is empty."""
        path = self.source / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return super().write("../draft", content).replace(path)


@pytest.fixture
def site(tmp_path):
    return WatchedSite(tmp_path)


@pytest.fixture
def server(site, request):
    site.write("a.yaml", BRIEF)
    site.write("dados.csv", "segredo")
    command = [*getattr(request, "param", COMMAND), "serve", site.source, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        # Ends a wait for a line, or for an exit, that never comes.
        watchdog = threading.Timer(5 * PATIENCE, server.kill)
        watchdog.start()
        yield server
        server.terminate()
        server.wait()
        watchdog.cancel()
    assert server.returncode == 0


@pytest.fixture
def port(server):
    return port_of(next(line for line in server.stderr if "serving at" in line))


def port_of(address):
    return int(re.search(r"http://127\.0\.0\.1:(\d+)/", address)[1])


def get(port, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    connection.request("GET", path, headers=headers)
    answer = connection.getresponse()
    return answer.status, answer.read()


def add(site, port, name, content):
    """Waits for the list of pages: a rebuild writes it last, and open pages reload with it."""
    listed = f'"{site.write(name, content).stem}"'.encode()
    wait_until(lambda: listed in get(port, "/assets/pages.js")[1])


def test_an_edit_refreshes_the_page_in_place_and_errors_show(site, port, open_tab):
    tab = open_tab(f"http://127.0.0.1:{port}/a/slides.html#slide-2")
    slide = tab.locator("#slide-2")
    expect(slide).to_contain_text("0,0841")
    site.write("a.yaml", BRIEF.replace("2%", "2"))
    expect(tab.get_by_role("alert")).to_contain_text("a.yaml:2:13")
    site.write("a.yaml", BRIEF.replace("2%", "50%"))
    expect(slide).to_contain_text("0,818")
    expect(slide).to_be_visible()
    expect(tab.get_by_role("alert")).to_have_count(0)


def test_it_serves_the_built_site_and_nothing_else(site, port):
    assert get(port, "/a/handout.pdf")[1].startswith(b"%PDF")
    private = site.source / "dados.csv"
    for path in (
        "/dados.csv",
        f"/../../..{private}",
        f"/%2e%2e/%2e%2e{private}",
        f"/{private}",
        "/.reportgen-manifest.json",
    ):
        assert get(port, path)[0] == 404
    assert get(port, "/", Host="example.org")[0] == 403


def test_after_bursts_of_saves_every_page_equals_a_clean_builds(site, port):
    chance = random.Random(17)
    clean = Session(site.source, site.out, Options(None, "html", None, False, preview=True), print)

    def is_served(name, expected):
        served = get(port, f"/{name}")[1]
        return served.startswith(expected) and b'data-problems=""' in served

    for _ in range(2):
        for _ in range(8):
            # In place, as some editors save: the server may find a file empty.
            path = site.source / f"{chance.choice('abc')}.yaml"
            path.write_text(BRIEF.replace("2%", f"{chance.randint(1, 60)}%"))
            time.sleep(chance.uniform(0, 0.4))
        shutil.rmtree(site.out, ignore_errors=True)
        clean.rebuild()
        pages = {
            it.relative_to(site.out).as_posix(): it.read_bytes() for it in site.out.rglob("*.html")
        }
        assert len(pages) >= 5
        for name, expected in pages.items():
            wait_until(partial(is_served, name, expected))


def test_a_pdf_that_cannot_be_remade_gives_the_error(site, port):
    assert get(port, "/a/slides.pdf")[1].startswith(b"%PDF")
    site.write("a.yaml", BRIEF.replace("2%", "2"))
    status, text = get(port, "/a/slides.pdf")
    assert status == 500 and b"a.yaml:2:13" in text
    site.write("a.yaml", BRIEF)
    site.write("b.yaml", "kind: [")
    assert get(port, "/a/slides.pdf")[1].startswith(b"%PDF")
    site.write("templates/static/custom.css", ".slide p { font-size: 144px }")
    assert get(port, "/a/slides.pdf")[0] == 500


def test_an_unforeseen_fault_is_shown_and_stops_nothing(site, monkeypatch):
    site.write("a.yaml", BRIEF)
    monkeypatch.delenv("REPORTGEN_DEBUG", raising=False)
    monkeypatch.setattr("reportgen.preview.session.Course", lambda *_, **__: 1 / 0)
    session = Session(site.source, site.out, Options(None, "html", None, False), print)
    session.rebuild()
    assert "ZeroDivisionError" in str(session.preview.problems[0])
    assert session.make_now("a/handout.pdf") == (None, session.preview.problems)


def test_open_pages_follow_added_renamed_and_deleted_scenarios(site, port, open_tab):
    # The open search may ask for the text of a page that has just been deleted.
    tab = open_tab(f"http://127.0.0.1:{port}/a/index.html", may_fail_to_load=True)
    following = tab.locator("a[rel=next]")
    added = site.write("b.yaml", BRIEF)
    expect(following).to_have_attribute("href", "../b/index.html")
    renamed = added.rename(added.with_name("c.yaml"))
    expect(following).to_have_attribute("href", "../c/index.html")
    tab.locator("form[role=search] input").fill("verossimilhança")
    expect(tab.locator(".found a[href*='c/index.html']").first).to_be_visible()
    renamed.unlink()
    expect(following).to_have_count(0)


def test_a_refresh_keeps_the_decks_mode_and_slide(site, port, open_tab):
    lecture = "---\ntitle: Aula\n---\n\n{}## Um\n\nTexto.\n\n## Dois\n\n{}\n".format
    add(site, port, "aula.md", lecture("", "Primeira."))
    tab = open_tab(f"http://127.0.0.1:{port}/aula/slides.html")
    tab.keyboard.press("End")
    for mode in ("blank", "overview"):
        tab.evaluate(f"actions.{mode}()")
        site.write("aula.md", lecture("## Novo\n\nTexto.\n\n" * len(mode), f"Modo {mode}."))
        expect(tab.locator(".slide.current")).to_contain_text(f"Modo {mode}.")
        expect(tab.locator(f"body.{mode}")).to_have_count(1)


def test_page_and_terminal_tell_of_mending_and_stopping(site, server, port, open_tab):
    tab = open_tab(f"http://127.0.0.1:{port}/a/index.html", may_fail_to_load=True)
    site.write("a.yaml", BRIEF.replace("2%", "2"))
    assert any("a.yaml:2:13" in line for line in server.stderr)
    tab.get_by_role("button", name="Close").click()
    expect(tab.get_by_role("alert")).to_have_count(0)
    stop_clock(tab)
    site.write("a.yaml", BRIEF)
    expect(tab.get_by_text("Mended: no errors")).to_be_visible()
    assert any("mended" in line for line in server.stderr)
    tab.clock.resume()
    server.terminate()
    # A second signal, from the fixture, would cut its exit short.
    server.wait()
    expect(tab.get_by_role("alert")).to_contain_text("has stopped")


def test_an_open_search_follows_an_edit_to_another_document(site, port, open_tab):
    lecture = "---\ntitle: Aula\n---\n\n## Frutas\n\nUma fruta: {}.\n"
    add(site, port, "b.md", lecture.format("abacaxi"))
    tab = open_tab(f"http://127.0.0.1:{port}/a/index.html")
    tab.locator("form[role=search] input").fill("fruta")
    hits = tab.locator("form[role=search] ol")
    expect(hits).to_contain_text("abacaxi")
    site.write("b.md", lecture.format("goiaba"))
    expect(hits).to_contain_text("goiaba")


@pytest.mark.parametrize("server", [PATIENT_COMMAND], indirect=True, ids=["patient"])
def test_a_page_opened_during_a_rebuild_has_the_new_numbers(site, port):
    assert b"0,0841" in get(port, "/a/index.html")[1]
    add(site, port, "z.yaml", BRIEF)
    for name in "bcdefghijk":
        site.write(f"{name}.yaml", BRIEF)
    for name in "za":
        site.write(f"{name}.yaml", BRIEF.replace("2%", "50%"))
    wait_until(lambda: b"0,818" in get(port, "/a/index.html")[1])
    assert b"0,818" in get(port, "/z/index.html")[1]


def test_a_page_sent_just_as_its_error_is_mended_still_refreshes(tmp_path):
    class MendedMeanwhile(Preview):
        def version(self, *arguments):
            self.announce([])
            return super().version(*arguments)

    preview = MendedMeanwhile(tmp_path, None, lambda _: False)
    preview.announce([Problem("an old error")])
    with start_server(preview, 0) as address:
        sent = get(port_of(address), "/a.html")[1].decode()
    assert "an old error" in sent
    version = re.search(r'data-version="(\w+)"', sent)[1]
    assert preview.wait_for_change("a.html", version, "")["changed"]


def test_a_page_reloaded_while_it_is_remade_waits_for_the_new_one(site, monkeypatch):
    site.write("a.yaml", BRIEF)
    session = Session(site.source, site.out, Options(None, "html", None, False), print)
    session.rebuild()
    session.preview.page("a/index.html")
    site.write("a.yaml", BRIEF.replace("2%", "50%"))
    served = []

    def reload():
        session.preview.catch_up("a/index.html")
        served.append(session.preview.page("a/index.html"))

    def slow_refresh(*arguments):
        reader.start()
        reader.join(0.2)
        return refresh(*arguments)

    reader = threading.Thread(target=reload)
    monkeypatch.setattr("reportgen.preview.server.PATIENCE", PATIENCE)
    monkeypatch.setattr("reportgen.preview.session.refresh", slow_refresh)
    session.rebuild()
    reader.join()
    # 0.9 × 0.5 / (0.9 × 0.5 + 0.2 × 0.5)
    assert b"0,818" in served[0]
