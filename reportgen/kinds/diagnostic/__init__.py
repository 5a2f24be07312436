"""A diagnostic test at a known prevalence."""

from reportgen.kinds.diagnostic.spec import DiagnosticSpec

SPEC = DiagnosticSpec
