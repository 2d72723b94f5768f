"""The six searches. Only the database answers them: a row's own tables would give away which cities to visit."""

import datetime
from collections.abc import Sequence
from typing import Any, Literal

from travelplanner_metric.core import quoted
from travelplanner_metric.data import (
    ACCOMMODATIONS,
    ATTRACTIONS,
    CITIES,
    DISTANCES,
    FLIGHTS,
    NO_PLACES,
    RESTAURANTS,
    SELF_DRIVING,
    TAXI,
    Request,
    without_state,
)
from travelplanner_metric.sandbox import Database, DatabaseOption, open_database

from ..table_text import format_road_trip, format_table
from .outcomes import Result, bad_argument

_PLACE_KINDS = {"RestaurantSearch": RESTAURANTS, "AttractionSearch": ATTRACTIONS, "AccommodationSearch": ACCOMMODATIONS}


class Searches:
    """The searches as functions that return the observation, which for a bad argument says what was wrong.

    Args:
        database: "auto", a database folder or upstream's zip. Its tables are shared within the process.
    """

    def __init__(self, database: DatabaseOption = "auto") -> None:
        self._database = open_database(database)

    def city_search(self, state: str) -> str:
        """List the cities of a state.

        Args:
            state: The state's full name.
        """
        return self._observe("CitySearch", state)

    def flight_search(self, origin: str, destination: str, date: str) -> str:
        """List the flights from one city to another on a date.

        Args:
            origin: The city of departure.
            destination: The city of arrival.
            date: The date, as YYYY-MM-DD.
        """
        return self._observe("FlightSearch", origin, destination, date)

    def google_distance_matrix(self, origin: str, destination: str, mode: Literal["self-driving", "taxi"]) -> str:
        """Give the duration, distance and cost of a journey by road.

        Args:
            origin: The city of departure.
            destination: The city of arrival.
            mode: Either self-driving or taxi.
        """
        return self._observe("GoogleDistanceMatrix", origin, destination, mode)

    def restaurant_search(self, city: str) -> str:
        """List a city's restaurants.

        Args:
            city: The city's name, without its state.
        """
        return self._observe("RestaurantSearch", city)

    def attraction_search(self, city: str) -> str:
        """List a city's attractions.

        Args:
            city: The city's name, without its state.
        """
        return self._observe("AttractionSearch", city)

    def accommodation_search(self, city: str) -> str:
        """List a city's accommodations.

        Args:
            city: The city's name, without its state.
        """
        return self._observe("AccommodationSearch", city)

    def _observe(self, tool: str, *arguments: object) -> str:
        return search(self._database, tool, arguments).observation


def database_for(request: Request, option: DatabaseOption) -> Database:
    """The tables that belong to the row. For a row of the sample, "auto" is the sample's own."""
    if option == "auto" and request.is_sample:
        from ..sample import sample_folder

        option = sample_folder()
    return open_database(option).for_request(request)


def search(database: Database, tool: str, arguments: Sequence[Any]) -> Result:
    for argument in arguments:
        if not isinstance(argument, str):
            return bad_argument(f"The arguments of {tool} must be text, and {quoted(argument)} is not.")
    if tool == "CitySearch":
        return _cities(database, *arguments)
    if tool == "FlightSearch":
        return _flights(database, *arguments)
    if tool == "GoogleDistanceMatrix":
        return _road_trip(database, *arguments)
    return _places(database, _PLACE_KINDS[tool], *arguments)


def _cities(database: Database, state: str) -> Result:
    if (states := database.cities()) is None:
        return _missing(CITIES)
    cities = [city for city, its_state in states.items() if its_state == state]
    return Result(str(cities) if cities else "Invalid State")  # the rules count either as a success


def _flights(database: Database, origin: str, destination: str, date: str) -> Result:
    if not _is_date(date):
        return bad_argument(f"{quoted(date)} is not a date in the form YYYY-MM-DD.")
    if problem := _unknown_city(database, origin, destination):
        return problem
    if (index := database.flights()) is None:
        return _missing(FLIGHTS)
    if flights := index.search(origin, destination, date):
        return Result(format_table(FLIGHTS, flights))
    return Result(f"There is no flight from {origin} to {destination} on {date}.")


def _road_trip(database: Database, origin: str, destination: str, mode: str) -> Result:
    if mode not in (SELF_DRIVING, TAXI):
        return bad_argument(f"The mode must be {SELF_DRIVING} or {TAXI}, not {quoted(mode)}.")
    if (roads := database.roads()) is None:
        return _missing(DISTANCES)
    origin, destination = leg = without_state(origin), without_state(destination)
    # A pair with no row and a pair with an unusable one are worded differently.
    if leg not in roads:
        return Result(f"{mode}, from {origin} to {destination}, no valid information.")
    road = roads[leg]
    return Result(format_road_trip(mode, origin, destination, road) if road else "No valid information.")


def _places(database: Database, kind: str, city: str) -> Result:
    if problem := _unknown_city(database, city):
        return problem
    if (by_city := database.places(kind)) is None:
        return _missing(kind)
    rows = by_city.get(city, NO_PLACES).rows
    return Result(format_table(kind, rows) if rows else f"There is no {kind.removesuffix('s')} in this city.")


def _is_date(text: str) -> bool:
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _unknown_city(database: Database, *cities: str) -> Result | None:
    states = database.cities()
    for city in cities:
        if states is not None and city not in states:
            problem = "a state, not a city" if city in states.values() else "not a city in the database"
            return bad_argument(f"{quoted(city)} is {problem}. CitySearch lists the cities of a state.")
    return None


def _missing(table: str) -> Result:
    return Result(f"The {table} table is missing from the database, so this search can't be answered.", "missing_table")
