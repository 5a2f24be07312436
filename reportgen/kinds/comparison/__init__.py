"""Two proportions or two means, compared under the three paradigms."""

from reportgen.kinds.comparison.spec import ComparisonSpec

SPEC = ComparisonSpec
