"""The keys that every kind with one continuous parameter takes."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import model_validator

from reportgen.kinds.conjugate import results
from reportgen.kinds.conjugate.approximations import (
    APPROXIMATION_PARTS,
    METHODS,
    Approximations,
    ApproximationsSpec,
)
from reportgen.kinds.conjugate.priors import PRIORS_KEY, STANDARD_PRIORS, PriorSpec
from reportgen.kinds.scenario import ScenarioSpec
from reportgen.problems import Invalid, suggestion
from reportgen.reading.fields import Many, OneOf, Size, sized
from reportgen.reading.keywords import SAME, Words
from reportgen.reading.spec import Spec, read_spec
from reportgen.stats.approximations.target import Target
from reportgen.stats.model import Model

MAX_PRIORS = 24
ALTERNATIVES = Words({"two-sided": "bilateral|diferente", "less": "menor", "greater": "maior"})
ROMAN = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
LIKELIHOOD_SECTIONS = {"likelihood": None, "deviance": None, "curvature": None, "calibration": None}
BAYESIAN_SECTIONS = {
    "priors": None,
    "update": None,
    "posterior": None,
    "credible": None,
    "hypothesis": "theta0",
    "prediction": "predict",
    "prior_effect": "prior_effect",
    "sample_effect": "sample_effect",
    "comparison": None,
    **dict.fromkeys(("grid", "laplace", "rejection", "resampling", "metropolis"), "approximations"),
}
SECTIONS = {
    "problem": None,
    "intervals": None,
    "tests": "theta0",
    **LIKELIHOOD_SECTIONS,
    **BAYESIAN_SECTIONS,
}
FewOf = sized(1, MAX_PRIORS)


class SampleEffectSpec(Spec):
    """`prior` is the name of one of the priors (the first by default), or a prior of its own."""

    KEYS: ClassVar = Words(prior="priori", samples="amostras")

    # Read once the scenario's family and the names of its priors are known.
    prior: Any = None
    samples: Annotated[Many[Size], FewOf]

    def models(self, data: Any) -> list[Model]:
        return [data.resized(size) for size in self.samples]


class ConjugateSpec(ScenarioSpec):
    SHARED: ClassVar = ("conjugate",)
    PRIOR: ClassVar[type[PriorSpec]]
    USUAL_PRIOR: ClassVar[str]
    KEYS: ClassVar = PRIORS_KEY | Words(
        theta0="θ0|θ₀|teta0",
        prior_effect="efeito da priori",
        predict="prever|predizer",
        alternative="alternativa",
        sample_effect="efeito da amostra",
        approximations="aproximações",
    )
    PARTS: ClassVar = APPROXIMATION_PARTS | Words(
        intervals="intervalos",
        tests="testes",
        deviance=SAME,
        curvature="curvatura",
        calibration="calibração",
        update="atualização",
        weights="pesos",
        credible="credibilidade",
        hypothesis="hipótese",
        prediction="predição|previsão",
        comparison="comparação",
        estimate="estimativa",
        p_value="valor-p",
        credible_lower="credibilidade inferior",
        credible_upper="credibilidade superior",
        posterior_mode="moda a posteriori",
        predictive="preditiva",
        bayes_factor="fator de Bayes",
    )

    # Each kind narrows the types of these to those of its own family.
    theta0: Any = None
    priors: Any = None
    prior_effect: Any = None
    predict: Any = None
    alternative: Annotated[str, OneOf(ALTERNATIVES)] = "two-sided"
    sample_effect: SampleEffectSpec | None = None
    approximations: ApproximationsSpec | None = None

    def model(self) -> Model:
        raise NotImplementedError

    def lacks(self, section: str) -> str | None:
        if section == "prior_effect" and len(self.priors or ()) > 1:
            return None
        if section in METHODS and not getattr(self.approximations, section, None):
            return f"approximations: [{section}]"
        return super().lacks(section)

    def _named(self, priors: list[PriorSpec] | None) -> dict[str, PriorSpec]:
        named: dict[str, PriorSpec] = {}
        for position, prior in enumerate(priors or [self.PRIOR(standard=self.USUAL_PRIOR)], 1):
            name = prior.name or prior.standard or "X" * (position // 10) + ROMAN[position % 10]
            if name in named:
                key = "priors" if priors is self.priors else "prior_effect"
                raise Invalid(
                    f"two priors are named {name}", "give each its own name", (key, position - 1)
                )
            named[name] = prior
        return named

    def effect_prior(self) -> tuple[str, PriorSpec]:
        priors = self._named(self.priors)
        stated = self.sample_effect.prior if self.sample_effect else None
        if stated is None:
            return next(iter(priors.items()))
        if not isinstance(stated, str) or (stated not in priors and STANDARD_PRIORS.find(stated)):
            return next(iter(self._named([read_spec(self.PRIOR, stated)]).items()))
        if stated not in priors:
            raise Invalid(
                f"there is no prior named {stated}",
                suggestion(stated, priors),
                ("sample_effect", "prior"),
            )
        return str(stated), priors[stated]

    def _analyses(self) -> dict[str, list[tuple[Model, str, PriorSpec]]]:
        data = self.model()
        samples = self.sample_effect.models(data) if self.sample_effect else []
        prior_of_samples = self.effect_prior()
        return {
            "priors": [(data, *prior) for prior in self._named(self.priors).items()],
            "prior_effect": [
                (data, *prior) for prior in self._named(self.prior_effect or self.priors).items()
            ],
            "sample_effect": [(sample, *prior_of_samples) for sample in samples],
        }

    @model_validator(mode="after")
    def _data_and_priors_agree(self) -> Self:
        for key, analyses in self._analyses().items():
            for position, (data, name, prior) in enumerate(analyses):
                if not data.update(prior.distribution).proper:
                    raise Invalid(
                        f"with these data the improper prior {name} leaves the posterior improper too",
                        "use a proper prior, or jeffreys",
                        (key, position),
                    )
        return self

    def _target(self, wanted: ApproximationsSpec) -> tuple[str, Target]:
        analyses = {one[1]: one for one in self._analyses()["priors"]}
        question = results.Question(self.level, None, None)
        bayes = results.from_prior(*analyses[wanted.prior_among(list(analyses))], question)
        return bayes.name, Target(bayes.prior, bayes.data, bayes.posterior)

    @model_validator(mode="after")
    def _approximations_can_run(self) -> Self:
        if self.approximations:
            self.approximations.check(self._target(self.approximations)[1])
        return self

    def _approximated(self) -> Approximations | None:
        wanted = self.approximations
        return wanted.compute(*self._target(wanted), self.level, self.seed) if wanted else None

    def shared_results(self) -> dict[str, Any]:
        """The fields of `results.Inference` that do not depend on the family."""
        analyses = self._analyses()
        question = results.Question(self.level, self.theta0, self.predict)
        brief = results.Question(self.level, self.theta0, None)
        return {
            "data": self.model(),
            "level": self.level,
            "approximations": self._approximated(),
            "theta0": self.theta0,
            "alternative": self.alternative,
            "likelihood": results.from_likelihood(self.model(), question),
            "bayes": [
                results.from_prior(*analysis, question) for analysis in analyses.pop("priors")
            ],
            **{
                key: [results.from_prior(*one, brief) for one in many]
                for key, many in analyses.items()
            },
        }
