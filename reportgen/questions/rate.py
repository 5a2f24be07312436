"""Questions on a rate."""

from reportgen.kinds.conjugate.results import Inference
from reportgen.kinds.rate import RateSpec
from reportgen.questions import bayesian, conjugate
from reportgen.questions.ready import Ready


def questions(spec: RateSpec, results: Inference) -> list[Ready]:
    return [
        conjugate.estimate(results),
        *conjugate.inference(results),
        *bayesian.questions(results, spec.predict),
    ]
