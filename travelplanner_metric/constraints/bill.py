"""What a plan books and what that costs. Only plans that are complete and within the sandbox have a bill."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from ..data import ACCOMMODATIONS, FLIGHT, RESTAURANTS, SELF_DRIVING, Flight, billed_mode, flight_number
from .trip import Day, Trip

SEATS = {SELF_DRIVING: 5, "taxi": 4}


class Charge(NamedTuple):
    day: int
    field: str
    text: str
    row: Any  # the Restaurant, Accommodation, Flight or Road; None for transport that is free
    amount: float


class Bill(NamedTuple):
    trip: Trip
    charges: list[Charge]
    total: float


def draw_up(trip: Trip, row_of: Callable[[str, str], Any], flight_of: Callable[[Trip, Day], Flight]) -> Bill:
    """`row_of(kind, text)` and `flight_of` decide which row a place or a flight is charged at."""
    people = trip.query.people_number
    charges = []
    for day in trip.days:
        if day.transport:
            row, amount = _fare(trip, day, day.transport, flight_of)
            charges.append(Charge(day.number, "transportation", day.transport, row, amount))
        for field, meal in day.meals:
            row = row_of(RESTAURANTS, meal)
            charges.append(Charge(day.number, field, meal, row, row.average_cost * people))
        if day.accommodation:
            row = row_of(ACCOMMODATIONS, day.accommodation)
            rooms = math.ceil(people / row.maximum_occupancy)
            charges.append(Charge(day.number, "accommodation", day.accommodation, row, row.price * rooms))
    total = sum([charge.amount for charge in charges])
    return Bill(trip, charges, int(total) if total == int(total) else total)


def official_bill(trip: Trip) -> Bill:
    # The first match supplies the price, even where a later row has the exact name.
    return draw_up(trip, trip.sandbox.first_match, _first_flight)


def _first_flight(trip: Trip, day: Day) -> Flight:
    return trip.sandbox.flights(flight_number(day.transport or "") or "")[0]


def _fare(trip: Trip, day: Day, transport: str, flight_of: Callable[[Trip, Day], Flight]) -> tuple[Any, float]:
    people, mode = trip.query.people_number, billed_mode(transport)
    if mode == FLIGHT:
        flight = flight_of(trip, day)
        return flight, flight.price * people
    if mode and (leg := day.transport_leg()) and (road := trip.sandbox.road(leg)):
        return road, road.cost(mode) * math.ceil(people / SEATS[mode])
    return None, 0
