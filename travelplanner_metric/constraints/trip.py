"""A plan as the checks see it: its first `days` days, each value read once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..core import quoted
from ..data import BLANKS, CITIES_OF, FIELDS, FLIGHT, LEG_OF, Leg, Query, billed_mode, flight_number, is_filled
from ..sandbox import Sandbox

NOT_TEXT = "is not text"
NO_FLIGHT_LABEL = 'lacks the exact label "Flight Number: "'
NO_LEG = 'has no "from A to B", and nor has current_city'


class NotText(str):
    """Stands for a filled value that isn't text. It names no place, and equals another like itself."""

    __slots__ = ("value",)
    value: object

    def __new__(cls, value: object) -> "NotText":
        self = super().__new__(cls, quoted(value).encode().hex())
        self.value = value
        return self

    def __contains__(self, city: object) -> bool:
        # Upstream's `city in value` looks through a list's items, or an object's keys, without crashing.
        items = self.value if isinstance(self.value, (list, tuple, dict)) else ()
        return any(isinstance(item, str) and item == city for item in items)


class Failure(NamedTuple):
    """Why a check failed. `problem` holds no model text, so failures can be counted by it."""

    day: int | None
    field: str | None
    value: object
    problem: str
    detail: str = ""

    @property
    def kind(self) -> str:
        problem = NOT_TEXT if isinstance(self.value, NotText) else self.problem
        return f"{self.field} {problem}" if self.field else problem

    def __str__(self) -> str:
        value, problem, detail = self.value, self.problem, self.detail
        if isinstance(value, NotText):
            value, problem, detail = value.value, NOT_TEXT, ""
        words = [f"Day {self.day}:" if self.day else "", self.field, value is not None and quoted(value), problem]
        sentence = " ".join(word for word in words if word) + (f" ({detail})." if detail else ".")
        return sentence[0].upper() + sentence[1:]


def _stand_in(value: object) -> str:
    return NotText(value) if is_filled(value) else "-"


class Day:
    """`transport`, `meals`, `attractions` and `accommodation` hold filled values only."""

    __slots__ = ("accommodation", "attractions", "cities", "meals", "number", "transport", "values")

    def __init__(self, number: int, values: Mapping[str, Any]) -> None:
        self.number = number
        self.values = values
        self.transport: str | None = None
        self.meals: list[tuple[str, str]] = []
        self.attractions: list[str] = []
        self.accommodation: str | None = None
        for field in FIELDS:
            text = values.get(field)
            if not isinstance(text, str):
                text = _stand_in(text)
            if text in BLANKS:
                continue
            if field == "attraction":
                # Whatever follows the last semicolon is never looked at.
                self.attractions = [text] if type(text) is NotText else text.split(";")[:-1]
            elif field == "accommodation":
                self.accommodation = text
            elif field == "transportation":
                self.transport = text
            else:
                self.meals.append((field, text))
        current_city = values.get("current_city")
        self.cities = CITIES_OF[current_city] if isinstance(current_city, str) else ()  # empty if unreadable

    def transport_leg(self) -> Leg | None:
        """The leg that the transport names, else the day's own."""
        leg = LEG_OF[self.transport or ""]
        return (self.cities[0], self.cities[1]) if leg is None and len(self.cities) == 2 else leg

    def fail(self, field: str, problem: str, detail: str = "") -> Failure:
        """A failure that quotes the whole field."""
        is_null = self.values.get(field, "") is None
        return Failure(self.number, field, self.values.get(field), problem, "it is null" if is_null else detail)

    def unreadable_city(self) -> Failure:
        if "current_city" not in self.values:
            return self.fail("current_city", "is missing")
        if not isinstance(self.values["current_city"], str):
            return self.fail("current_city", NOT_TEXT)
        return self.fail("current_city", 'has "from" but is not of the form "from A to B"')

    def unreadable_fields(self) -> Iterator[Failure]:
        """All that the rules call unreadable, whether or not a check gets as far as reading it."""
        if not self.cities:
            yield self.unreadable_city()
        for field in FIELDS:
            value = self.values.get(field, "")
            if not isinstance(value, str) and (field == "accommodation" or is_filled(value)):
                yield self.fail(field, NOT_TEXT)
        if self.transport and billed_mode(self.transport) == FLIGHT:
            if flight_number(self.transport) is None:
                yield self.fail("transportation", NO_FLIGHT_LABEL)
            if self.transport_leg() is None:
                yield self.fail("transportation", NO_LEG)


class Trip:
    __slots__ = ("days", "query", "sandbox")

    def __init__(self, days: Sequence[Mapping[str, Any]], query: Query, sandbox: Sandbox) -> None:
        self.days = [Day(number, values) for number, values in enumerate(days, 1)]
        self.query = query
        self.sandbox = sandbox


Check = Callable[[Trip], Failure | None]
