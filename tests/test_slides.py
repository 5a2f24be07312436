"""Nothing on a slide is ever cut off."""

import pypdf
from support import page, pdf_text, rows, words


def deck(site, body, status=0):
    site.write("a.md", "---\ntitle: Aula\n---\n" + body)
    return site.build("--only", "slides", status=status)


def test_a_long_table_continues(site):
    deck(
        site,
        "## Tabela\n| n | quadrado |\n|---|---|\n"
        + "".join(f"| {n} | x{n * n}x |\n" for n in range(30)),
    )
    tables = [rows(table) for table in page(site.out / "a/slides.html").select("table")]
    assert len(tables) > 1
    assert all(table[0] == ["n", "quadrado"] for table in tables)
    assert [row[0] for table in tables for row in table[1:]] == [str(n) for n in range(30)]
    assert all(f"x{n * n}x" in pdf_text(site.out / "a/slides.pdf") for n in range(30))


def test_a_wide_formula_shrinks(site):
    deck(site, "## Soma\n$$" + " + ".join(f"x_{{{n}}}" for n in range(24)) + "$$")
    assert "font-size:0." in page(site.out / "a/slides.html").select_one(".equation")["style"]


def test_what_cannot_fit_is_an_error_that_names_the_slide(site):
    message = deck(site, "## Boa\nx\n\n## Cheia demais\n" + "palavra " * 900, status=1)
    assert 'a.md:8: the slide "Cheia demais" cannot be made to fit' in message
    assert "2 problems" not in message


def test_one_page_a_slide_at_16_to_9(example):
    for id in ("triagem", "teorema-de-bayes", "tres-paradigmas"):
        pages = pypdf.PdfReader(example / id / "slides.pdf").pages
        assert len(pages) == len(page(example / id / "slides.html").select(".slide"))
        assert {(sheet.mediabox.width, sheet.mediabox.height) for sheet in pages} == {(960, 540)}


def test_the_handouts_longer_prose_stays_out(example):
    sentence = "É mais fácil raciocinar com contagens"
    assert sentence in words(page(example / "triagem/index.html"))
    assert sentence not in words(page(example / "triagem/slides.html"))


def bodies(site):
    return page(site.out / "a/slides.html").select(".body")


def test_a_long_list_continues_evenly_under_its_lead_in(site):
    deck(site, "## L\nSão estes:\n" + "".join(f"- item {n}\n" for n in range(15)))
    assert sorted(len(body.select("li")) for body in bodies(site)) == [7, 8]
    assert words(bodies(site)[0].p) == "São estes:"


def test_long_code_continues_at_its_blank_lines(site):
    functions = [f"f{n} <- function(x) {{\n  y <- x\n  y + {n}\n}}" for n in range(6)]
    deck(site, "## C\n```r\n" + "\n\n".join(functions) + "\n```")
    parts = [body.code.get_text().strip() for body in bodies(site)]
    assert len(parts) > 1
    assert "\n\n".join(parts) == "\n\n".join(functions)


def test_long_prose_and_columns_continue(site):
    sentences = [f"Esta é a frase de número {n}, com $x_{{{n}}}$ no meio dela." for n in range(40)]
    items = "".join(f"- item{n}\n" for n in range(20))
    deck(
        site,
        f"## P\n{' '.join(sentences)}\n\n## C\n::: columns\n::: column\n{items}:::\n::: column\nlado\n:::\n:::",
    )
    prose = [words(body) for body in bodies(site) if "frase" in body.text]
    assert len(prose) > 1
    assert all(text.startswith("Esta") and text.endswith("dela.") for text in prose)
    printed = pdf_text(site.out / "a/slides.pdf")
    assert (printed.count("frase"), printed.count("item"), printed.count("lado")) == (40, 20, 1)
