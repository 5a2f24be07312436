"""LaTeX as lecturers write it, on the web and in print."""

import pytest
from support import page, words

from reportgen.markup.latex.converter import Converter
from reportgen.pdf.formulas import measure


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
    assert measure([(formula(latex), None)])[0].width > 0.2


def test_an_environment_needs_no_dollars(site):
    site.write("a.md", "---\ntitle: A\n---\n\\begin{align}a&=b\\label{x}\\\\\nc&=d\\end{align}\n")
    site.html("--only", "handout")
    assert [words(row) for row in page(site.out / "a/index.html").select("mtr")] == ["a=b", "c=d"]
    assert "never closed" in site.problems("---\ntitle: A\n---\n\\begin{align}a\n", "a.md")
