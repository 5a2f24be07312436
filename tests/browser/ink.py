"""Measures formulas in a screenshot from any browser: letters in red, their marks in blue."""

from io import BytesIO

from PIL import Image, ImageChops

SIZE = 40
ACCENTED = [
    place.replace("@", f"\\{accent}{{{letter}}}")
    for accent in ("hat", "widehat", "tilde", "bar", "dot", "ddot", "check", "vec")
    for place, letter in [
        *(("@", letter) for letter in (r"\theta", r"\beta", r"\Sigma", r"\mathbf{b}", *"xpfX")),
        ("{}^{@}", r"\theta"),
        ("{}_{@}", r"\lambda"),
    ]
]
LAY_OUT = """() => {
  const formulas = [...document.querySelectorAll("math")];
  document.body.replaceChildren();
  document.body.style.background = "white";
  formulas.forEach((math, index) => {
    const cell = document.body.appendChild(document.createElement("div"));
    cell.style = `position: fixed; font-size: SIZEpx; color: blue; padding: 20px;
      left: ${(index % 10) * 120}px; top: ${Math.floor(index / 10) * 100}px`;
    cell.append(math);
    math.querySelectorAll("mi").forEach((letter) => (letter.style.color = "red"));
  });
  return document.fonts.ready.then(() => new Promise(requestAnimationFrame));
}""".replace("SIZE", str(SIZE))


def page_of(site, formulas):
    site.write("a.md", "---\ntitle: A\n---\n" + "\n\n".join(f"${tex}$" for tex in formulas))
    site.html("--only", "handout")
    return (site.out / "a/index.html").as_uri()


def inks(tab, count):
    """For each formula, masks of its letters and of its marks."""
    tab.evaluate(LAY_OUT)
    red, _, blue = Image.open(BytesIO(tab.screenshot())).convert("RGB").split()
    masks = [
        ImageChops.subtract(*pair).point(lambda level: 255 * (level > 70))
        for pair in ((red, blue), (blue, red))
    ]
    for index in range(count):
        left, top = index % 10 * 120, index // 10 * 100
        yield [mask.crop((left, top, left + 120, top + 100)) for mask in masks]


def misplaced_accents(tab):
    """TeX leaves about 0.1 em between a letter and its accent."""
    gaps = {
        tex: letter.getbbox()[1] - accent.getbbox()[3]
        for tex, (letter, accent) in zip(ACCENTED, inks(tab, len(ACCENTED)), strict=True)
    }
    return {tex: gap for tex, gap in gaps.items() if not 2 <= gap <= 0.3 * SIZE}
