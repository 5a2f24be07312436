"""Input as people write it gives the clean result, or an error that names the cause."""

import json

import pytest
from support import SCREENING, run

TEST = "test: {sensitivity: 0.9, specificity: 0.8}\n"
PPV = pytest.approx(18 / 214)


def with_prevalence(written):
    return f"kind: diagnostic\nprevalence: {written}\n{TEST}"


@pytest.mark.parametrize(
    "written",
    ["0.02", "0,02", ".02", "2%", "2 %", '"2,0%"', "1/50", "1 em 50", "2e-2", "odds 1:49", "20‰"],
)
def test_ways_to_write_a_probability(site, written):
    assert site.results(with_prevalence(written))["ppv"] == PPV


@pytest.mark.parametrize(
    "scenario",
    [
        "Tipo: Diagnóstico\nPREVALENCIA: 2%\nteste:\n  Sensibilidade: 0,9\n  especificidade: 0,8\n",
        "kind: diagnostic\nprevalence: 2%\ntest: {sensitivity: 0,9, specificity: 0,8}\n",
        "---\nkind: diagnostic\nprevalence:\u00a02%\ntitle:\n" + TEST + "...\n",
    ],
)
def test_ways_to_write_the_keys(site, scenario):
    assert site.results(scenario)["ppv"] == PPV


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_encodings_and_line_ends(site, encoding):
    text = SCREENING + "outras prevalências: {após consulta: 50%}\n"
    results = site.results(text.replace("\n", "\r\n").encode(encoding))
    assert results["prevalences"][0]["name"] == "após consulta"


def test_a_files_name_gives_an_ascii_id(site):
    site.write("Aula três/Prevalência alta.YML", SCREENING)
    assert list(json.loads(run("compute", site.source).stdout)) == ["prevalencia-alta"]


def test_the_users_names_stay_as_typed(site):
    results = site.results(SCREENING + "other_prevalences: {no: 1%, 010: 2%, título: 3%}\n")
    assert [other["name"] for other in results["prevalences"]] == ["no", "010", "título"]


@pytest.mark.parametrize("written", ['"+ - +"', '"+−+"', "[+, -, +]", "[positivo, negativo, +]"])
def test_ways_to_write_a_sequence(site, written):
    (run,) = site.results(SCREENING + f"sequences: [{written}]\n")["sequences"]
    assert run["posterior"] == pytest.approx(0.00162 / (0.00162 + 0.03136))


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        (with_prevalence("2"), ["a.yaml:2:13:", "above 1", "2% meant"]),
        (with_prevalence("1:50"), [":2:", "1/50", "odds 1:50"]),
        (with_prevalence("alta"), [":2:", "not a number"]),
        (with_prevalence("1/0"), ["divides by zero"]),
        (with_prevalence("1e999"), ["outside the limits"]),
        (SCREENING + "population: 1.000\n", [":4:", "ambiguous", "write 1000 or 1"]),
        (SCREENING + "prevalence: 3%\n", ["twice", "line 2", "line 4"]),
        (SCREENING + "prevalência: 3%\n", ["twice", "line 2", "line 4"]),
        (
            SCREENING.replace("sensitivity", "sensitivty"),
            [":3:8:", "mean sensitivity?", "1 problem"],
        ),
        (SCREENING + "sequences: -\n", [":4:", '["-"]']),
        (SCREENING + "sequences:\n  - - + -\n", [":5:", "quotes"]),
        (SCREENING + "sequences: [[+, outro+]]\n", [":4:", "outro", "other_tests"]),
        (SCREENING + "labels:\n\tunit: casos\n", [":5:", "tab", "spaces"]),
        (SCREENING + "title: Aula 1: Bayes\n", [":4:", "quotes"]),
        (SCREENING + "sections: [sequences]\n", [":4:", "needs sequences"]),
        (SCREENING + "sections: [tabels]\n", [":4:12:", "did you mean"]),
        (SCREENING + "statement: É {prevalense}.\n", [":4:", "mean prevalence?"]),
        ("kind: diagnostic\nprevalence:0.02\n" + TEST, [":2:", "space must follow"]),
        ("kind: diagnostic\n" + TEST, ["prevalence is missing"]),
        ("kind: diagnostc\n", [":1:7:", "mean diagnostic?"]),
        ("", ["empty", "kind: diagnostic"]),
    ],
)
def test_errors_name_place_cause_and_remedy(site, scenario, expected):
    message = site.problems(scenario)
    for part in expected:
        assert part in message


def test_every_problem_is_reported_at_once(site):
    site.write("b.yaml", with_prevalence("-1"))
    message = site.problems("kind: diagnostic\nprevalence: 2\ntest: {sensitivity: 90}\ncolor: 1\n")
    assert "5 problems" in message


def test_two_files_with_one_slug_are_an_error(site):
    site.write("sub/Á.yaml", SCREENING)
    assert "would both be the page a" in site.problems(SCREENING)


def test_bad_usage_has_its_own_status():
    assert run("build", "--format", "docx").exit_code == 2
