"""Decides which search result a note stores, when a reply can hold several searches and several notes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from travelplanner_metric.data import TAXI

# What a description may call a result. The first such word counts: "Hotels near the sights" is about hotels.
_TOPIC = re.compile(
    r"""\b(?:
      (?P<FlightSearch>flight|fly)
    | (?P<taxi>taxi|cabs?\b)
    | (?P<driving>driv|cars?\b)
    | (?P<RestaurantSearch>restaurant|dining|food|meal|eat(?:ing|eries)?\b)
    | (?P<AttractionSearch>attraction|sight|activit|things\ to)
    | (?P<AccommodationSearch>accommodation|hotel|lodging|stay|room)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


class Found(NamedTuple):
    """A search result that could go into the notebook."""

    tool: str
    arguments: tuple[str, ...]
    observation: str
    reply: int  # searches with the same number were made in parallel

    @property
    def action(self) -> str:
        return f"{self.tool}[{', '.join(self.arguments)}]"

    def is_named_in(self, description: str) -> bool:
        return self._has_topic(description) and self._has_cities(description)

    def clues(self, description: str) -> tuple[int, int]:
        """How much of the search the description mentions. The length tells a city from one whose name holds its."""
        mentioned = [argument for argument in self.arguments if argument.lower() in description.lower()]
        return self._has_topic(description) + self._has_cities(description) + len(mentioned), len("".join(mentioned))

    def _has_topic(self, description: str) -> bool:
        topic = first.lastgroup if (first := _TOPIC.search(description)) else None
        if self.tool != "GoogleDistanceMatrix":
            return topic == self.tool
        if topic is None:
            return bool(re.search("road|distance", description, re.IGNORECASE))  # by either mode
        return topic == ("taxi" if self.arguments[2] == TAXI else "driving")

    def _has_cities(self, description: str) -> bool:
        """In order, which tells the way out from the way back."""
        rest = description.lower()
        for city in self.arguments[:2]:
            _, found, rest = rest.partition(city.lower())
            if not found:
                return False
        return True


def result_for(
    description: str, unstored: Sequence[Found], last_reply: int, notes_to_come: Sequence[str]
) -> Found | None:
    """The result that a note means, or None if that can't be told.

    Args:
        description: The note's.
        unstored: The results that no note has stored, in order.
        last_reply: The last reply that searched.
        notes_to_come: The descriptions of the notes that follow this one in its reply.
    """
    latest = [found for found in unstored if found.reply == last_reply]
    named = [found for found in unstored if found.is_named_in(description)]
    if named and named[-1].reply != last_reply:
        # A caller that passes parallel calls on one by one makes them look like separate replies.
        return max(reversed(named), key=lambda found: found.clues(description))
    # A note that names no result may be for a search that failed, so it leaves the later notes theirs.
    candidates = [found for found in latest if found in named or not any(map(found.is_named_in, notes_to_come))]
    most = max((found.clues(description) for found in candidates), default=None)
    closest = [found for found in candidates if found.clues(description) == most]
    each_has_a_note = len(notes_to_come) + 1 >= len(latest)
    return closest[0] if len(closest) == 1 or (closest and each_has_a_note) else None


def why_no_result(unstored: Sequence[Found]) -> str:
    if not unstored:
        return "Nothing was stored, because the last search's result is in the notebook already. Search first."
    waiting = ", ".join(found.action for found in unstored)
    return (
        "Nothing was stored, because the description doesn't say which search it is for. Write the note again, "
        f"with one of these in its description: {waiting}."
    )
