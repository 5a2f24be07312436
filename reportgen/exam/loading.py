"""An exam read in full: who sits it, and the numbers that each of them gets."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from reportgen.course.files import NamedFiles
from reportgen.course.loading import Course
from reportgen.exam.asking import why_unaskable
from reportgen.exam.draws import Draws
from reportgen.exam.paper import Composer, Question
from reportgen.exam.roster import Student, read_students
from reportgen.exam.spec import ExamSpec, QuestionSpec
from reportgen.kinds.computed import Computed
from reportgen.problems import Invalid, Problem, Refused, collecting
from reportgen.reading.nodes import Entries
from reportgen.reading.spec import entry, locate, read_spec
from reportgen.site.context import SiteContext
from reportgen.site.options import Options
from reportgen.site.published import PublishedSite
from reportgen.templating.theme import Theme, theme_for


@dataclass(frozen=True)
class Paper:
    """All that one student's paper is made from. `draws` has one entry a question."""

    exam: ExamSpec
    context: SiteContext
    root: Path
    folder: Path
    student: Student
    draws: tuple[Computed | None, ...]

    @property
    def theme(self) -> Theme:
        return theme_for(self.context.design, self.context.language(self.exam.language), 3)

    def composer(self) -> Composer:
        return Composer(self.theme, NamedFiles(self.root, self.folder))

    def question(self, position: int, composer: Composer) -> Question:
        salt = (self.exam.seed, position, self.student.draw_id)
        return composer.question(
            position + 1, self.exam.questions[position], self.draws[position], salt
        )


class Exam:
    def __init__(
        self, course: Course, path: Path, node: Entries, language: str | None = None
    ) -> None:
        self.spec = exam = read_spec(ExamSpec, node)
        self.context = SiteContext.of(course, Options(language=language))
        language = self.context.language(exam.language)
        site = PublishedSite(course.published, self.context)
        problems: list[Problem] = []
        students: list[Student] = []
        with collecting(problems, locate(ExamSpec, node, ["students"])):
            students = read_students(exam, course.files_for(path.parent))
        # For each question, its draw for each student.
        columns: list[list[Computed | None]] = []
        self.combinations = 1
        for position, question in enumerate(exam.questions):
            place = locate(ExamSpec, node, ["questions", position])
            with collecting(problems, place):
                columns.append([None] * len(students))
                if question.scenario:
                    fault = partial(why_unaskable, question, language=language)
                    draws = Draws(
                        course, question.scenario, _written_draw(node, position), place, fault, site
                    )
                    columns[-1] = [
                        draws.drawn_for((exam.seed, position), it.draw_id) for it in students
                    ]
                    self.combinations *= draws.count
        if problems:
            raise Refused(*course.problems, *problems)
        self.papers = [
            Paper(exam, self.context, course.sources.root, path.parent, student, tuple(drawn))
            for student, *drawn in zip(students, *columns, strict=True)
        ]
        for position in range(len(exam.questions)):
            with collecting(problems, locate(ExamSpec, node, ["questions", position])):
                self.papers[0].question(position, self.papers[0].composer())
        if problems:
            raise Refused(*problems)

    def remark(self) -> str:
        """Says so when students share their numbers."""
        different = len({tuple(map(id, paper.draws)) for paper in self.papers})
        if different == len(self.papers) or not any(self.papers[0].draws):
            return ""
        cause = (
            "are too few to give everyone different numbers"
            if self.combinations < len(self.papers)
            else "are narrow enough for draws to coincide"
        )
        return f"note: {len(self.papers)} students have {different} different sets of numbers: the ranges {cause}"


def _written_draw(node: Entries, position: int) -> Any:
    """As it was typed, with its lines, since its values are read into the scenario's own fields."""
    questions = entry(ExamSpec, node, "questions")
    question = questions[position] if isinstance(questions, list) else questions
    return entry(QuestionSpec, question, "draw")


def exam_problems(course: Course) -> list[Problem]:
    problems: list[Problem] = []
    for path, node in list(course.exams.items()):
        if course.sources.covers(course.sources.name(path)):
            with collecting(problems):
                Exam(course, path, node)
    return problems


def only_exam(course: Course) -> tuple[Path, Entries]:
    if course.problems:
        raise Refused(*course.problems)
    if course.sources.source not in course.exams:
        raise Invalid(f"{course.sources.source} is not an exam", "give a file with kind: exam")
    return course.sources.source, course.exams[course.sources.source]
