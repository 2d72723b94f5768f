"""Results and comparisons as text for a terminal."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from travelplanner_metric.core import printable
from travelplanner_metric.scoring import Outcome

from . import tables
from .scored import Scored
from .wording import FAILURE_TITLES, SAMPLE_NOTICE, conclusion, hard_checks_missed, query_label, run_tag

_WIDTH = 80
_LISTED_QUERIES = 20
_WIDEST_NAME = 18  # as wide as a rate with its interval


def format_result(scored: Scored, *, details: bool = False) -> str:
    result = scored.result
    return paragraphs(
        [SAMPLE_NOTICE] * scored.is_sample,
        table_lines(tables.rates_table(result)),
        [f"Unverified plans: {result['unverified_plans']}. The final pass rate is a lower bound."]
        * bool(result["unverified_plans"]),
        table_lines(tables.attempts_table(result)),
        table_lines(tables.constraints_table(result)),
        _wrapped(hard_checks_missed(result)),
        table_lines(tables.reasons_table(result)),
        episode_lines(result),
        failure_lines(scored) if details else [],
        [result["signature"]],
    )


def format_comparison(compared: dict[str, Any], *, sample: bool, details: bool = False) -> str:
    blocks = [[SAMPLE_NOTICE] * sample]
    names = [run["name"] for run in compared["runs"]]
    if max(map(len, names)) > _WIDEST_NAME:
        compared = _lettered(compared)
        blocks.append([f"{run['name']} = {name}" for run, name in zip(compared["runs"], names, strict=True)])
    blocks += [table_lines(tables.runs_table(compared)), table_lines(tables.run_constraints_table(compared))]
    blocks += [[f"{run['name']}:", *episode_lines(run)] for run in compared["runs"] if "episodes" in run]
    adjusted = len(names) > 2
    for comparison in compared["comparisons"]:
        blocks += [
            table_lines(tables.differences_table(comparison, adjusted)),
            _wrapped(conclusion(comparison, adjusted)),
            [*_query_lines("Won", comparison["won"], details), *_query_lines("Lost", comparison["lost"], details)],
            table_lines(tables.causes_table(comparison)),
        ]
    return paragraphs(*blocks, [f"{run['name']}: {run['signature']}" for run in compared["runs"]])


def _lettered(compared: dict[str, Any]) -> dict[str, Any]:
    return {
        "runs": [{**run, "name": run_tag(number)} for number, run in enumerate(compared["runs"])],
        "comparisons": [
            {**comparison, "run": run_tag(number), "baseline": run_tag(0)}
            for number, comparison in enumerate(compared["comparisons"], 1)
        ],
    }


def episode_lines(result: dict[str, Any]) -> list[str]:
    if "episodes" not in result:
        return []
    from ..agents.analysis import format_episodes

    return format_episodes(result["episodes"]).splitlines()


def paragraphs(*blocks: Iterable[str]) -> str:
    """Every line passes through here, so no escape code or line break in a name or a reason gets out."""
    return "\n".join(filter(None, ("".join(f"{printable(line)}\n" for line in block) for block in blocks)))


def table_lines(table: tables.Table) -> list[str]:
    if not table.rows:
        return []
    rows = [list(map(printable, row)) for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.ljust(width) if side == "l" else cell.rjust(width)
            for cell, width, side in zip(row, widths, table.align, strict=True)
        ).rstrip()
        for row in rows
    ]
    return [table.title, *lines] if table.title else lines


def failure_lines(scored: Scored) -> list[str]:
    lines = []
    for digest in scored.positions:
        attempts = scored.attempts(digest)
        for number, outcome in enumerate(attempts, 1):
            label = f"Query {query_label(outcome.verdict.sample_id, digest)}"
            lines += _reason_lines(f"{label}, attempt {number}" if len(attempts) > 1 else label, outcome)
    return lines


def _reason_lines(label: str, outcome: Outcome) -> list[str]:
    label += " (unverified)" * outcome.verdict.unverified
    return [f"{label}, {FAILURE_TITLES[check]}: {reason}" for check, reason in outcome.verdict.reasons.items()]


def _query_lines(verb: str, queries: Sequence[dict[str, Any]], details: bool) -> list[str]:
    labels = [query_label(query["sample_id"], query["digest"]) for query in queries]
    heading = f"{verb} {len(labels)} {'query' if len(labels) == 1 else 'queries'}"
    if not labels:
        return [heading]
    if details:
        causes = [", ".join(FAILURE_TITLES[name] for name in query["constraints"]) for query in queries]
        return [f"{heading}:", *(f"  {label}: {cause}" for label, cause in zip(labels, causes, strict=True))]
    rest = len(labels) - _LISTED_QUERIES
    more = f" and {rest} more (--details lists all)" if rest > 0 else ""
    return _wrapped(f"{heading}: {', '.join(labels[:_LISTED_QUERIES])}{more}")


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(printable(text), _WIDTH, break_long_words=False, break_on_hyphens=False)
