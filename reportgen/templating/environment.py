"""The two Jinja environments: one writes Markdown from results, one writes HTML from blocks."""

import datetime
import traceback
from collections.abc import Callable, Iterator, Mapping, Sized
from contextlib import contextmanager
from functools import partial
from pathlib import PurePath
from typing import Any

from jinja2 import (
    BaseLoader,
    Environment,
    StrictUndefined,
    TemplateError,
    TemplateNotFound,
    TemplateSyntaxError,
    Undefined,
    pass_context,
)
from jinja2.loaders import split_template_path
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup
from pydantic import BaseModel

from reportgen.drawing import palette
from reportgen.formats import Numbers
from reportgen.markup import shield
from reportgen.problems import Invalid, Place, suggestion
from reportgen.quantities import compare
from reportgen.reading.files import Text
from reportgen.resources import TEMPLATES
from reportgen.templating.catalogue import translated
from reportgen.templating.syntax import MarkdownSyntax
from reportgen.templating.worked import worked

LONGEST_UNBROKEN = 16
ORIGINAL = "reportgen/"
_MODEL_MACHINERY = frozenset(dir(BaseModel))
_verdicts: dict[tuple[type, str], bool] = {}


class Loader(BaseLoader):
    """The course's template where it has one, else ours. "reportgen/NAME" is always ours."""

    def __init__(self, overrides: Mapping[str, Text], language: str) -> None:
        self.overrides, self.language = overrides, language

    def get_source(
        self, environment: Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        if template in self.overrides:
            name, source = self.overrides[template].name, self.overrides[template].content
        else:
            path = TEMPLATES.joinpath(*split_template_path(template.removeprefix(ORIGINAL)))
            if not path.is_file():
                raise TemplateNotFound(template)
            name, source = ORIGINAL + template.removeprefix(ORIGINAL), path.read_text("utf-8")
        return translated(shield.without_marks(source), self.language), name, lambda: True


class Unknown(StrictUndefined):
    """An unknown name, which fails with the nearest known one."""

    @property
    def _undefined_message(self) -> str:
        owner, name = self._undefined_obj, self._undefined_name
        if self._undefined_hint or not isinstance(name, str):
            return super()._undefined_message
        known = (
            owner
            if isinstance(owner, Mapping)
            else dir(owner)
            if type(owner).__module__.startswith("reportgen")
            else []
        )
        names = [str(key) for key in known if not str(key).startswith("_")]
        return f"there is no value named {name}\n{suggestion(name, names) if names else ''}"


class Sandbox(SandboxedEnvironment):
    intercepted_binops = frozenset(["*", "**"])

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        key = (type(obj), attr)
        if key not in _verdicts or isinstance(obj, type):
            # Paths, arrays and pydantic's own methods can all read or write files.
            handles_files = isinstance(obj, PurePath) or hasattr(type(obj), "tofile")
            handles_files |= isinstance(obj, BaseModel) and attr in _MODEL_MACHINERY
            _verdicts[key] = not handles_files and super().is_safe_attribute(obj, attr, value)
        return _verdicts[key]

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        if operator == "**":
            return float(left) ** right
        for repeated, times in ((left, right), (right, left)):
            if isinstance(repeated, Sized) and len(repeated) * times > 10**6:
                raise OverflowError("the repeated text or list is too long")
        return left * right


def html_environment(overrides: Mapping[str, Text], numbers: Numbers, **options: Any) -> Sandbox:
    environment = Sandbox(
        loader=Loader(overrides, numbers.language),
        autoescape=True,
        undefined=Unknown,
        auto_reload=False,
        keep_trailing_newline=True,
        **({"trim_blocks": True, "lstrip_blocks": True} | options),
    )
    formats = (numbers.number, numbers.percent, numbers.fixed, numbers.odds, numbers.odds_to_one)
    environment.filters |= {show.__name__: _for_numbers(show) for show in formats}
    environment.filters["date"] = partial(_date, language=numbers.language)
    environment.globals |= {"language": numbers.language, "palette": palette}
    return environment


def _date(iso: str, language: str) -> str:
    from babel.dates import format_date

    return (
        format_date(datetime.date.fromisoformat(iso), "long", language.replace("-", "_"))
        if iso
        else ""
    )


def _for_numbers(show: Callable[..., str]) -> Callable[..., str]:
    def checked(value: Any, *digits: Any) -> str:
        if isinstance(value, Undefined):
            value._fail_with_undefined_error()
        if not (value is None or isinstance(value, int | float)):
            inside = getattr(value, "__dataclass_fields__", ())
            raise Invalid(
                f"{show.__name__} takes a number, and this value is not one",
                f"it holds: {', '.join(inside)}" if inside else "",
            )
        return show(value, *digits)

    return checked


def literal(value: float | None) -> str:
    """A number as a program writes it, for code blocks."""
    return "NA" if value is None else f"{value:.15g}"


def _ends(interval: Any) -> tuple[Any, Any]:
    lower, upper = (
        interval if isinstance(interval, list | tuple) else (interval.lower, interval.upper)
    )
    return lower, upper


def markdown_environment(overrides: Mapping[str, Text], numbers: Numbers) -> Sandbox:
    @pass_context  # which also keeps Jinja from escaping constants as HTML first
    def finalize(_: object, value: Any) -> Markup:
        return value if isinstance(value, Markup) else Markup(shield.shielded(as_text(value)))

    def as_text(value: Any) -> str:
        if isinstance(value, str | Undefined):
            return value if isinstance(value, str) else str(value)
        if value is None or (isinstance(value, int | float) and not isinstance(value, bool)):
            return numbers.number(value)
        if isinstance(value, list | tuple):
            return numbers.listed(map(as_text, value))
        if (
            hasattr(value, "__dataclass_fields__")
            or isinstance(value, Mapping | BaseModel)
            or callable(value)
        ):
            names = value if isinstance(value, Mapping) else getattr(value, "__dict__", ())
            raise Invalid(
                "this is not a single value",
                f"it holds: {', '.join(map(str, names))}" if names else "",
            )
        return str(value)

    def interval(ends: Any, percent: bool = False, beside: float | None = None) -> Markup:
        """[lower; upper], with digits enough to tell the ends apart, and from `beside`."""
        pair = _ends(ends)
        if None in pair:
            return Markup(shield.shielded(numbers.number(None)))
        texts = numbers.ends(*pair, beside, percent)
        return Markup(f"{shield.hidden('[')}{joined(*texts)}{shield.hidden(']')}")

    def joined(*values: Any) -> Markup:
        """The numbers of a pair, kept on one line unless a table could not hold it."""
        texts = list(map(as_text, values))
        separator = numbers.separator_for(texts)
        if sum(map(len, texts)) <= LONGEST_UNBROKEN:
            separator = separator.replace(" ", "\u00a0")
        return Markup(separator.join(map(shield.shielded, texts)))

    environment = html_environment(
        overrides,
        numbers,
        extensions=[MarkdownSyntax],
        finalize=finalize,
        trim_blocks=False,
        lstrip_blocks=False,
    )
    environment.filters |= {
        "interval": interval,
        "literal": _for_numbers(literal),
        "plain": lambda text: shield.revealed(str(text)),
    }
    environment.globals |= {
        "apart": numbers.apart,
        "digits_apart": numbers.digits_apart,
        "digits_across": lambda ends, *others: numbers.digits_across(*_ends(ends), *others),
        "compare": compare,
        "each": lambda macro, items: [macro(item) for item in items],
        "joined": joined,
        "sep": Markup(numbers.separator_for(()).replace(" ", "\u00a0")),
        "worked": partial(worked, numbers),
    }
    return environment


@contextmanager
def template_faults(sources: Mapping[str, Text]) -> Iterator[None]:
    """Turn any failure inside a user's template or lecture into a fault at its line.

    `sources` holds the users' texts under the file names that Jinja was given.
    """
    try:
        yield
    except Exception as error:
        frames = [
            (frame.filename, frame.lineno or 0)
            for frame in traceback.extract_tb(error.__traceback__)
        ]
        if isinstance(error, TemplateSyntaxError):
            frames.append((error.filename or "", error.lineno))
        places: list[Place] = [
            sources[name].place(line) for name, line in frames if name in sources
        ]
        if not places or (isinstance(error, Invalid) and error.place):
            raise
        if isinstance(error, Invalid):
            raise Invalid(error.message, error.hint, place=places[-1]) from error
        message, _, hint = str(getattr(error, "message", None) or error).partition("\n")
        if isinstance(error, TemplateNotFound):
            message = f"there is no template {error.name}"
        elif isinstance(error, RecursionError):
            message, hint = "this template uses itself", f"to build on ours, name {ORIGINAL}..."
        elif not isinstance(error, TemplateError):
            message = f"this cannot be worked out: {message}"
        raise Invalid(message, hint, place=places[-1]) from error
