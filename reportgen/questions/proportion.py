"""Questions on a proportion."""

from reportgen.kinds.conjugate.results import Inference
from reportgen.kinds.proportion.spec import ProportionSpec
from reportgen.questions import bayesian, conjugate
from reportgen.questions.ready import Ready


def questions(spec: ProportionSpec, results: Inference) -> list[Ready]:
    return [
        conjugate.estimate(results),
        *conjugate.inference(results),
        *bayesian.questions(results, spec.predict),
    ]
