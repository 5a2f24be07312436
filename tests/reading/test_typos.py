"""Slips of the hand are errors at their line, in our own words."""

import shlex

import pytest
from support import BRIEF, page, run

HEAD = "---\ntitle: A\nuses: {t: s}\n---\n"


@pytest.mark.parametrize("dashes", ["--", "—", "----", "–-"])
def test_mistyped_dashes(site, dashes):
    assert "a.md:1: the front matter opens" in site.problems(f"{dashes}\ntitle: A\n---\n", "a.md")
    closed = f"---\ntitle: A\n{dashes}\nx\n\n---\n"
    assert "a.md:3: the front matter closes" in site.problems(closed, "a.md")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("{ t.ppv }}", "lacks a brace"),
        ("R$ 5 e {t.ppv} e R$ 6", "write {{ t.ppv }}"),
        ("{{ t.ppv }", "a brace is missing"),
        ("{{ t.ppv | percnt }}", "did you mean percent?"),
        ("{{ t.pppv }}", "did you mean ppv?"),
        ("{{ tt.ppv }}", "did you mean t?"),
        ("{{ 1 is not evn }}", "did you mean even?"),
        ("{% fro x in [1] %}", "did you mean for?"),
        ("{% if 1 %}", "end it with {% endif %}"),
        ("{% if 1 %}{% endfor %}", "close it with {% endif %}"),
        ("{% else %}", "out of place"),
        ("{{ t._sections }}", "no value named _sections"),
        ("{{ t.section() }}", "lacks 'name'"),
        ("{{ t + 1 }}", "+ needs numbers"),
        ("{{ t.ppv() }}", "not a function"),
        ("{{ t.ppv x }}", "x does not belong"),
        ("{{ t.ppv + }}", "something is missing"),
        ("{{ 1 - 0,95 }}", "write 0.95, or 0, 95 for two"),
        ("{{ 0,05*2 }}", "write 0.05"),
        ("{{ 1.000,5 }}", "write 1000.5"),
        ("{{ log(2,5) }}", "write 2.5"),
        ("{{ 2 * (0,5) }}", "write 0.5"),
        ("{{ choose(4, (1 - 0,5)) }}", "write 0.5"),
        ("{% for p in [0,1, 0,2] %}{% endfor %}", "write 0.1"),
        ("{% set p = 0,5 %}", "write 0.5"),
        ('{{ t.exercise(solution="talvez") }}', 'solution is "talvez"'),
    ],
)
def test_a_slip_in_a_lecture(site, body, said):
    site.write("s.yaml", BRIEF)
    message = site.problems(f"{HEAD}{body}\n\nFim.\n", "a.md")
    assert "a.md:5" in message
    assert said in message
    assert "LiveScenario" not in message


def test_braces_in_code_and_formulas_stay(site):
    site.write("s.yaml", BRIEF)
    body = "`{t.ppv}` $x_{t.a}$ {u.v} {{ t.ppv }} {{t.ppv}}\n\n```\n{t.ppv}\n```\n"
    site.write("a.md", HEAD + body)
    assert run("check", site.source).exit_code == 0


def test_commas_that_part_whole_numbers_stay(site):
    body = (
        "{{ choose(6-1,2) }}, {{ [1,2,3] | sum }}, {{ [4,5] | sum }}, {{ '0,5' }}, "
        "{% for a, b in [(2,3),(4,5)] %}{{ a * b }} {% endfor %}{% raw %}`{{ 0,5 }}`{% endraw %}"
    )
    site.write("a.md", f"---\ntitle: A\n---\n{body}\n")
    site.html()
    assert "10, 6, 9, 0,5, 6 20 {{ 0,5 }}" in page(site.out / "a/index.html").get_text()


def test_an_accent_without_quotes(site):
    site.write("course.yaml", "cor: #7a1fa2  # roxo\n")
    site.handout(BRIEF)
    styled = [*site.out.rglob("*.css"), *site.out.rglob("*.html")]
    assert any("#7a1fa2" in path.read_text("utf-8") for path in styled)


@pytest.mark.parametrize("text", [HEAD, "---\ntitle: A\n---\n[s](s.yaml)\n"])
def test_a_scenarios_fault_is_reported_once(site, text):
    site.write("s.yaml", BRIEF.replace("2%", "200%"))
    for source in (site.source, site.write("a.md", text)):
        result = run("build", source, "-o", site.out, "-j", 1, "--format", "html")
        assert result.exit_code == 1
        assert result.stderr.count("s.yaml:2") == 1
        assert "1 problem" in result.stderr
        assert not (site.out / "a").exists()


def test_init_suggests_a_command_that_works(tmp_path):
    folder = tmp_path / "meu curso"
    command = run("init", folder).stderr.splitlines()[0].partition("see it with: ")[2]
    assert shlex.split(command) == ["reportgen", "serve", str(folder)]


def test_a_mistyped_command_or_option():
    assert "'build'?" in run("biuld").stderr
    assert "'--teacher'?" in run("build", "--tacher").stderr
