"""The six rates. Denominators come from the queries, never from which checks ran."""

from collections.abc import Sequence

from ..constraints import COMMONSENSE_CHECKS
from ..data import Query
from .verdict import Verdict

RATES = (
    "delivery_rate",
    "commonsense_micro_pass_rate",
    "commonsense_macro_pass_rate",
    "hard_micro_pass_rate",
    "hard_macro_pass_rate",
    "final_pass_rate",
)


def plan_counts(verdict: Verdict, query: Query) -> tuple[tuple[int, int], ...]:
    """One plan's (passed, out of) for each of `RATES`."""
    commonsense = sum(verdict.commonsense.values()) if verdict.commonsense else 0
    hard = list(verdict.hard.values()).count(True) if verdict.hard else 0
    asked = len(query.hard_checks)
    return (
        (int(verdict.delivered), 1),
        (commonsense, len(COMMONSENSE_CHECKS)),
        (int(commonsense == len(COMMONSENSE_CHECKS)), 1),
        (hard, asked),
        (int(hard == asked), 1),
        (int(verdict.passed), 1),
    )


def total_counts(verdicts: Sequence[Verdict], queries: Sequence[Query]) -> dict[str, list[int]]:
    totals = {rate: [0, 0] for rate in RATES}
    for verdict, query in zip(verdicts, queries, strict=True):
        for total, (passed, out_of) in zip(totals.values(), plan_counts(verdict, query), strict=True):
            total[0] += passed
            total[1] += out_of
    return totals
