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
