"""A key written one level too high is told where it goes."""

from support import run


def test_a_label_at_the_top_is_sent_to_labels(tmp_path):
    path = tmp_path / "t.yaml"
    scenario = "kind: diagnostic\nprevalence: 3%\ntest: {sensitivity: 0.85, specificity: 0.95}\n"
    path.write_text(scenario + "condition: dengue\n")
    assert "labels: {condition: ...}" in run("compute", path).output
