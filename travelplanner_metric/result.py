"""A run as the plain JSON that `score` and `compute` return."""

from typing import Any

from .rates import total_counts
from .run import Run
from .signature import format_signature


def result_of(run: Run, *, details: bool = False) -> dict[str, Any]:
    counts = total_counts(run.verdicts, run.queries)
    result: dict[str, Any] = {rate: passed / total for rate, (passed, total) in counts.items()}
    result["counts"] = counts
    result["unverified_plans"] = sum(verdict.unverified for verdict in run.verdicts)
    result["signature"] = format_signature(run.signature)
    if details:
        result["plans"] = [verdict.to_dict() for verdict in run.verdicts]
    return result
