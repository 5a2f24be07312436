import http.client
import random
import re
import shutil
import subprocess
import time

import pytest
from playwright.sync_api import expect
from support import BRIEF, COMMAND

from reportgen.preview.session import Session
from reportgen.site.options import Options


@pytest.fixture
def server(site):
    site.write("a.yaml", BRIEF)
    site.write("dados.csv", "segredo")
    with subprocess.Popen(
        [*COMMAND, "serve", site.source, "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        yield server
        server.terminate()
        assert server.wait(20) == 0


@pytest.fixture
def port(server):
    return int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stderr.readline())[1])


def get(port, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", path, headers=headers)
    answer = connection.getresponse()
    return answer.status, answer.read()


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
    for _ in range(2):
        for _ in range(8):
            site.write(
                f"{chance.choice('abc')}.yaml", BRIEF.replace("2%", f"{chance.randint(1, 60)}%")
            )
            time.sleep(chance.uniform(0, 0.4))
        shutil.rmtree(site.out, ignore_errors=True)
        clean.rebuild()
        pages = {
            it.relative_to(site.out).as_posix(): it.read_bytes() for it in site.out.rglob("*.html")
        }
        assert len(pages) >= 5
        for name, expected in pages.items():
            for _ in range(100):
                if (served := get(port, f"/{name}")[1]).startswith(expected):
                    break
                time.sleep(0.2)
            assert served.startswith(expected)
            assert b'data-problems=""' in served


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
    tab = open_tab(f"http://127.0.0.1:{port}/a/index.html")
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
    site.write("aula.md", lecture("", "Primeira."))
    for _ in range(200):
        if get(port, "/aula/slides.html")[0] == 200:
            break
        time.sleep(0.1)
    tab = open_tab(f"http://127.0.0.1:{port}/aula/slides.html")
    tab.keyboard.press("End")
    for mode in ("blank", "overview"):
        tab.evaluate(f"actions.{mode}()")
        site.write("aula.md", lecture("## Novo\n\nTexto.\n\n" * len(mode), f"Modo {mode}."))
        expect(tab.locator(".slide.current")).to_contain_text(f"Modo {mode}.")
        expect(tab.locator(f"body.{mode}")).to_have_count(1)


def test_page_and_terminal_tell_of_mending_and_stopping(site, server, port, browser):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(f"http://127.0.0.1:{port}/a/index.html")
        site.write("a.yaml", BRIEF.replace("2%", "2"))
        assert any("a.yaml:2:13" in line for line in server.stderr)
        tab.get_by_role("button", name="Close").click()
        expect(tab.get_by_role("alert")).to_have_count(0)
        site.write("a.yaml", BRIEF)
        expect(tab.get_by_text("Mended: no errors")).to_be_visible()
        assert any("mended" in line for line in server.stderr)
        server.terminate()
        expect(tab.get_by_role("alert")).to_contain_text("has stopped")


def test_an_open_search_follows_an_edit_to_another_document(site, port, open_tab):
    lecture = "---\ntitle: Aula\n---\n\n## Frutas\n\nUma fruta: {}.\n"
    site.write("b.md", lecture.format("abacaxi"))
    while get(port, "/b/search.js")[0] != 200:
        time.sleep(0.1)
    tab = open_tab(f"http://127.0.0.1:{port}/a/index.html")
    tab.locator("form[role=search] input").fill("fruta")
    hits = tab.locator("form[role=search] ol")
    expect(hits).to_contain_text("abacaxi")
    site.write("b.md", lecture.format("goiaba"))
    expect(hits).to_contain_text("goiaba")


def test_a_page_opened_during_a_rebuild_has_the_new_numbers(site, port):
    assert b"0,0841" in get(port, "/a/index.html")[1]
    site.write("z.yaml", BRIEF)
    while get(port, "/z/search.js")[0] != 200:
        time.sleep(0.1)
    for name in "bcdefghijk":
        site.write(f"{name}.yaml", BRIEF)
    for name in "za":
        site.write(f"{name}.yaml", BRIEF.replace("2%", "50%"))
    while b"0,818" not in get(port, "/a/index.html")[1]:
        time.sleep(0.05)
    assert b"0,818" in get(port, "/z/index.html")[1]
