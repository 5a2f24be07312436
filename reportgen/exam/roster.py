"""Who sits the exam."""

import re
from typing import NamedTuple

from reportgen.course.batches import ID_COLUMN
from reportgen.course.files import NamedFiles
from reportgen.course.names import file_name
from reportgen.exam.spec import MAX_STUDENTS, ExamSpec
from reportgen.fonts import font_files_for
from reportgen.problems import Invalid, Problem, Refused, collecting
from reportgen.reading.keywords import Words, without_accents
from reportgen.reading.tables import read_table

COLUMNS = ID_COLUMN | Words(name="nome|aluno|estudante|nome completo")


class Student(NamedTuple):
    id: str
    name: str = ""

    @property
    def file(self) -> str:
        return re.sub(r"[^A-Za-z0-9_]+", "-", without_accents(self.id)).strip("-") + ".pdf"


def _one_line(cell: str) -> str:
    return "".join(filter(str.isprintable, " ".join(cell.split())))


def read_students(exam: ExamSpec, files: NamedFiles) -> list[Student]:
    if not exam.students:
        return [Student(f"{number:02}") for number in range(1, (exam.copies or 0) + 1)]
    table = read_table(*files.read(exam.students), COLUMNS.find, "the columns id and name")
    named = [COLUMNS.find(name) for name in table.header.cells]
    for column in COLUMNS:
        if named.count(column) != 1:
            raise Invalid(
                f"the roster needs one column {column}, and has {named.count(column)}",
                place=table.place(table.header),
            )
    if len(table.rows) > MAX_STUDENTS:
        raise Invalid(f"the roster has more than the limit of {MAX_STUDENTS} students")
    students: list[Student] = []
    rows_by_id: dict[str, int] = {}
    problems: list[Problem] = []
    for row in table.rows:
        with collecting(problems, table.place(row, named.index("id"))):
            table.check_fits(row)
            id, name = (_one_line(row.cells[named.index(column)]) for column in COLUMNS)
            if not id:
                raise Invalid(f"row {row.number} has no id")
            if re.fullmatch(r"\d[.,]\d+[eE]\+\d+", id):
                raise Invalid(
                    f"the id {id} has lost digits in a spreadsheet",
                    "format the column as text, and export it again",
                )
            if (first := rows_by_id.setdefault(file_name(id), row.number)) != row.number:
                raise Invalid(f"the id {id} is repeated: it is in rows {first} and {row.number}")
            for column, text in zip(COLUMNS, (id, name), strict=True):
                with collecting(problems, table.place(row, named.index(column))):
                    font_files_for(text)
            students.append(Student(id, name[:200]))
    if problems:
        raise Refused(*problems)
    return students
