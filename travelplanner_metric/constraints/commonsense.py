"""The eight commonsense constraints under the official rules. Each returns its first failure, or None."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, groupby

from ..core import quoted
from ..data import (
    ACCOMMODATIONS,
    ATTRACTIONS,
    BLANKS,
    FIELDS,
    FLIGHT,
    MEALS,
    RESTAURANTS,
    SELF_DRIVING,
    UNUSED_DAY,
    billed_mode,
    flight_number,
    is_blank,
    is_filled,
    named_mode,
)
from ..sandbox import Sandbox
from .trip import NO_FLIGHT_LABEL, NO_LEG, NOT_TEXT, Check, Day, Failure, NotText, Trip

_NOT_IN_SANDBOX = "is not in the sandbox"
_OTHER_CITY = "is not in the day's city"


def reasonable_city_route(trip: Trip) -> Failure | None:
    if failure := _wrong_start(trip) or _unreadable_city(trip):
        return failure
    stops = [(city, day) for day in trip.days for city in day.cities]
    last = len(stops) - 1
    if stops[0][0] != stops[last][0]:
        return stops[last][1].fail("current_city", "doesn't end the trip where it began")
    if last < 2:
        return stops[last][1].fail("current_city", "ends a route that is too short for a round trip")
    visited = {stops[0][0]}
    for position in range(1, last):
        city, day = stops[position]
        if city != stops[position - 1][0]:
            if city in visited:
                return day.fail("current_city", "returns to a city that the trip has left")
            if city != stops[position + 1][0]:
                return day.fail("current_city", "doesn't join up with the days around it")
            visited.add(city)
    for position, (city, day) in enumerate(stops):
        if position > 1 and city == stops[position - 1][0]:
            continue
        if not trip.sandbox.has_city(city):
            return day.fail("current_city", "names a city that is not in the sandbox", quoted(city))
        # Nothing ties a 3-day trip to its destination.
        if trip.query.days > 3 and 0 < position < last and trip.sandbox.state_of(city) != trip.query.dest:
            return day.fail("current_city", "names a city outside the destination state", trip.query.dest)
    return None


def diverse_restaurants(trip: Trip) -> Failure | None:
    # Meals are compared as written, so another spelling is another restaurant.
    seen = set()
    for day in trip.days:
        for field, meal in day.meals:
            if meal in seen:
                return Failure(day.number, field, meal, "repeats an earlier meal")
            seen.add(meal)
    return None


def diverse_attractions(trip: Trip) -> Failure | None:
    seen = set()
    for day in trip.days:
        for attraction in day.attractions:
            if attraction in seen or type(attraction) is NotText:
                return Failure(day.number, "attraction", attraction, "repeats an earlier attraction")
            seen.add(attraction)
    return None


def minimum_nights_stay(trip: Trip) -> Failure | None:
    for day in trip.days:
        if "accommodation" not in day.values:
            return day.fail("accommodation", "is missing")
    for place, nights in groupby(trip.days, key=_accommodation_as_written):
        stay = list(nights)
        if place is None:
            return stay[0].fail("accommodation", NOT_TEXT)
        if place not in BLANKS:
            matches = trip.sandbox.matches(ACCOMMODATIONS, place)
            # A name that matches several rows escapes the minimum.
            if len(matches) == 1 and len(stay) < matches[0].minimum_nights:
                return too_short_a_stay(stay, matches[0].minimum_nights)
    return None


def non_conflicting_transportation(trip: Trip) -> Failure | None:
    if not trip.days[0].transport:
        return trip.days[0].fail("transportation", "is empty on the first day")
    return conflict_of_modes(trip, named_mode)


def within_current_city(trip: Trip) -> Failure | None:
    for day in trip.days:
        if failure := outside_of(day.cities, day):
            return failure
    return None


def within_sandbox(trip: Trip) -> Failure | None:
    matches = trip.sandbox.matches
    for day in trip.days:
        if not day.values:
            return day.unreadable_city()
        if day.transport and (failure := _unknown_transport(day, day.transport, trip.sandbox)):
            return failure
        for field, meal in day.meals:
            if not matches(RESTAURANTS, meal):
                return Failure(day.number, field, meal, _NOT_IN_SANDBOX)
        for attraction in day.attractions:
            if not matches(ATTRACTIONS, attraction):
                return Failure(day.number, "attraction", attraction, _NOT_IN_SANDBOX)
        if day.accommodation and not matches(ACCOMMODATIONS, day.accommodation):
            return Failure(day.number, "accommodation", day.accommodation, _NOT_IN_SANDBOX)
    return None


def complete_information(trip: Trip) -> Failure | None:
    return (
        _missing_day(trip)
        or _wrong_start(trip)
        or _unreadable_city(trip)
        or _wrong_number_of_cities(trip)
        # Null isn't blank, so it stands in for a meal or a journey.
        or missing_entry(trip, is_blank)
        # Every key counts, the day number and unknown ones too.
        or too_sparse(trip, chain.from_iterable([day.values.values() for day in trip.days]))
    )


COMMONSENSE_CHECKS: dict[str, Check] = {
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


def _wrong_start(trip: Trip) -> Failure | None:
    # A first day with one city may be anywhere.
    first = trip.days[0]
    if len(first.cities) == 2 and first.cities[0] != trip.query.org:
        return first.fail("current_city", "doesn't start at the origin", trip.query.org)
    return None


def _unreadable_city(trip: Trip) -> Failure | None:
    for day in trip.days:
        if not day.cities:
            return day.unreadable_city()
    return None


def _accommodation_as_written(day: Day) -> str | None:
    value = day.values["accommodation"]
    return value if isinstance(value, str) else None


def too_short_a_stay(stay: Sequence[Day], minimum: float) -> Failure:
    detail = f"{len(stay)} of {minimum:g}"
    return stay[0].fail("accommodation", "is booked for fewer nights than its minimum", detail)


def conflict_of_modes(trip: Trip, mode_of: Callable[[str], str | None]) -> Failure | None:
    modes = set()
    for day in trip.days:
        if type(day.transport) is NotText:
            return day.fail("transportation", NOT_TEXT)
        if day.transport and (mode := mode_of(day.transport)):
            modes.add(mode)
            if SELF_DRIVING in modes and len(modes) > 1:
                return day.fail("transportation", "mixes self-driving with a flight or a taxi")
    return None


def outside_of(cities: Sequence[str], day: Day) -> Failure | None:
    """The first entry that doesn't mention the day's cities. A mention anywhere in the text will do."""
    if not cities:
        return day.unreadable_city()
    if day.transport:
        for city in cities:
            if city not in day.transport:
                return Failure(day.number, "transportation", day.transport, "doesn't name the day's cities")
    for field, meal in day.meals:
        if cities[-1] not in meal and not any(city in meal for city in cities):
            return Failure(day.number, field, meal, _OTHER_CITY)
    for attraction in day.attractions:
        if cities[-1] not in attraction and not any(city in attraction for city in cities):
            return Failure(day.number, "attraction", attraction, _OTHER_CITY)
        if type(attraction) is NotText:
            return day.fail("attraction", NOT_TEXT)
    if day.accommodation and cities[-1] not in day.accommodation:
        return Failure(day.number, "accommodation", day.accommodation, "is not in the city where the day ends")
    return None


def _unknown_transport(day: Day, transport: str, sandbox: Sandbox) -> Failure | None:
    if type(transport) is NotText:
        return day.fail("transportation", NOT_TEXT)
    mode = billed_mode(transport)
    if mode is None:  # any other way of travelling is free and unchecked
        return None
    leg = day.transport_leg()
    if leg is None:
        return day.fail("transportation", NO_LEG)
    if mode != FLIGHT:
        return None if sandbox.road(leg) else day.fail("transportation", "is not an available road trip")
    number = flight_number(transport)
    if number is None:
        return day.fail("transportation", NO_FLIGHT_LABEL)
    for flight in sandbox.flights(number):
        if (flight.origin, flight.destination) == leg:  # its date is never compared
            return None
    return day.fail("transportation", "is not a flight on that route")


def _missing_day(trip: Trip) -> Failure | None:
    for day in trip.days:
        if not day.cities:
            return day.unreadable_city()
        if day.values["current_city"] == UNUSED_DAY:
            return day.fail("current_city", "marks the day as unused")
    if len(trip.days) < trip.query.days:
        detail = f"the plan has {len(trip.days)} of {trip.query.days} days"
        return Failure(len(trip.days) + 1, None, None, "the whole day is missing", detail)
    return None


def _wrong_number_of_cities(trip: Trip) -> Failure | None:
    visited = {city for day in trip.days for city in day.cities} - {trip.query.org}
    if len(visited) == trip.query.visiting_city_number:
        return None
    detail = f"{len(visited)} over days 1 to {len(trip.days)}, not {trip.query.visiting_city_number}"
    return Failure(None, "current_city", None, "names the wrong number of cities", detail)


def missing_entry(trip: Trip, blank: Callable[[object], bool]) -> Failure | None:
    for day in trip.days:
        values = day.values
        for field in FIELDS:
            if field not in values:
                return day.fail(field, "is missing")
        where = values["current_city"]
        # "to " also matches the end of a word, as in "Sacramento (California)".
        if ("from " in where or "to " in where) and blank(values["transportation"]):
            return day.fail("transportation", "is empty on a travel day")
        if "from " not in where:
            for field in MEALS if " to " in where else ("attraction", *MEALS):
                if blank(values[field]):
                    return day.fail(field, "is empty on a day without travel")
        if day.number != trip.query.days and blank(values["accommodation"]):
            return day.fail("accommodation", "is empty before the last day")
    return None


def too_sparse(trip: Trip, values: Iterable[object]) -> Failure | None:
    filled, needed = 0, 3 * trip.query.days
    for value in values:
        filled += value not in BLANKS if type(value) is str else is_filled(value)
        if filled == needed:
            return None
    detail = f"{filled} over days 1 to {len(trip.days)}, of the {needed} needed"
    return Failure(None, None, None, "too few fields are filled", detail)
