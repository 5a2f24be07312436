"""A prior as it is written: by its parameters, by a keyword, or as an opinion to be met."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self, cast

from pydantic import model_validator

from reportgen.problems import Invalid
from reportgen.reading.fields import InnerProbability, Label, OneOf, Pair, Real, sized
from reportgen.reading.keywords import SAME, Words
from reportgen.reading.spec import Abbreviable
from reportgen.stats.distributions import Distribution
from reportgen.stats.elicitation import Family, Unreachable, fit_interval, fit_normal, fit_quantiles
from reportgen.stats.intervals import Interval

PRIORS_KEY = Words(priors="prioris|priori|prior")
STANDARD_PRIORS = Words(uniform="uniforme|flat|plana", jeffreys="de Jeffreys|reference|referência")
METHODS = Words(exact="exato|exata", normal=SAME)


@dataclass(frozen=True)
class Opinion:
    """What was stated, and the probability that the fitted prior really gives the interval."""

    mean: float | None
    mode: float | None
    interval: Interval | None
    probability: float | None
    quantiles: list[tuple[float, float]]
    method: str
    achieved: float | None


class PriorSpec(Abbreviable):
    """A kind adds the key that takes its family's two parameters."""

    ALONE: ClassVar = "standard"
    FAMILY: ClassVar[Family]
    PARAMETERS: ClassVar[str]
    MEMBER: ClassVar[Any]
    STANDARD: ClassVar[dict[str, Distribution]]
    KEYS: ClassVar = Words(
        name="nome",
        standard="padrão",
        mean="média",
        mode="moda",
        interval="intervalo",
        probability="probabilidade",
        quantiles="quantis",
        method="método",
    )

    name: Label | None = None
    standard: Annotated[str, OneOf(STANDARD_PRIORS)] | None = None
    mean: Real | None = None
    mode: Real | None = None
    interval: Pair[Real] | None = None
    probability: InnerProbability | None = None
    quantiles: Annotated[dict[InnerProbability, Real], sized(2, 2)] | None = None
    method: Annotated[str, OneOf(METHODS)] = "exact"

    @cached_property
    def distribution(self) -> Distribution:
        if self.standard:
            return self.STANDARD[self.standard]
        if parameters := getattr(self, self.PARAMETERS):
            return cast(Distribution, self.MEMBER(*parameters))
        if self.quantiles:
            return fit_quantiles(self.FAMILY, self.quantiles)
        assert self.interval and self.probability
        interval = (self.interval[0], self.interval[1])
        if self.method == "normal":
            assert self.mean is not None
            return fit_normal(self.FAMILY, interval, self.probability, mean=self.mean)
        return fit_interval(self.FAMILY, interval, self.probability, mean=self.mean, mode=self.mode)

    def opinion(self) -> Opinion | None:
        if not self.interval and not self.quantiles:
            return None
        return Opinion(
            self.mean,
            self.mode,
            Interval(*self.interval) if self.interval else None,
            self.probability,
            sorted((self.quantiles or {}).items()),
            self.method,
            self.distribution.mass(*self.interval) if self.interval else None,
        )

    @model_validator(mode="after")
    def _states_one_prior(self) -> Self:
        given = self.model_fields_set - {"name", "method"}
        opinions = [{centre, "interval", "probability"} for centre in ("mean", "mode")]
        if given not in [{"standard"}, {self.PARAMETERS}, {"quantiles"}, *opinions]:
            raise Invalid(
                f"{', '.join(sorted(given)) or 'a name alone'} does not state one prior",
                f"give {self.PARAMETERS}; or two quantiles; or mean or mode with interval and probability",
            )
        if self.method == "normal" and self.mean is None:
            raise Invalid("method: normal needs mean, interval and probability", at=("method",))
        self._check_values()
        try:
            self.distribution  # noqa: B018 (fitted here, so that a failure names its line)
        except Unreachable as reason:
            raise Invalid(
                f"no {self.FAMILY.name} prior meets this opinion: {reason}", "change the opinion"
            ) from reason
        return self

    def _check_values(self) -> None:
        low, high = self.FAMILY.support
        stated = [("mean", self.mean), ("mode", self.mode)]
        stated += [("interval", end) for end in self.interval or ()]
        stated += [("quantiles", value) for value in (self.quantiles or {}).values()]
        for key, value in stated:
            on_edge = value in (low, high) and key in ("mean", "quantiles")
            if value is not None and (on_edge or not low <= value <= high):
                hint = f"was {value:g}% meant?" if high == 1 < value <= 100 else ""
                raise Invalid(
                    f"{key} has {value:g}, but it must lie between {low:g} and {high:g}",
                    hint,
                    (key,),
                )
        if self.interval and self.interval[0] >= self.interval[1]:
            raise Invalid("the interval's first end must be below its second", at=("interval",))
        if self.quantiles and len(self.quantiles) != 2:
            raise Invalid("the two quantiles need different probabilities", at=("quantiles",))
