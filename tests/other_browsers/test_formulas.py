from itertools import groupby

import pytest
from browser.ink import ACCENTED, SIZE, inks, misplaced_accents, page_of


def strokes(pixels):
    return sum(bool(ink) for ink, _ in groupby(pixels))


def test_accents_clear_their_letters(tab, site):
    tab.goto(page_of(site, ACCENTED))
    assert misplaced_accents(tab) == {}


@pytest.mark.parametrize(
    ("tex", "across", "down"),
    [
        (r"\boxed{x}", 2, 2),
        (r"\cancel{X}", 1, 1),
        (r"\begin{array}{c|c}i&i\end{array}", 1, 1),
        (r"\begin{array}{c}x\\\hline x\end{array}", 1, 1),
    ],
)
def test_rules_boxes_and_strikes_are_drawn_once(tab, site, tex, across, down):
    tab.goto(page_of(site, [tex]))
    [(_, marks)] = inks(tab, 1)
    left, top, right, bottom = marks.getbbox()
    assert max(right - left, bottom - top) > SIZE / 2
    assert strokes(marks.getpixel((x, (top + bottom) // 2)) for x in range(left, right)) == across
    assert strokes(marks.getpixel(((left + right) // 2, y)) for y in range(top, bottom)) == down


def test_scripts_and_inline_fractions_are_smaller(tab, site):
    tab.goto(page_of(site, ["X", "1^X", r"\frac{X}{1}"]))
    boxes = [letter.getbbox() for letter, _ in inks(tab, 3)]
    full, *smaller = [bottom - top for _, top, _, bottom in boxes]
    assert 0.6 < full / SIZE < 0.8
    assert [height / full for height in smaller] == pytest.approx([0.7, 0.7], abs=0.1)


def test_equation_numbers_sit_on_their_rows(tab, site):
    rows = r"a&=\frac{b}{c}\tag{1}\\ d&=\sum_i^n x\tag{2}\\ e&=1\tag{3}"
    tab.goto(page_of(site, [rf"$\begin{{align}}{rows}\end{{align}}$"]))
    formula, numbers = tab.evaluate("""() => [...document.querySelectorAll("mtable")].map(
      (table) => [...table.children].map((row) => row.getBoundingClientRect().bottom))""")
    assert len(formula) == 3
    assert numbers == pytest.approx(formula, abs=2)
