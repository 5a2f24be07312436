"""Questions on a normal mean."""

from reportgen.kinds.conjugate.results import Inference
from reportgen.kinds.mean import MeanSpec
from reportgen.questions import bayesian, conjugate
from reportgen.questions.ready import Ready


def questions(spec: MeanSpec, results: Inference) -> list[Ready]:
    # A statement that does not list the values gives their mean.
    estimate = [conjugate.estimate(results)] if spec.lists_values else []
    return [*estimate, *conjugate.inference(results), *bayesian.questions(results, spec.predict)]
