"""What a question of an exam asks of one draw, and whether that can be answered."""

from reportgen.exam.spec import QuestionSpec
from reportgen.formats import Numbers
from reportgen.kinds.computed import Computed
from reportgen.questions.lookup import Questions
from reportgen.questions.ready import Ready


def asked(question: QuestionSpec, computed: Computed) -> list[Ready | None]:
    """For each part, its ready question; or, under the lecturer's own text, any result."""
    questions = Questions(computed)
    return [part.ready_in(questions) for part in question.ask]


def why_unaskable(question: QuestionSpec, computed: Computed, language: str) -> str:
    """Nothing, if every part has an answer that a student could write down."""
    numbers = Numbers(language, computed.spec.digits)
    for ready in asked(question, computed):
        if ready and not ready.can_be_asked(numbers):
            return f"{ready.name} is undefined, infinite or too extreme to write down"
    return ""


def is_fair(question: QuestionSpec, computed: Computed) -> bool:
    """Whether each numeric part has a tolerance that tells honest work from the known mistakes."""
    numbers = Numbers(digits=computed.spec.digits)
    return all(
        ready.answer.marking(numbers, part.tolerance).fair
        for part, ready in zip(question.ask, asked(question, computed), strict=True)
        if ready and ready.answer and part.sort(ready) == "numeric"
    )
