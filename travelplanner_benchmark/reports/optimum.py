"""How much the passing plans cost over the cheapest plan that passes."""

from collections.abc import Mapping, Sequence
from statistics import fmean, median
from typing import Any

from tqdm import tqdm

from travelplanner_metric.core import InputError, listed, warn

from ..solver import Solution, solve
from .scored import Scored
from .wording import query_label

_HALF_A_CENT = 0.005


def add_optimum(runs: Sequence[Scored], *, within: str) -> None:
    """Gives each run its `solutions`, and `optimal` in its result. The runs are on the same queries.

    `within` is "reference" for each row's own information, or "database" for the tables that judged the plans.
    """
    solutions = _solutions(runs, within)
    for scored in runs:
        scored.solutions = solutions
        scored.result["optimal"] = {"within": within, **_excess(scored, solutions)}


def _solutions(runs: Sequence[Scored], within: str) -> dict[str, Solution]:
    scored = next((scored for scored in runs if scored.run), None)
    if scored is None or scored.run is None:
        raise InputError("--optimal needs the rows, which a saved result lacks. Give one of the runs as a submission.")
    database = scored.run.database if within == "database" else "reference"
    solutions, unsolved = {}, []
    for digest in tqdm(scored.positions, desc="Solving", unit=" queries", delay=1, leave=False):
        query = scored.attempts(digest)[0].query
        solutions[digest] = solve(query, database=database)
        if solutions[digest].plan is None:
            unsolved.append(query_label(query.sample_id, digest))
    if unsolved:
        warn(
            f"The solver finds no plan for {len(unsolved)} of the queries ({listed(unsolved)}), so their costs are "
            "left out of the comparison with the optimum. `travelplanner solve` says why."
        )
    return solutions


def _excess(scored: Scored, solutions: Mapping[str, Solution]) -> dict[str, Any]:
    passing = [
        (verdict.cost or 0, solutions[digest].cost)
        for digest in scored.positions
        for _, verdict, _ in scored.attempts(digest)
        if verdict.passed
    ]
    pairs = [(cost, least) for cost, least in passing if least]
    shares = [cost / least - 1 for cost, least in pairs]
    return {
        "plans": len(pairs),
        "left_out": len(passing) - len(pairs),
        "at_optimum": sum(abs(cost - least) < _HALF_A_CENT for cost, least in pairs),
        "below_optimum": sum(least - cost >= _HALF_A_CENT for cost, least in pairs),
        "median_excess": median(shares) if pairs else None,
        "mean_excess": fmean(shares) if pairs else None,
        "mean_cost": fmean(cost for cost, _ in pairs) if pairs else None,
        "mean_optimal_cost": fmean(least for _, least in pairs) if pairs else None,
    }
