"""What the user's cache holds never changes a page."""

import pytest
from support import SCREENING, run_process, snapshot

LECTURE = '---\ntitle: Aula\nuses: {t: teste}\n---\n## Um\n\n{{ t.figure("curves") }}\n'


@pytest.fixture
def built(site, tmp_path, monkeypatch):
    """Builds in a new process and a new folder, with the cache of that name."""
    site.write("teste.yaml", SCREENING + "publish: false\n")
    site.write("aula.md", LECTURE)
    outs = (tmp_path / f"out{number}" for number in range(99))

    def built(cache):
        monkeypatch.setenv("REPORTGEN_CACHE", str(tmp_path / cache))
        done = run_process("build", site.source, "-o", out := next(outs), "--format", "html")
        assert done.returncode == 0, done.stderr
        return snapshot(out)

    return built


def test_kept_work_gives_the_same_files_and_follows_every_edit(site, built, tmp_path):
    first = built("one")
    entries = snapshot(tmp_path / "one")
    assert {name.split("/")[0] for name in entries} == {"drawings", "templates"}
    assert built("one") == first
    assert snapshot(tmp_path / "one") == entries
    site.write("teste.yaml", SCREENING.replace("2%", "30%") + "publish: false\n")
    assert built("one") == built("two") != first
    site.write("course.yaml", "language: en")
    assert built("one") == built("three")


def test_a_constant_in_a_template_follows_the_scenarios_digits(site):
    site.write("templates/sections/diagnostic/tables.md", "Um terço: {{ (1 / 3) | number }}.")
    for digits, shown in ((2, "0,33."), (5, "0,33333.")):
        scenario = f"{SCREENING}sections: [tables]\ndigits: {digits}\n"
        assert f"Um terço: {shown}" in site.handout(scenario).get_text()


def test_a_damaged_or_unwritable_cache_only_costs_time(built, tmp_path):
    first = built("one")
    entries = list((tmp_path / "one").rglob("*.kept"))
    assert entries
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-9])
    (tmp_path / "blocked").write_text("a file in the way")
    assert built("one") == built("blocked") == first
