"""A known mistake is told by name. The values are worked by hand."""

import re
from dataclasses import replace

import pytest
from support import EXAMPLES, SCREENING

from reportgen.course.discovery import Sources
from reportgen.course.loading import Course
from reportgen.document.content import Content
from reportgen.questions.lookup import Questions
from reportgen.questions.ready import Mistake
from reportgen.templating.questions import Wording
from reportgen.templating.sections import Sections
from reportgen.templating.theme import theme_for


def asked(course, scenario, language):
    sections = Sections(scenario.computed(), theme_for(course.design, language), Content())
    return Questions(sections.computed), Wording(sections)


def opened(site, text, language="en"):
    course = Course(Sources(site.write("a.yaml", text).parent))
    assert not course.problems
    return asked(course, course.find_scenario("a"), language)


CASES = [
    (
        SCREENING,
        "ppv",
        [
            (0.9, "the sensitivity, not the PPV"),
            (0.9 / 1.1, "equally likely"),
            (0.196 / 0.214, "complement"),
            (0.018, "divide by the probability"),
            (0.02, "before the test"),
        ],
    ),
    (
        SCREENING,
        "p_negative",
        [(0.002, "terms"), (0.784, "terms"), (0.1, "false negative"), (0.02, "the prevalence")],
    ),
    (
        SCREENING,
        "lr_positive",
        [
            (0.1 / 0.8, "other result"),
            (0.018 / 0.196, "are the posterior odds"),
            (0.196 / 0.018, "reciprocal"),
            (0.9 / 0.214, "posterior to the prior"),
        ],
    ),
]


@pytest.mark.parametrize(("scenario", "name", "expected"), CASES)
def test_each_value_has_its_own_sentence(site, scenario, name, expected):
    questions, wording = opened(site, scenario)
    told = wording.mistakes(questions.named_or_result(name))
    assert [value for value, _ in told] == pytest.approx([value for value, _ in expected], 1e-4)
    for (_, sentence), (_, words) in zip(told, expected, strict=True):
        assert words in sentence


def test_a_slip_that_is_right_undefined_or_unnamed_is_not_told(site):
    questions, wording = opened(site, SCREENING, "pt-BR")
    ppv = questions.named("ppv")
    slips = [("prior", ppv.value), ("prior", None), ("unheard_of", 0.5), ("sensitivity", 0.9)]
    told = wording.mistakes(replace(ppv, mistakes=[Mistake(*it) for it in slips]))
    assert told == [(0.9, "Essa é a sensibilidade.")]


def test_every_mistake_of_the_examples_is_told_with_no_number():
    course, count = Course(Sources(EXAMPLES), lectures=False), 0
    for scenario in {it.spec.kind: it for it in course.scenarios()}.values():
        questions, wording = asked(course, scenario, "en")
        for ready in questions.ready.values():
            told = wording.mistakes(ready)
            assert [value for value, _ in told] == (ready.answer.wrong if ready.answer else [])
            assert all(it.isascii() and not re.search(r"\d|&", it) for _, it in told)
            count += len(told)
    assert count > 100
