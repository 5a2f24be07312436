"""LaTeX as lecturers write it, on the web and in print."""

import pytest
from support import page, words

from reportgen.drawing.shapes import Glyph, Shape
from reportgen.markup.latex.converter import Converter
from reportgen.pdf.sheet import SIZE
from reportgen.pdf.typesetting import typeset


def formula(latex):
    return Converter({}, decimal_comma=True).convert(latex, True)


@pytest.mark.parametrize(
    ("latex", "spoken"),
    [
        (r"\text{se $x>0$}", "se x > 0"),
        (r"\mbox{se }x", "se x"),
        (r"a=b\tag{1}", "a = b (1)"),
        (r"\begin{split}a&=b\\&=c\end{split}", "a = b = c"),
        (r"\begin{eqnarray*}a&=&b\end{eqnarray*}", "a = b"),
        (r"\sum_{\substack{i\\j}}", "∑_(i j)"),
    ],
)
def test_everyday_commands(latex, spoken):
    assert formula(latex).spoken() == spoken
    assert typeset(formula(latex)).marks


def test_an_environment_needs_no_dollars(site):
    site.write("a.md", "---\ntitle: A\n---\n\\begin{align}a&=b\\label{x}\\\\\nc&=d\\end{align}\n")
    site.html("--only", "handout")
    assert [words(row) for row in page(site.out / "a/index.html").select("mtr")] == ["a=b", "c=d"]
    assert "never closed" in site.problems("---\ntitle: A\n---\n\\begin{align}a\n", "a.md")


def test_cases_keep_their_columns_apart_in_print():
    marks = typeset(formula(r"\begin{cases}1&2\end{cases}")).marks
    one, two = (mark[2][4] for mark in marks[-2:])
    assert two - one > 2 * typeset(formula("1")).width


def test_a_script_letter_is_one_glyph():
    assert len(typeset(formula(r"\mathcal{L}\mathscr{F}")).marks) == 2


def test_an_array_keeps_its_rules_in_print():
    drawing = typeset(formula(r"\begin{array}{|l|r|}\hline a&b\\\hline c&d\\\hline\end{array}"))
    assert [sum(isinstance(it, sort) for it in drawing.marks) for sort in (Glyph, Shape)] == [4, 6]
    assert drawing.height < 4 * SIZE
