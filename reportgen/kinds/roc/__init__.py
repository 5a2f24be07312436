"""A continuous marker: its ROC curve, and where to cut it."""

from reportgen.kinds.roc.spec import RocSpec

SPEC = RocSpec
