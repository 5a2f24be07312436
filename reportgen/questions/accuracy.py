"""Questions on a test's accuracy."""

from reportgen.kinds.accuracy import Accuracy, AccuracySpec
from reportgen.questions import study
from reportgen.questions.ready import Ready


def questions(spec: AccuracySpec, results: Accuracy) -> list[Ready]:
    return list(study.on_the_table(results, spec.level))
