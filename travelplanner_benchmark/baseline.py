"""The paper's greedy search: the cheapest of everything, with no model and no regard for the constraints."""

import random
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any

from travelplanner_metric.database import Database
from travelplanner_metric.errors import InputError, quoted, warn
from travelplanner_metric.query import Request
from travelplanner_metric.records import (
    ACCOMMODATIONS,
    ATTRACTIONS,
    CITIES,
    DISTANCES,
    FLIGHTS,
    NO_PLACES,
    RESTAURANTS,
)
from travelplanner_metric.terms import FLIGHT_LABEL, SELF_DRIVING, TAXI


def greedy_plan(request: Request, database: Database, seed: int) -> list[dict[str, Any]]:
    """It reads no label, and doesn't depend on which other queries are planned."""
    if request.days not in (3, 5, 7) or len(request.dates) < request.days:
        raise InputError(
            f"The greedy search plans trips of 3, 5 or 7 days with a date for each, but query {request.sample_id} has "
            f"{request.days} days and {len(request.dates)} dates. Correct the row."
        )
    chance = random.Random(f"{seed}:{request.sample_id}")
    cities = _cities(request, database)
    legs = list(pairwise([request.org, *cities, request.org]))
    plan = []
    for position in range(request.days):
        origin, destination = legs[position // 2]
        city = cities[min(position // 2, len(cities) - 1)]  # the last day is spent in the city that it leaves
        moves, is_last = position % 2 == 0, position == request.days - 1
        meal = _cheapest(_places(database, RESTAURANTS, city), "average_cost")
        sights = _places(database, ATTRACTIONS, city)
        plan.append(
            {
                "day": position + 1,
                "current_city": f"from {origin} to {destination}" if moves else destination,
                "transportation": _transport(database, origin, destination, request.dates[position]) if moves else "-",
                "breakfast": meal,
                "attraction": f"{chance.choice(sights).name}, {city};" if sights else "-",
                "lunch": meal,
                "dinner": meal,
                "accommodation": "-" if is_last else _cheapest(_places(database, ACCOMMODATIONS, city), "price"),
            }
        )
    return plan


def _cities(request: Request, database: Database) -> list[str]:
    if request.days == 3:
        return [request.dest]
    wanted = request.days // 2
    cities = [city for city, state in _table(database, CITIES).items() if state == request.dest]
    if len(cities) < wanted:
        raise InputError(
            f"Query {request.sample_id} visits {wanted} cities in {quoted(request.dest)}, where the city table has "
            f"{len(cities)}. Pass the database that belongs to the rows."
        )
    return cities[:wanted]


def _transport(database: Database, origin: str, destination: str, date: str) -> str:
    """By the listed price, of one seat or one car."""
    leg = f"from {origin} to {destination}"
    offers = []
    if (flights := database.table(FLIGHTS)) is None:
        warn("The flights table is missing, so the baseline goes by road only. `travelplanner download` gets it.")
    else:
        for flight in flights.search(origin, destination, date):
            times = f"Departure Time: {flight.departure_time}, Arrival Time: {flight.arrival_time}"
            offers.append((flight.price, f"{FLIGHT_LABEL}{flight.flight_number}, {leg}, {times}"))
    if road := _table(database, DISTANCES).get((origin, destination)):
        offers += [(road.cost(mode), f"{mode.capitalize()}, {leg}") for mode in (SELF_DRIVING, TAXI)]
    return min(offers, key=lambda offer: offer[0])[1] if offers else "-"


def _cheapest(rows: Sequence[Any], price: str) -> str:
    row = min(rows, key=attrgetter(price), default=None)
    return f"{row.name}, {row.city}" if row else "-"


def _places(database: Database, kind: str, city: str) -> Sequence[Any]:
    rows: Sequence[Any] = _table(database, kind).get(city, NO_PLACES).rows
    return rows


def _table(database: Database, name: str) -> Any:
    if (table := database.table(name)) is None:
        raise InputError(
            f"The greedy search needs the {name} table, which is missing. Get the database with "
            "`travelplanner download`, and pass its folder as --database."
        )
    return table
