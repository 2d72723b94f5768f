"""Verdicts, violations, rates, intervals and the signature."""

from .breakdown import NO_LEVEL, in_level_order
from .functions import judge, score
from .intervals import Z, bootstrap
from .outcomes import FINAL, MICRO_RATES, Outcome, outcomes_of, tally
from .rates import RATES, plan_counts, total_counts
from .result import DIGEST_LENGTH, analysis_of, result_of
from .run import Run, judge_all
from .signature import format_signature, signature_fields
from .verdict import Verdict, bill_of, failures_of, judge_reading, judge_trip, read_trip

__all__ = [
    "DIGEST_LENGTH",
    "FINAL",
    "MICRO_RATES",
    "NO_LEVEL",
    "RATES",
    "Outcome",
    "Run",
    "Verdict",
    "Z",
    "analysis_of",
    "bill_of",
    "bootstrap",
    "failures_of",
    "format_signature",
    "in_level_order",
    "judge",
    "judge_all",
    "judge_reading",
    "judge_trip",
    "outcomes_of",
    "plan_counts",
    "read_trip",
    "result_of",
    "score",
    "signature_fields",
    "tally",
    "total_counts",
]
