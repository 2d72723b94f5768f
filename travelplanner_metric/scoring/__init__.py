"""Verdicts, violations, rates, intervals and the signature."""

from .breakdown import NO_LEVEL, in_level_order
from .dense import dense_reward
from .faults import Violation, all_failures, violations_of
from .functions import judge, score, violations
from .intervals import Z, bootstrap
from .other_tables import warn_of_other_tables
from .outcomes import FINAL, MICRO_RATES, Outcome, outcomes_of, tally
from .rates import RATES, plan_counts, total_counts
from .result import DIGEST_LENGTH, analysis_of, result_of
from .reward_bars import is_more_than_a_skeleton, makes_the_trip
from .run import Run, judge_all
from .signature import format_signature, signature_fields
from .verdict import (
    DELIVERY,
    Verdict,
    asked_of,
    bill_of,
    failures_of,
    judge_reading,
    judge_trip,
    read_trip,
    shape_faults,
)

__all__ = [
    "DELIVERY",
    "DIGEST_LENGTH",
    "FINAL",
    "MICRO_RATES",
    "NO_LEVEL",
    "RATES",
    "Outcome",
    "Run",
    "Verdict",
    "Violation",
    "Z",
    "all_failures",
    "analysis_of",
    "asked_of",
    "bill_of",
    "bootstrap",
    "dense_reward",
    "failures_of",
    "format_signature",
    "in_level_order",
    "is_more_than_a_skeleton",
    "judge",
    "judge_all",
    "judge_reading",
    "judge_trip",
    "makes_the_trip",
    "outcomes_of",
    "plan_counts",
    "read_trip",
    "result_of",
    "score",
    "shape_faults",
    "signature_fields",
    "tally",
    "total_counts",
    "violations",
    "violations_of",
    "warn_of_other_tables",
]
