"""One day of a plan as the checks see it, each value read once."""

from collections.abc import Mapping
from typing import Any

from ..data import (
    ACCOMMODATIONS,
    ATTRACTIONS,
    BLANKS,
    CITIES_OF,
    FIELDS,
    FLIGHT,
    LEG_OF,
    RESTAURANTS,
    Leg,
    billed_mode,
    flight_number,
    is_filled,
)
from .failures import NOT_TEXT, Failure, Failures, LazyCause, NotText

NO_FLIGHT_LABEL = 'lacks the exact label "Flight Number: "'
NO_LEG = 'has no "from A to B", and nor has current_city'


class Day:
    """`transport`, `meals`, `attractions` and `accommodation` hold filled values only.

    `places` has the table, field and text of each meal, attraction and accommodation. `cities` is empty if
    `current_city` is unreadable, and `not_text` names the fields that are filled with something other than text.
    """

    __slots__ = (
        "accommodation",
        "attractions",
        "cities",
        "meals",
        "not_text",
        "number",
        "places",
        "transport",
        "values",
    )

    def __init__(self, number: int, values: Mapping[str, Any]) -> None:
        self.number = number
        self.values = values
        self.transport: str | None = None
        self.meals: list[tuple[str, str]] = []
        self.attractions: list[str] = []
        self.accommodation: str | None = None
        self.places: list[tuple[str, str, str]] = []
        self.not_text: tuple[str, ...] = ()
        for field in FIELDS:
            text = values.get(field)
            if not isinstance(text, str):
                text = self._stand_in(field, text)
            if text in BLANKS:
                continue
            if field == "transportation":
                self.transport = text
            elif field == "attraction":
                # Whatever follows the last semicolon is never looked at.
                self.attractions = [text] if field in self.not_text else text.split(";")[:-1]
                for attraction in self.attractions:
                    self.places.append((ATTRACTIONS, field, attraction))
            elif field == "accommodation":
                self.accommodation = text
                self.places.append((ACCOMMODATIONS, field, text))
            else:
                self.meals.append((field, text))
                self.places.append((RESTAURANTS, field, text))
        current_city = values.get("current_city")
        self.cities = CITIES_OF[current_city] if isinstance(current_city, str) else ()

    def _stand_in(self, field: str, value: object) -> str:
        if not is_filled(value):
            return "-"
        self.not_text += (field,)
        return NotText(value)

    def transport_leg(self) -> Leg | None:
        """The leg that the transport names, else the day's own."""
        leg = LEG_OF[self.transport or ""]
        return (self.cities[0], self.cities[1]) if leg is None and len(self.cities) == 2 else leg

    def fail(self, field: str, problem: str, detail: str = "", cause: LazyCause | None = None) -> Failure:
        """A failure that quotes the whole field."""
        is_null = self.values.get(field, "") is None
        return Failure(self.number, field, self.values.get(field), problem, "it is null" if is_null else detail, cause)

    def unreadable_city(self) -> Failure:
        if "current_city" not in self.values:
            return self.fail("current_city", "is missing")
        if not isinstance(self.values["current_city"], str):
            return self.fail("current_city", NOT_TEXT)
        return self.fail("current_city", 'has "from" but is not of the form "from A to B"')

    def unreadable_fields(self) -> Failures:
        """All that the rules call unreadable, whether or not a check gets as far as reading it."""
        if not self.cities:
            yield self.unreadable_city()
        for field in self.not_text:
            yield self.fail(field, NOT_TEXT)
        if self.accommodation is None and not isinstance(self.values.get("accommodation", ""), str):
            yield self.fail("accommodation", NOT_TEXT)
        if self.transport and billed_mode(self.transport) == FLIGHT:
            if flight_number(self.transport) is None:
                yield self.fail("transportation", NO_FLIGHT_LABEL)
            if self.transport_leg() is None:
                yield self.fail("transportation", NO_LEG)
