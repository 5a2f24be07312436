"""HTML to PDF with WeasyPrint, which is given our fonts and pictures and can reach nothing else."""

import contextlib
import io
import logging
import os
import sys
import zlib
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from reportgen.drawing.pdf import Operators
from reportgen.pdf.overflow import check_pages
from reportgen.pdf.sheet import FORMULA_EM, Sheet
from reportgen.pdf.shortcuts import Shortcuts
from reportgen.problems import Invalid, Problem, Refused, collecting
from reportgen.resources import FONTS, font_file

PIXELS_PER_POINT = 4 / 3
# Stands for the site's assets folder in stylesheets. It is a name only: nothing is fetched.
ASSETS = "https://assets.invalid/"
INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "install MSYS2, then in its shell: pacman -S mingw-w64-x86_64-pango",
}.get(sys.platform, "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0")
PANGO_MISSING = Problem(
    "no PDF was made, because the Pango library is not installed",
    hint=f"{INSTALL_PANGO}; or build only the web pages with --format html",
)


@cache
def load_weasyprint() -> Any:
    """The module, or None where the libraries that it needs are not installed."""
    # Without HarfBuzz's subsetter, fontTools would stamp the time into each font.
    os.environ.setdefault("SOURCE_DATE_EPOCH", "946684800")  # 2000: zip files refuse 1970
    try:
        # It explains a missing library on stdout, which is for results.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        return None
    return weasyprint


@cache
def _deflated(outline: str) -> bytes:
    return zlib.compress(f"{outline} f".encode())


class Drawn:
    """A drawing in the guise of one of WeasyPrint's images. It bypasses the slow SVG reader."""

    def __init__(self, operators: Operators, scales_with_text: bool) -> None:
        self.operators, self.scales_with_text = operators, scales_with_text

    def get_intrinsic_size(self, resolution: float, font_size: float) -> tuple[float, float, float]:
        width, height = self.operators.width, self.operators.height
        scale = font_size / FORMULA_EM if self.scales_with_text else PIXELS_PER_POINT
        return width * scale, height * scale, width / height

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        import pydyf

        forms = stream._resources["XObject"]
        for name, outline in self.operators.forms.items():
            if name not in forms:
                form = {
                    "Subtype": "/Form",
                    "BBox": "[-30000 -30000 30000 30000]",
                    "Filter": "/FlateDecode",
                }
                forms[name] = pydyf.Stream([_deflated(outline)], form)
        stream.set_color(style["color"])
        stream.transform(
            a=width / self.operators.width, d=-height / self.operators.height, f=height
        )
        stream.stream.append(self.operators.content)


def _fetcher(files: dict[str, bytes]) -> Any:
    urls = load_weasyprint().urls

    class Fetcher(urls.URLFetcher):  # type: ignore[misc,name-defined]
        def __init__(self) -> None:
            self._fail_on_errors = False

        def fetch(self, url: str, headers: Any = None) -> Any:
            font = url.removeprefix(f"{ASSETS}fonts/")
            if font in FONTS:
                return urls.URLFetcherResponse(url, font_file(font).read_bytes())
            if url in files:
                return urls.URLFetcherResponse(url, files[url])
            if url.startswith("data:"):
                return urls.URLFetcher(allowed_protocols=["data"]).fetch(url)
            raise ValueError("a PDF uses only the course's own images")

    return Fetcher()


@cache
def _fonts() -> Any:
    return load_weasyprint().text.fonts.FontConfiguration()


@lru_cache(8)
def _stylesheet(css: str) -> Any:
    fetcher = _fetcher({})
    return load_weasyprint().CSS(
        string=css, base_url=ASSETS, font_config=_fonts(), url_fetcher=fetcher
    )


class _Complaints(logging.Handler):
    """WeasyPrint only logs a missing image or font; for us it is a failed document."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.ERROR or "cannot be loaded" in record.getMessage():
            self.messages.append(record.getMessage())


@contextlib.contextmanager
def _failing_on_complaints() -> Iterator[None]:
    logger, complaints = logging.getLogger("weasyprint"), _Complaints()
    logger.addHandler(complaints)
    try:
        yield
    finally:
        logger.removeHandler(complaints)
    if complaints.messages:
        _stylesheet.cache_clear()
        raise Invalid(f"the PDF could not be made: {complaints.messages[0]}")


def lay_out(sheet: Sheet) -> Any:
    """WeasyPrint's document, whose pages can be inspected before they are written."""
    weasyprint = load_weasyprint()
    drawn = {
        address: Drawn(picture, address.startswith("formula:"))
        for address, picture in sheet.pictures.items()
        if isinstance(picture, Operators)
    }
    files = {address: data for address, data in sheet.pictures.items() if isinstance(data, bytes)}
    source = weasyprint.HTML(string=sheet.html, url_fetcher=_fetcher(files))
    return source.render(_fonts(), stylesheets=[_stylesheet(sheet.css)], cache=drawn, pdf_tags=True)


@lru_cache(8)
def _shortcuts(css: str) -> Shortcuts:
    return Shortcuts(css)


def print_pdf(sheet: Sheet) -> bytes:
    if not load_weasyprint():
        raise Refused(PANGO_MISSING)
    with _failing_on_complaints(), _shortcuts(sheet.css).taken():
        document = lay_out(sheet)
        check_pages(document, sheet)
        pdf: bytes = document.write_pdf(pdf_tags=True)
    return pdf


def rehearse(sheet: Sheet) -> None:
    """Print a sheet only to load what printing needs. Any fault will show again in a real one."""
    with collecting([]):
        print_pdf(sheet)
