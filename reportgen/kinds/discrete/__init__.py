"""Bayes' theorem for any number of states: named ones, or a grid of values."""

from reportgen.kinds.discrete.spec import DiscreteSpec

SPEC = DiscreteSpec
