"""The five hard constraints under the official rules. Each is called only if the query asks for it."""

from collections.abc import Callable

from ..data import MEALS, ROOM_TYPES
from .bill import Bill, Charge
from .trip import Failure

HardCheck = Callable[[Bill], Failure | None]

BANNED_WORDS = {"no flight": "Flight", "no self-driving": "Self-driving"}


def budget(bill: Bill) -> Failure | None:
    allowed = bill.trip.query.budget
    if bill.total <= allowed:
        return None
    detail = f"${bill.total:,} over days 1 to {len(bill.trip.days)}, against ${allowed:,}"
    return Failure(None, None, None, "the cost is over the budget", detail)


def room_rule(bill: Bill) -> Failure | None:
    ban = f"No {bill.trip.query.house_rule}"
    for stay in _stays(bill):
        if ban in stay.row.house_rules:
            return _fail(stay, "has a house rule that the query excludes", ban)
    return None


def room_type(bill: Bill) -> Failure | None:
    wanted = bill.trip.query.room_type
    for stay in _stays(bill):
        offered = stay.row.room_type
        if offered != ROOM_TYPES[wanted] if wanted in ROOM_TYPES else offered == "Shared room":
            return _fail(stay, "is the wrong type of room", f"{offered}, where the query says {wanted}")
    return None


def cuisine(bill: Bill) -> Failure | None:
    query = bill.trip.query
    served, day_at_home = [], None
    for meal in bill.charges:
        if meal.field in MEALS:
            if meal.row.city == query.org:  # a meal at home also discounts the rest of that day's
                day_at_home = meal.day
            if meal.day != day_at_home:
                served.append(meal.row.cuisines)
    lacking = [wanted for wanted in query.cuisine or () if not any(wanted in cuisines for cuisines in served)]
    if not lacking:
        return None
    detail = f"{', '.join(lacking)}, over days 1 to {len(bill.trip.days)}"
    return Failure(None, None, None, "no meal away from home serves a wanted cuisine", detail)


def transportation(bill: Bill) -> Failure | None:
    # Case-sensitive, so a lower-case "self-driving" gets through.
    return banned_mode(bill, str)


HARD_CHECKS: dict[str, HardCheck] = {
    check.__name__: check for check in (budget, room_rule, room_type, cuisine, transportation)
}


def banned_mode(bill: Bill, fold: Callable[[str], str]) -> Failure | None:
    ban = bill.trip.query.transportation or ""
    for day in bill.trip.days:
        if day.transport and fold(BANNED_WORDS[ban]) in fold(day.transport):
            return day.fail("transportation", "uses a mode that the query excludes", ban)
    return None


def _stays(bill: Bill) -> list[Charge]:
    return [charge for charge in bill.charges if charge.field == "accommodation"]


def _fail(charge: Charge, problem: str, detail: str) -> Failure:
    return Failure(charge.day, charge.field, charge.text, problem, detail)
