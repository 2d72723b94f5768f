"""Every query and plan as the JSON that the page's script lays out. Whatever a plan holds becomes bounded text."""

from collections.abc import Mapping, Sequence
from typing import Any

from travelplanner_metric.constraints import Failure, NotText
from travelplanner_metric.core import printable, quoted
from travelplanner_metric.data import PLAN_FIELDS, Query, is_filled
from travelplanner_metric.scoring import NO_LEVEL, Outcome, bill_of, failures_of

from .scored import Scored
from .wording import query_label

_LONGEST_CELL = 1000
_LONGEST_ANSWER = 4000


def query_data(runs: Sequence[Scored], strict: Sequence[Sequence[Outcome]]) -> list[dict[str, Any]]:
    """`strict` has each run's outcomes under the strict rules, or nothing."""
    with_rows = next((scored for scored in runs if scored.run), None)
    queries = []
    for digest in runs[0].positions:
        query, verdict, _ = (with_rows or runs[0]).attempts(digest)[0]
        plans = [
            {"run": number, **_plan(scored, position, stricter)}
            for number, (scored, stricter) in enumerate(zip(runs, strict, strict=True))
            for position in scored.positions[digest]
        ]
        queries.append(
            {
                "digest": digest,
                "label": query_label(verdict.sample_id, digest),
                "level": printable(query.level or NO_LEVEL),
                "days": query.days,
                **(_request(query) if with_rows else {}),
                "plans": plans,
            }
        )
    return queries


def _request(query: Query) -> dict[str, Any]:
    wishes = (
        f"{query.people_number} {'person' if query.people_number == 1 else 'people'}",
        query.house_rule and f"must allow {query.house_rule}",
        query.room_type,
        query.cuisine and ", ".join(query.cuisine),
        query.transportation,
    )
    return {
        "trip": _cell(f"{query.org} to {query.dest}"),
        "text": _prose(query.text or ""),
        "budget": query.budget,
        "wishes": [_cell(wish) for wish in wishes if wish],
    }


def _plan(scored: Scored, position: int, strict: Sequence[Outcome]) -> dict[str, Any]:
    query, verdict, _ = scored.outcomes[position]
    data: dict[str, Any] = {
        "passed": verdict.passed,
        "delivered": verdict.delivered,
        "judged": verdict.hard is not None,
        "unverified": verdict.unverified,
        "cost": verdict.cost,
        "failures": [_failure(check, failure) for check, failure in failures_of(verdict).items()],
    }
    if strict:
        reasons = strict[position].verdict.reasons
        data["strict"] = [
            {"check": check, "reason": printable(reasons[check])} for check in reasons if check not in verdict.reasons
        ]
    if (run := scored.run) is None:
        return data
    plan = run.plans[position]
    if isinstance(plan, list) and plan:
        data["days"] = [_day(day) for day in plan[: query.days]]
        data["unread"] = sum(map(is_filled, plan[query.days :]))
    elif verdict.delivered:
        data["answer"] = quoted(plan)
    elif scored.answers and isinstance(answer := scored.answers[position], str):
        data["answer"] = _prose(answer)
    if bill := bill_of(plan, verdict, query, run.rules, run.database):
        data["charges"] = [[charge.day, charge.field, _cell(charge.text), charge.amount] for charge in bill.charges]
    return data


def _failure(check: str, failure: Failure) -> dict[str, Any]:
    """`brief` goes under the cell, so it repeats the value only for an attraction, of which a cell has several."""
    value = failure.value if failure.field == "attraction" or isinstance(failure.value, NotText) else None
    reason, brief = printable(str(failure)), printable(str(failure._replace(day=None, value=value)))
    return {"check": check, "day": failure.day, "field": failure.field, "reason": reason, "brief": brief}


def _day(day: object) -> list[str | None] | str:
    """The seven fields, with null for a missing one, or what stands in place of a day."""
    if not isinstance(day, Mapping):
        return quoted(day)
    return [_cell(day[field]) if field in day else None for field in PLAN_FIELDS]


def _cell(value: object) -> str:
    return printable(_shortened(value, _LONGEST_CELL)) if isinstance(value, str) else quoted(value)


def _prose(text: str) -> str:
    return "\n".join(map(printable, _shortened(text, _LONGEST_ANSWER).splitlines()))


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}… ({len(text) - longest:,} more characters)"
