"""kind: model, against reference/models.json and against scipy.stats."""

import json
from pathlib import Path

import pytest
from support import at

REFERENCE = json.loads((Path(__file__).parent / "reference/models.json").read_text("utf-8"))
CASES = [case for case in REFERENCE["cases"] if case["scenario"]["kind"] == "model"]


def test_there_are_cases():
    assert len(CASES) >= 20


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reference_case(site, case):
    results = site.results(json.dumps(case["scenario"]))
    for path, expected in case["expect"].items():
        if isinstance(expected, int | float):
            expected = pytest.approx(expected, rel=1e-6, abs=0 if expected else 1e-12)
        assert at(results, path) == expected, path
