from urllib.request import urlopen
from xml.etree.ElementTree import parse

import pytest

CHARTS = """async () => {
  document.querySelectorAll("details").forEach((it) => (it.open = true));
  const charts = [...document.querySelectorAll("img.chart")];
  await Promise.all(charts.map((it) => it.decode()));
  return charts.map((it) => [it.currentSrc, it.getBoundingClientRect().toJSON()]);
}"""


@pytest.mark.parametrize("width", [360, 721])
def test_every_chart_is_whole_with_no_label_under_11_px(open_tab, example, width):
    tab, labels = open_tab("about:blank", width), {}
    for handout in sorted(example.rglob("index.html")):
        if 'class="chart"' not in handout.read_text(encoding="utf-8"):
            continue
        tab.goto(handout.as_uri())
        for address, box in tab.evaluate(CHARTS):
            with urlopen(address) as source:  # a file, or under sliders a data: address
                svg = parse(source).getroot()
            scale = box["width"] / float(svg.get("viewBox").split()[2])
            sizes = [float(text.get("font-size")) for text in svg.iterfind(".//{*}text")]
            labels[handout, len(labels)] = scale * min(sizes)
            assert box["left"] >= 0 and box["right"] <= width, address
    assert labels
    assert {address: size for address, size in labels.items() if size < 11} == {}
