"""The question "which is the posterior?", and the wrong laws offered beside it."""

import math
import zlib
from dataclasses import replace
from itertools import product
from typing import Any

from reportgen.kinds.conjugate.results import Bayes
from reportgen.quantities import plus
from reportgen.questions.ready import Mistake, Ready
from reportgen.stats.distributions import Beta, Gamma, StudentT

# For each parameter, where each known slip leads.
Slips = dict[str, dict[str, float]]


def posterior(bayes: Bayes) -> Ready:
    """Each parameter is right in half of the choices, so that counting them tells nothing."""
    law: Any = bayes.posterior
    slips = {key: _usable(law, key, known) for key, known in _slips(bayes).items()}
    if all(slips.values()):
        slips = {key: _one_of(known, f"{law}{key}") for key, known in slips.items()}
    columns = [[("", getattr(law, key)), *known.items()] for key, known in slips.items()]
    laws, known = {}, []
    for chosen in product(*columns):
        offered = replace(law, **{key: it[1] for key, it in zip(slips, chosen, strict=True)})
        laws[repr(offered)] = offered
        known.append(Mistake("+".join(name for name, _ in chosen if name), repr(offered)))
    return Ready("posterior", repr(law), known[1:], wording="posterior", meanings=laws)


def _one_of(known: dict[str, float], salt: str) -> dict[str, float]:
    """It varies with the data, or the right value would always be the larger, or the smaller."""
    return dict([list(known.items())[zlib.crc32(salt.encode()) // 7 % len(known)]])


def _usable(law: Any, key: str, known: dict[str, float]) -> dict[str, float]:
    """The slips that give a proper law, and that rounding cannot take for the right one."""
    right = getattr(law, key)
    near = {"mean": law.sd, "sd": right, "scale": right}.get(key, 0) / 50
    return {
        name: value
        for name, value in known.items()
        if abs(value - right) > near and (value > 0 or key == "mean")
    }


def _beta_slips(right: float, start: float, trials: float) -> dict[str, float]:
    """Near and far ones on both sides, or the gap between two choices would tell the right one."""
    return {
        "exponent": plus(right, -1),
        "one_too_many": plus(right, 1),
        "prior_ignored": plus(right, -start),
        "trials_added": plus(start, trials),
    }


def _slips(bayes: Bayes) -> Slips:
    data: Any = bayes.data
    prior: Any = bayes.prior
    law = bayes.posterior
    if isinstance(law, Beta):
        return {
            "alpha": _beta_slips(law.alpha, prior.alpha, data.n),
            "beta": _beta_slips(law.beta, prior.beta, data.n),
        }
    if isinstance(law, Gamma):
        return {
            "shape": {"exponent": plus(law.shape, -1), "one_too_many": plus(law.shape, 1)},
            "rate": {
                "exposure_as_one": plus(prior.rate, 1),
                "events_added_too": plus(law.rate, data.events),
            },
        }
    spreads = {"size_forgotten": float(data.sd), "root_forgotten": data.sd / data.n}
    if isinstance(law, StudentT):
        return {"df": {"none_lost": data.n, "two_lost": data.n - 2}, "scale": spreads}
    if not prior.proper:
        return {"mean": {}, "sd": spreads | {"variance": law.variance}}
    swapped = bayes.data_weight * prior.mean + bayes.prior_weight * data.mean
    return {
        "mean": {"prior_ignored": float(data.mean), "weights_swapped": swapped},
        "sd": {
            "size_forgotten": 1 / math.hypot(1 / prior.sd, 1 / data.sd),
            "squares_forgotten": 1 / (1 / prior.sd + 1 / data.standard_error),
        },
    }
