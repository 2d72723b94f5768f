"""What the strict rules add. Each function is asked only after the official check of its name has passed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any

from ..data import (
    ACCOMMODATIONS,
    ATTRACTIONS,
    FLIGHT,
    PLACE_KINDS,
    PLAN_FIELDS,
    RESTAURANTS,
    Flight,
    Query,
    billed_mode,
    flight_number,
    is_filled,
    split_place,
    squeezed,
)
from ..sandbox import Sandbox
from .bill import Bill, draw_up
from .commonsense import conflict_of_modes, missing_entry, too_short_a_stay, too_sparse
from .hard import banned_mode
from .trip import Day, Failure, Trip

_WORD = re.compile(r"\w{3,}")


class StrictTrip(Trip):
    """A trip whose last attraction needs no semicolon, and whose places resolve to one row each."""

    __slots__ = ("resolved",)

    def __init__(self, days: Sequence[Mapping[str, Any]], query: Query, sandbox: Sandbox) -> None:
        super().__init__(days, query, sandbox)
        self.resolved = {kind: sandbox.resolved(kind) for kind in PLACE_KINDS}
        for day in self.days:
            attraction = day.values.get("attraction")
            if isinstance(attraction, str) and is_filled(attraction):
                last = attraction.rpartition(";")[2].rstrip().removesuffix(".")
                if last.strip():
                    day.attractions.append(last)


def reasonable_city_route(trip: StrictTrip) -> Failure | None:
    query, first = trip.query, trip.days[0]
    if first.cities[0] != query.org:
        return first.fail("current_city", "doesn't start at the origin", query.org)
    if len(first.cities) == 1:
        return first.fail("current_city", "spends the first day at home")
    for before, day in pairwise(trip.days):
        if day.cities[0] != before.cities[-1]:
            return day.fail("current_city", "doesn't start where the day before ended")
    for day in trip.days:
        if len(day.cities) == 2 and day.cities[0] == day.cities[1]:
            return day.fail("current_city", "travels from a city to itself")
    if query.days <= 3 and not any(query.dest in day.cities for day in trip.days):
        return first.fail("current_city", "starts a trip that never visits the destination", query.dest)
    return None


def diverse_restaurants(trip: StrictTrip) -> Failure | None:
    meals = [(day.number, field, meal) for day in trip.days for field, meal in day.meals]
    return _repeated_row(meals, trip.resolved[RESTAURANTS], "repeats an earlier meal")


def diverse_attractions(trip: StrictTrip) -> Failure | None:
    attractions = [(day.number, "attraction", text) for day in trip.days for text in day.attractions]
    return _repeated_row(attractions, trip.resolved[ATTRACTIONS], "repeats an earlier attraction")


def minimum_nights_stay(trip: StrictTrip) -> Failure | None:
    def booked(day: Day) -> Any | None:
        return trip.resolved[ACCOMMODATIONS][day.accommodation] if day.accommodation else None

    for row, nights in groupby(trip.days, key=booked):
        stay = list(nights)
        if row and len(stay) < row.minimum_nights:
            return too_short_a_stay(stay, row.minimum_nights)
    return None


def non_conflicting_transportation(trip: StrictTrip) -> Failure | None:
    # "Taxi, self-driving" is a taxi to the official check, but is paid for as self-driving.
    return conflict_of_modes(trip, billed_mode)


def within_current_city(trip: StrictTrip) -> Failure | None:
    for day in trip.days:
        if day.transport and len(day.cities) == 2 and day.transport_leg() != day.cities:
            return day.fail("transportation", "doesn't run from the day's first city to its second")
        for kind, field, text in _places(day):
            if split_place(text)[1] not in (day.cities[-1:] if kind == ACCOMMODATIONS else day.cities):
                return Failure(day.number, field, text, "is not in the day's city")
    return None


def within_sandbox(trip: StrictTrip) -> Failure | None:
    for day in trip.days:
        mode = billed_mode(day.transport or "")
        if len(day.cities) == 2 and mode is None:
            return day.fail("transportation", "is not a numbered flight, self-driving or a taxi")
        if mode == FLIGHT and not _flights_that_day(trip, day):
            return day.fail("transportation", "doesn't leave on that day", trip.query.dates[day.number - 1])
        for kind, field, text in _places(day):
            row = trip.resolved[kind][text]
            if row is None:
                return Failure(day.number, field, text, "doesn't single out one place in the sandbox")
            if problem := _misnamed(text, row.name):
                return Failure(day.number, field, text, problem)
    return None


def complete_information(trip: StrictTrip) -> Failure | None:
    if failure := missing_entry(trip, _is_empty):
        return failure
    for day in trip.days:
        if len(day.cities) == 1 and not any(trip.resolved[ATTRACTIONS][text] for text in day.attractions):
            return day.fail("attraction", "names no known attraction on a day without travel")
    counted = (
        value
        for day in trip.days
        for value in (day.values.get("day") or day.values.get("days"), *map(day.values.get, PLAN_FIELDS))
    )
    return too_sparse(trip, (value for value in counted if not _is_empty(value)))


def transportation(bill: Bill) -> Failure | None:
    return banned_mode(bill, str.lower)


ADDED_CONDITIONS = {
    check.__name__: check
    for check in (
        reasonable_city_route,
        diverse_restaurants,
        diverse_attractions,
        minimum_nights_stay,
        non_conflicting_transportation,
        within_current_city,
        within_sandbox,
        complete_information,
    )
}


def resolved_bill(trip: StrictTrip) -> Bill:
    return draw_up(
        trip, lambda kind, text: trip.resolved[kind][text], lambda trip, day: _flights_that_day(trip, day)[0]
    )


def _is_empty(value: object) -> bool:
    return not is_filled(value.strip() if isinstance(value, str) else value)


def _places(day: Day) -> Iterator[tuple[str, str, str]]:
    """The table, field and text of each place."""
    for field, meal in day.meals:
        yield RESTAURANTS, field, meal
    for attraction in day.attractions:
        yield ATTRACTIONS, "attraction", attraction
    if day.accommodation:
        yield ACCOMMODATIONS, "accommodation", day.accommodation


def _repeated_row(places: list[tuple[int, str, str]], rows: Mapping[str, Any], problem: str) -> Failure | None:
    seen = set()
    for number, field, text in places:
        if row := rows[text]:
            if row in seen:
                return Failure(number, field, text, problem, "under another spelling")
            seen.add(row)
    return None


def _flights_that_day(trip: Trip, day: Day) -> list[Flight]:
    wanted = day.transport_leg(), trip.query.dates[day.number - 1]
    flights = trip.sandbox.flights(flight_number(day.transport or "") or "")
    return [flight for flight in flights if ((flight.origin, flight.destination), flight.date) == wanted]


def _misnamed(text: str, row_name: str) -> str | None:
    """Catches text that resolves to a row but wouldn't lead a traveller there."""
    written = text.rpartition(",")[0]
    if written == row_name:
        return None
    written, name = squeezed(written), squeezed(row_name)
    if written not in name:
        return "hides another name before a line break"
    if 2 * len(written) < len(name) and set(_WORD.findall(written)).isdisjoint(_WORD.findall(name)):
        return "gives too little of the place's name"
    return None
