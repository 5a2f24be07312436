"""Any model with one continuous parameter: a named likelihood, or one's own formula."""

from reportgen.kinds.model.spec import ModelSpec

SPEC = ModelSpec
