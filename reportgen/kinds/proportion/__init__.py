"""A proportion: y successes in n cases, under the three paradigms."""

from reportgen.kinds.proportion.spec import ProportionSpec

SPEC = ProportionSpec
