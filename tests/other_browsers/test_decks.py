from browser.test_pages import CUT_OFF

RIGHT, LEFT, HOME, END = "\ue014", "\ue012", "\ue011", "\ue010"
SHOWN = """() => [...document.querySelectorAll(".slide.current .body p")]
  .filter((line) => line.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
  .map((line) => line.textContent).join("")"""


def test_no_example_slide_overflows(tab, example):
    decks = sorted(example.glob("*/slides.html"))
    assert decks
    cut_off = []
    for deck in decks:
        tab.goto(deck.as_uri())
        cut_off += [(deck.parent.name, slide) for slide in tab.evaluate(CUT_OFF)]
    assert cut_off == []


def test_keys_and_pauses(tab, site):
    site.write("a.md", "---\ntitle: T\n---\n## Um\n\nA\n\n. . .\n\nB\n\n## Dois\n\nC\n")
    site.html()
    tab.goto((site.out / "a/slides.html").as_uri())
    steps = [(RIGHT, "A"), (" ", "AB"), (RIGHT, "C"), (LEFT, "AB"), (HOME, ""), (END, "C")]
    for key, shown in steps:
        tab.press(key)
        assert tab.evaluate(SHOWN) == shown
