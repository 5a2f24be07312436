"""The deck's controls and the presenter's window, on a small lecture opened from disk."""

import re

import pytest
from playwright.sync_api import expect
from support import Site, pdf_text

from .conftest import stop_clock

LECTURE = """---
title: Aula
---
## Lista

- primeiro

  . . .

- segundo[^a]

[^a]: Rodapé tardio.

::: notes
SEGREDO[^b]

[^b]: SEGREDO miúdo.
:::

## Colunas

::: columns
::: column
Esquerda

. . .

Abaixo
:::
::: column
Direita
:::
:::
""" + "".join(f"\n## Tema {number}\n\nTexto {number}.\n" for number in range(4, 10))


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("deck"))
    site.write("a.md", LECTURE)
    site.html("--teacher")
    return (site.out / "a/slides.html").as_uri()


def is_at(tab, number):
    expect(tab.locator(".deck .current")).to_have_id(f"slide-{number}")


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def test_the_presenters_window_keeps_in_step_through_reloads(open_tab, deck):
    tab = open_tab(f"{deck}#slide-2")
    with tab.expect_popup() as opened:
        press(tab, "n")
    presenter = opened.value
    expect(presenter.locator(".script")).to_contain_text("SEGREDO miúdo")
    expect(presenter.locator(".next").get_by_text("segundo")).to_be_visible()
    expect(presenter.locator(".deck").get_by_text("segundo")).to_be_hidden()
    expect(presenter.locator(".clock")).to_have_text(re.compile(r"\d\d:\d\d"))
    expect(presenter.get_by_role("timer")).to_have_text(re.compile(r"(?!0:00:00)\d:\d\d:\d\d"))
    assert "SEGREDO" not in tab.locator("body").inner_text()
    press(presenter, "Space")
    expect(tab.get_by_text("segundo")).to_be_visible()
    tab.reload()
    press(tab, "Space")
    is_at(presenter, 3)
    assert "SEGREDO" not in tab.locator("body").inner_text()
    presenter.reload()
    assert presenter.get_by_role("timer").inner_text() != "0:00:00"
    press(presenter, "End")
    is_at(tab, 9)
    presenter.get_by_role("button", name="Tela preta").click()
    expect(tab.locator("#slide-9")).to_be_hidden()


def test_pauses_in_lists_and_columns_and_a_footnote_with_its_mark(open_tab, deck):
    tab = open_tab(f"{deck}#slide-2")
    for waiting in (("segundo", "Rodapé tardio"), ("Abaixo", "Direita")):
        for text in waiting:
            expect(tab.get_by_text(text)).to_be_hidden()
        press(tab, "Space")
        for text in waiting:
            expect(tab.get_by_text(text)).to_be_visible()
        press(tab, "Space")


def test_a_click_on_a_link_is_no_step(open_tab, deck):
    tab = open_tab(f"{deck}#slide-2")
    press(tab, "Space")
    tab.locator("#slide-2 .body sup a").click()
    tab.wait_for_url("**#slide-2")
    expect(tab.get_by_text("Rodapé tardio")).to_be_visible()


def test_a_click_or_a_wheel_gesture_is_one_step_and_selecting_is_none(open_tab, deck):
    tab = open_tab(f"{deck}#slide-4")
    tab.mouse.click(600, 500)
    is_at(tab, 5)
    # One event thrice, so that no time passes within the gesture.
    tab.evaluate("""() => Array(3).fill(new WheelEvent("wheel", {deltaY: 90}))
        .forEach((turn) => document.querySelector(".deck").dispatchEvent(turn))""")
    is_at(tab, 6)
    box = tab.get_by_text("Texto 6").bounding_box()
    tab.mouse.move(box["x"] + 1, box["y"] + 15)
    tab.mouse.down()
    tab.mouse.move(box["x"] + 300, box["y"] + 15)
    tab.mouse.up()
    is_at(tab, 6)


def test_keys_list_blank_screen_rows_and_fields(open_tab, deck):
    tab = open_tab(f"{deck}#slide-4")
    press(tab, "?")
    expect(tab.get_by_role("dialog")).to_contain_text("Janela do apresentador")
    press(tab, "Escape", "b")
    expect(tab.locator("#slide-4")).to_be_hidden()
    press(tab, "ArrowRight")
    expect(tab.locator("#slide-4")).to_be_visible()
    press(tab, "o", "ArrowDown", "Enter")
    is_at(tab, 7)  # Three thumbnails of 320 px, with their gaps, fit in 1280.
    tab.locator("#slide-7 .body").evaluate("body => body.append(document.createElement('input'))")
    tab.locator("input").click()
    press(tab, "b", "Space", "ArrowRight")
    expect(tab.locator("input")).to_have_value("b ")
    is_at(tab, 7)


@pytest.mark.parametrize("address", ["nenhum", "%E0%"])
def test_a_bad_address_opens_the_first_slide(open_tab, deck, address):
    tab = open_tab(f"{deck}#slide-4")
    tab.goto(f"{deck}#{address}")
    is_at(tab, 1)


def test_it_links_to_what_exists_and_prints_whole(open_tab, deck, tmp_path):
    tab = open_tab(f"{deck}?presenter#slide-2")
    assert tab.locator(".controls a").all_text_contents() == ["Curso", "Apostila"]
    tab.pdf(path=tmp_path / "a.pdf", prefer_css_page_size=True)
    assert "SEGREDO" not in pdf_text(tmp_path / "a.pdf")
    assert "segundo" in pdf_text(tmp_path / "a.pdf", "-f", "2", "-l", "2")
    assert "Texto 9" in pdf_text(tmp_path / "a.pdf", "-f", "9", "-l", "9")


@pytest.mark.parametrize(("width", "height"), [(360, 640), (640, 360)])
def test_a_phones_bar_fits_and_takes_no_taps_once_faded(open_tab, deck, width, height):
    tab = open_tab(f"{deck}#slide-4", width, height, has_touch=True, is_mobile=True)
    bar, slide = (tab.locator(name).bounding_box() for name in (".controls", "#slide-4"))
    assert 0 <= bar["x"] <= width - bar["width"]
    assert slide["y"] + slide["height"] <= bar["y"] + 1
    link = tab.get_by_role("link", name="Curso").bounding_box()
    expect(tab.locator(".controls")).to_have_css("opacity", "0")
    stop_clock(tab)
    tab.touchscreen.tap(link["x"] + 9, link["y"] + 9)
    expect(tab.locator(".controls")).to_have_css("opacity", "1")
    tab.touchscreen.tap(width / 2, height / 2)
    is_at(tab, 5)
