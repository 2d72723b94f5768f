"""What the strict rules add to the official check of each name."""

import re
from collections.abc import Mapping
from itertools import groupby, pairwise
from typing import Any

from ..core import quoted
from ..data import (
    ACCOMMODATIONS,
    ATTRACTIONS,
    FLIGHT,
    PLAN_FIELDS,
    RESTAURANTS,
    billed_mode,
    flight_number,
    is_filled,
    split_place,
    squeezed,
)
from .bill import Bill
from .commonsense import OTHER_CITY, conflicts_of_modes, missing_entries, too_short_a_stay, too_sparse
from .days import Day
from .failures import Failure, Failures
from .hard import banned_journeys
from .route import LONGEST_CITY_TRIP
from .strict_trip import StrictTrip

_WORD = re.compile(r"\w{3,}")


def reasonable_city_route(trip: StrictTrip) -> Failures:
    query, first = trip.query, trip.days[0]
    if first.cities and first.cities[0] != query.org:
        yield first.fail("current_city", "doesn't start at the origin", query.org)
    elif len(first.cities) == 1:
        yield first.fail("current_city", "spends the first day at home")
    for before, day in pairwise(trip.days):
        if before.cities and day.cities and day.cities[0] != before.cities[-1]:
            yield day.fail("current_city", "doesn't start where the day before ended")
    for day in trip.days:
        if len(day.cities) == 2 and day.cities[0] == day.cities[1]:
            yield day.fail("current_city", "travels from a city to itself")
    if query.days <= LONGEST_CITY_TRIP and not any(query.dest in day.cities for day in trip.days):
        yield first.fail("current_city", "starts a trip that never visits the destination", query.dest)


def diverse_restaurants(trip: StrictTrip) -> Failures:
    meals = [(day.number, field, meal) for day in trip.days for field, meal in day.meals]
    return _repeated_rows(meals, trip.resolved[RESTAURANTS], "repeats an earlier meal")


def diverse_attractions(trip: StrictTrip) -> Failures:
    attractions = [(day.number, "attraction", text) for day in trip.days for text in day.attractions]
    return _repeated_rows(attractions, trip.resolved[ATTRACTIONS], "repeats an earlier attraction")


def minimum_nights_stay(trip: StrictTrip) -> Failures:
    def booked(day: Day) -> Any | None:
        return trip.resolved[ACCOMMODATIONS][day.accommodation] if day.accommodation else None

    for row, nights in groupby(trip.days, key=booked):
        stay = list(nights)
        if row and len(stay) < row.minimum_nights:
            yield too_short_a_stay(stay, row.minimum_nights)


def non_conflicting_transportation(trip: StrictTrip) -> Failures:
    # "Taxi, self-driving" is a taxi to the official check, but is paid for as self-driving.
    return conflicts_of_modes(trip, billed_mode)


def within_current_city(trip: StrictTrip) -> Failures:
    for day in trip.days:
        if day.transport and len(day.cities) == 2 and day.transport_leg() != day.cities:
            yield day.fail("transportation", "doesn't run from the day's first city to its second")
        for kind, field, text in day.places if day.cities else ():
            if split_place(text)[1] not in (day.cities[-1:] if kind == ACCOMMODATIONS else day.cities):
                yield Failure(day.number, field, text, OTHER_CITY)


def within_sandbox(trip: StrictTrip) -> Failures:
    for day in trip.days:
        mode = billed_mode(day.transport or "")
        if len(day.cities) == 2 and mode is None:
            yield day.fail("transportation", "is not a numbered flight, self-driving or a taxi")
        if mode == FLIGHT and not trip.flight_that_day(day):
            yield _wrong_day(trip, day)
        for kind, field, text in day.places:
            row = trip.resolved[kind][text]
            if row is None:
                yield Failure(day.number, field, text, "doesn't single out one place in the sandbox")
            elif problem := _misnamed(text, row.name):
                yield Failure(day.number, field, text, problem)


def complete_information(trip: StrictTrip) -> Failures:
    yield from missing_entries(trip, _is_empty)
    for day in trip.days:
        if len(day.cities) == 1 and not any(trip.resolved[ATTRACTIONS][text] for text in day.attractions):
            yield day.fail("attraction", "names no known attraction on a day without travel")
    counted = (
        value
        for day in trip.days
        for value in (day.values.get("day") or day.values.get("days"), *map(day.values.get, PLAN_FIELDS))
    )
    yield from too_sparse(trip, (value for value in counted if not _is_empty(value)))


def transportation(bill: Bill) -> Failures:
    return banned_journeys(bill, str.lower)


def _is_empty(value: object) -> bool:
    return not is_filled(value.strip() if isinstance(value, str) else value)


def _repeated_rows(places: list[tuple[int, str, str]], rows: Mapping[str, Any], problem: str) -> Failures:
    seen = set()
    for number, field, text in places:
        if row := rows[text]:
            if row in seen:
                yield Failure(number, field, text, problem, "under another spelling")
            seen.add(row)


def _wrong_day(trip: StrictTrip, day: Day) -> Failure:
    dates = [flight.date for flight in trip.sandbox.flights(flight_number(day.transport or "") or "")]
    detail = f"it leaves on {' and '.join(dates[:3])}, and this day is {quoted(trip.query.dates[day.number - 1])}"
    return day.fail("transportation", "is a real flight on another day", detail)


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
