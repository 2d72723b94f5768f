"""The rule sets: tables of named checks, in which `paper` and `strict` state only their differences."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..core import InputError, quoted
from ..data import Query
from .bill import Bill, official_bill
from .commonsense import COMMONSENSE_CHECKS
from .hard import HARD_CHECKS, HardCheck
from .paper import room_rule as paper_room_rule
from .paper import within_current_city as paper_within_current_city
from .strict import ADDED_CONDITIONS, StrictTrip, resolved_bill
from .strict import transportation as strict_transportation
from .trip import Check, Failure, Trip


@dataclass(frozen=True)
class RuleSet:
    name: str
    commonsense: Mapping[str, Check]
    hard: Mapping[str, HardCheck]
    trip_type: type[Trip] = Trip
    # The hard checks must hold for each of these. The last one gives the plan's cost.
    bills: tuple[Callable[[Any], Bill], ...] = (official_bill,)
    needs_dates: bool = False

    def require_labels(self, query: Query) -> None:
        if self.needs_dates and len(query.dates) < query.days:
            raise InputError(
                f"The {self.name} rules check flight dates, but a row has {len(query.dates)} dates for "
                f"{query.days} days. Give each row `dates`, one YYYY-MM-DD string a day."
            )


def _both(official: Check, added: Callable[[Any], Failure | None]) -> Check:
    return lambda trip: official(trip) or added(trip)


OFFICIAL = RuleSet("official", COMMONSENSE_CHECKS, HARD_CHECKS)

PAPER = replace(
    OFFICIAL,
    name="paper",
    commonsense={**COMMONSENSE_CHECKS, "within_current_city": paper_within_current_city},
    hard={**HARD_CHECKS, "room_rule": paper_room_rule},
)

STRICT = RuleSet(
    name="strict",
    commonsense={name: _both(check, ADDED_CONDITIONS[name]) for name, check in COMMONSENSE_CHECKS.items()},
    hard={**HARD_CHECKS, "transportation": strict_transportation},
    trip_type=StrictTrip,
    bills=(official_bill, resolved_bill),
    needs_dates=True,
)

RULE_SETS = {rules.name: rules for rules in (OFFICIAL, STRICT, PAPER)}


def rule_set(name: str) -> RuleSet:
    if not isinstance(name, str) or name not in RULE_SETS:
        raise InputError(f"Unknown rules {quoted(name)}. Choose one of: {', '.join(RULE_SETS)}.")
    return RULE_SETS[name]
