"""Answers one plan's look-ups from the database and the row, and notes any that neither can settle."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from .database import Database
from .memo import Memo
from .query import Request
from .records import CITIES, DISTANCES, FLIGHTS, NO_PLACES, Flight, Listing, Road
from .terms import BLANKS, Leg, split_place

_WELL_FORMED_FLIGHT_NUMBER = re.compile(r"F[0-9]{7}")


class Sandbox:
    """A table on disk answers first, then the row, then a table that can be downloaded."""

    __slots__ = ("_database", "_look_ups", "_on_disk", "_reference", "_request", "unverified")

    def __init__(self, request: Request, database: Database) -> None:
        self._request = request
        self._reference = request.reference
        self._database = database.for_request(request)
        self._on_disk = self._database.files
        self._look_ups = self._database.look_ups
        self.unverified = False

    def listing(self, kind: str, city: str) -> Listing:
        if kind not in self._on_disk:
            if listing := self._reference.listing(kind, city):
                return listing
            if city in BLANKS:
                return NO_PLACES
        by_city: dict[str, Listing] = self._table(kind)
        return by_city.get(city, NO_PLACES)

    def matches(self, kind: str, place: str) -> Sequence[Any]:
        """The rows of the place's city whose name contains the place's name."""
        if kind in self._look_ups:
            return self._look_ups[kind][place]
        name, city = split_place(place)
        return self.listing(kind, city).matches(name)

    def first_match(self, kind: str, place: str) -> Any | None:
        matches = self.matches(kind, place)
        return matches[0] if matches else None

    def resolved(self, kind: str) -> Mapping[str, Any]:
        """For any place's text, the one row that it stands for under the strict rules, or None."""
        return self._database.resolved[kind] if kind in self._on_disk else Memo(partial(self._resolve, kind))

    def _resolve(self, kind: str, place: str) -> Any | None:
        name, city = split_place(place)
        return self.listing(kind, city).resolve(name)

    def has_city(self, city: str) -> bool:
        if CITIES not in self._on_disk:
            if city == self._request.org or city in self._reference.cities:
                return True
            if city in BLANKS:
                return False
        return city in self._table(CITIES)

    def state_of(self, city: str) -> str | None:
        if CITIES not in self._on_disk and self._request.days > 3 and city in self._reference.cities:
            return self._request.dest
        states: dict[str, str] = self._table(CITIES)
        return states.get(city)

    def road(self, leg: Leg) -> Road | None:
        if DISTANCES not in self._on_disk:
            if leg in self._reference.roads:
                return self._reference.roads[leg]
            if leg[0] in BLANKS or leg[1] in BLANKS:
                return None
        roads: dict[Leg, Road | None] = self._table(DISTANCES)
        return roads.get(leg)

    def flights(self, number: str) -> Sequence[Flight]:
        if FLIGHTS in self._look_ups:
            return self._look_ups[FLIGHTS][number]
        if number in self._reference.flights:
            return self._reference.flights[number]
        if not _WELL_FORMED_FLIGHT_NUMBER.fullmatch(number):
            return ()
        flights: Sequence[Flight] = self._table(FLIGHTS).get(number, ())
        return flights

    def _table(self, name: str) -> Any:
        table = self._database.table(name)
        if table is None:
            self.unverified = True
            return {}
        return table
