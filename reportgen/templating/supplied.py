"""The names and macros that a kind's own _words.md supplies to the templates that it shares."""

from typing import NamedTuple


class Supplied(NamedTuple):
    required: tuple[str, ...] = ()
    # The shared templates ask whether these are defined, or call them only for some results.
    optional: tuple[str, ...] = ()


# Of every kind. A kind may leave the labels to a folder that it shares.
BY_ALL = ("topic", "headline_labels")
# By the folder under sections/ that a spec names in SHARED.
TO_FOLDER = {
    "conjugate": Supplied(
        required=(
            "T",
            "symbol",
            "jeffreys_name",
            "interval_names",
            "test_names",
            "prediction_axis",
            "prediction_height",
            "law",
            "sample",
            "model",
            "exam_data",
            "estimate_working",
            "interval_working",
            "interval_remarks",
            "test_working",
            "in_r",
            "likelihood_formula",
            "information_working",
            "family_remark",
            "derivation",
            "update_working",
            "mean_working",
            "weighted_formula",
            "prediction_remark",
        ),
        optional=("wald_working", "why_poor"),
    ),
    "study": Supplied(required=("exam_data",)),
    "screening": Supplied(optional=("prevalence_note",)),
}
