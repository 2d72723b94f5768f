"""Applies a rule set to one plan."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..constraints import Bill, Failure, RuleSet, Trip
from ..data import Query, is_filled
from ..inputs import Reading
from ..sandbox import Database, Sandbox


@dataclass(slots=True)
class Verdict:
    """What the checks say of one plan.

    `commonsense` is None for an undelivered plan. `hard` and `cost` are None unless `within_sandbox` and
    `complete_information` pass, and a hard check that the query doesn't ask for is None. `unverified` means that
    a look-up could not be settled and counted as not found.
    """

    sample_id: int | None
    delivered: bool
    commonsense: dict[str, bool] | None
    hard: dict[str, bool | None] | None
    cost: float | None
    unverified: bool
    _failures: dict[str, Failure] = field(repr=False, compare=False)

    @property
    def reasons(self) -> dict[str, str]:
        """A sentence for each failed check, or under `delivery` for an undelivered plan."""
        return {check: str(failure) for check, failure in self._failures.items()}

    @property
    def passed(self) -> bool:
        """Whether the plan is a final pass."""
        return self.hard is not None and not self._failures

    def to_dict(self) -> dict[str, Any]:
        return {
            "sample_id": self.sample_id,
            "delivered": self.delivered,
            "commonsense": self.commonsense and dict(self.commonsense),
            "hard": self.hard and dict(self.hard),
            "cost": self.cost,
            "reasons": self.reasons,
            "unverified": self.unverified,
        }


def failures_of(verdict: Verdict) -> dict[str, Failure]:
    """The reasons with their day and field apart, for reports."""
    return verdict._failures


def judge_reading(reading: Reading, query: Query, rules: RuleSet, database: Database) -> Verdict:
    if not is_filled(reading.plan):
        failure = Failure(None, None, None, reading.why_empty.removesuffix("."))
        return Verdict(query.sample_id, False, None, None, None, False, {"delivery": failure})
    trip = read_trip(reading.plan, query, rules, Sandbox(query, database))
    if isinstance(trip, Failure):
        commonsense, failures = dict.fromkeys(rules.commonsense, False), dict.fromkeys(rules.commonsense, trip)
        return Verdict(query.sample_id, True, commonsense, None, None, False, failures)
    return judge_trip(trip, rules)


def judge_trip(trip: Trip, rules: RuleSet) -> Verdict:
    query, sandbox = trip.query, trip.sandbox
    commonsense = dict.fromkeys(rules.commonsense, True)
    failures: dict[str, Failure] = {}
    for name, check in rules.commonsense.items():
        if found := check(trip):
            commonsense[name], failures[name] = False, found
    if not (commonsense["within_sandbox"] and commonsense["complete_information"]):
        return Verdict(query.sample_id, True, commonsense, None, None, sandbox.unverified, failures)

    hard: dict[str, bool | None] = dict.fromkeys(rules.hard)
    for draw_up in rules.bills:
        bill = draw_up(trip)
        for name in query.hard_checks:
            if found := rules.hard[name](bill):
                failures[name] = found
            hard[name] = name not in failures
    return Verdict(query.sample_id, True, commonsense, hard, bill.total, sandbox.unverified, failures)


def read_trip(plan: object, query: Query, rules: RuleSet, sandbox: Sandbox) -> Trip | Failure:
    """The trip, or why no check can read it."""
    if not isinstance(plan, list):
        return Failure(None, "plan", None, "is not a list of days")
    days = plan[: query.days]  # later days are never read
    for number, day in enumerate(days, 1):
        if type(day) is not dict and not isinstance(day, Mapping):
            return Failure(number, "the day", day, "is not an object with current_city and the six other fields")
    return rules.trip_type(days, query, sandbox)


def bill_of(plan: object, verdict: Verdict, query: Query, rules: RuleSet, database: Database) -> Bill | None:
    """The items behind the verdict's cost, if it has one."""
    if verdict.cost is None:
        return None
    return rules.bills[-1](read_trip(plan, query, rules, Sandbox(query, database)))
