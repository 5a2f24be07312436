"""What is really on the PDF's pages, as a PDF reader draws it."""

import io
import subprocess

import numpy as np
import pypdf
import pytest
from PIL import Image
from scipy import ndimage
from support import BRIEF, SCREENING, page, pdf_text

from reportgen.drawing import palette
from reportgen.pdf import printing
from reportgen.pdf.sheet import Sheet
from reportgen.problems import Invalid


def pixels(path):
    picture = subprocess.check_output(["pdftoppm", "-r", "150", "-singlefile", path])
    return np.asarray(Image.open(io.BytesIO(picture))).astype(int)


def coloured(picture, colour):
    return np.abs(picture - palette.channels(colour)).max(axis=2) < 12


def printed(site, section):
    site.write("a.yaml", f"{SCREENING}sections: {section}\n")
    site.build("--only", "handout")
    return pixels(site.out / "a/handout.pdf")


def test_formulas_are_drawn_with_their_fraction_bars(site):
    picture = printed(site, "theorem")
    # In this section only formulas use the three colours.
    for colour in palette.ROLES.values():
        assert coloured(picture, colour).sum() > 40
    dark = picture.max(axis=2) < 200
    long_rows = [row for row in range(len(dark)) if "1" * 180 in "".join(map(str, dark[row] * 1))]
    rules = sum(row - 1 not in long_rows for row in long_rows)
    assert rules == 1 + 6  # under the title, and three fractions each for vpp and vpn


def test_the_icon_array_has_its_dots(site):
    picture = printed(site, "icons")
    _, ill = ndimage.label(picture[..., 0] - picture[..., 1] > 50, np.ones((3, 3)))
    assert ill == 20 + 2  # and two in the legend


def test_curves_are_drawn(site):
    columns = coloured(printed(site, "curves"), palette.POSTERIOR).any(axis=0)
    assert columns.sum() > 700  # of about 820 across the plot


def test_a4_with_no_system_font_and_no_local_path(example):
    path = example / "triagem/handout.pdf"
    first = pypdf.PdfReader(path).pages[0]
    assert [round(side) for side in first.mediabox.upper_right] == [595, 842]
    fonts = [str(font["/BaseFont"]) for font in first["/Resources"]["/Font"].values()]
    assert all("Reportgen" in font for font in fonts)
    assert b"file:" not in path.read_bytes()


def test_a_missing_or_outside_image_is_an_error(tmp_path):
    Image.new("RGB", (1, 1)).save(tmp_path / "private.png")
    with pytest.raises(Invalid, match="could not be made"):
        printing.print_pdf(Sheet(f'<img src="{(tmp_path / "private.png").as_uri()}">', "", {}))


def test_without_pango_the_pages_build_and_the_error_says_what_to_install(site, monkeypatch):
    monkeypatch.setattr(printing, "load_weasyprint", lambda: None)
    site.write("a.yaml", BRIEF)
    site.write("b.yaml", BRIEF)
    message = site.build(status=1)
    assert message.count("Pango") == 1
    assert printing.INSTALL_PANGO in message
    assert not page(site.out / "a/index.html").select('a[href$=".pdf"]')


def test_a_wide_table_stays_on_the_page(site):
    cells = [f"{n}23456789" for n in range(1, 13)]
    table = "|a" * 12 + "|\n" + "|-" * 12 + "|\n|" + "|".join(cells) + "|"
    site.write("a.md", "---\ntitle: A\n---\n" + table)
    site.build("--only", "handout")
    within_margins = pdf_text(site.out / "a/handout.pdf", "-W", "530", "-H", "842")
    assert " ".join(cells) in within_margins


def test_a_long_address_wraps_and_what_runs_off_the_page_is_an_error(site):
    site.write("a.md", "---\ntitle: A\n---\n- " + "w" * 200 + "\n\n```\n" + "z" * 200 + "\n```")
    site.build("--only", "handout")
    text = pdf_text(site.out / "a/handout.pdf")
    assert (text.count("w"), text.count("z")) == (200, 200)
    site.write("templates/static/custom.css", "li { white-space: nowrap }")
    assert "runs off page 1" in site.build("--only", "handout", status=1)
