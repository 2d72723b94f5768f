"""A plan as the checks see it: its first `days` days, its query, the sandbox and its bill."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..data import Flight, Query, flight_number
from ..sandbox import Sandbox
from .bill import Bill, make_bill
from .days import Day


class Trip:
    __slots__ = ("_bills", "days", "later_days", "query", "sandbox")

    def __init__(self, plan: Sequence[Mapping[str, Any]], query: Query, sandbox: Sandbox) -> None:
        self.days = list(map(Day, range(1, query.days + 1), plan))
        self.later_days: Sequence[object] = plan[query.days :]  # the official rules never read them
        self.query = query
        self.sandbox = sandbox
        self._bills: list[Bill] = []

    @property
    def bill(self) -> Bill:
        """What the plan books, as far as it can be priced."""
        return self.bills()[-1]

    def bills(self) -> list[Bill]:
        """The hard checks must hold for each of these."""
        self._bills = self._bills or self._make_bills()
        return self._bills

    def _make_bills(self) -> list[Bill]:
        return [make_bill(self.days, self.query, self.sandbox, self._first_match, self._first_flight)]

    def _first_match(self, kind: str, place: str) -> Any | None:
        """It supplies the price, even where a later row has the exact name."""
        matches = self.sandbox.matches[kind][place]
        return matches[0] if matches else None

    def _first_flight(self, day: Day) -> Flight | None:
        flights = self.sandbox.flights(flight_number(day.transport or "") or "")
        return flights[0] if flights else None
