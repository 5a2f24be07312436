import http.client
import re
import subprocess

import pytest
from playwright.sync_api import expect
from support import BRIEF, COMMAND

expect.set_options(timeout=20_000)


@pytest.fixture
def port(site):
    site.write("a.yaml", BRIEF)
    site.write("dados.csv", "segredo")
    with subprocess.Popen(
        [*COMMAND, "serve", site.source, "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        yield int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stderr.readline())[1])
        server.terminate()
        assert server.wait(20) == 0


def get(port, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", path, headers=headers)
    answer = connection.getresponse()
    return answer.status, answer.read()


def test_an_edit_refreshes_the_page_in_place_and_errors_show(site, port, open_tab):
    tab = open_tab(f"http://127.0.0.1:{port}/a/slides.html#slide-4")
    slide = tab.locator("#slide-4")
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
