"""Draws a query's party and constraints, about as often as the benchmark has each."""

from random import Random
from typing import Any, NamedTuple

from travelplanner_metric.data import CONSTRAINT_VALUES, CONSTRAINTS

CUISINES = ("Chinese", "American", "Italian", "Mexican", "Indian", "Mediterranean", "French")

_CUISINES_WANTED = {"medium": 2, "hard": 4}
# Each value with its weight.
_PARTIES = {2: 6, **dict.fromkeys(range(3, 9), 1)}
_LEFT_OUT_OF_HARD = {"house_rule": 1, "cuisine": 5, "room_type": 2, "transportation": 2}
_ROOMS_FOR_OVER_TWO = {"entire room": 4, "private room": 1}


class Outline(NamedTuple):
    """What is kept while the rest is drawn again. Drawing these again would favour what is easy to solve."""

    level: str
    people: int
    kinds: tuple[str, ...]  # of constraint
    transportation: str | None


def draw_outline(level: str, random: Random) -> Outline:
    if level == "easy":
        return Outline(level, 1, (), None)
    people = _weighted(_PARTIES, random)
    if level == "medium":
        return Outline(level, people, (random.choice(("house_rule", "cuisine", "room_type")),), None)
    left_out = _weighted(_LEFT_OUT_OF_HARD, random)
    ban = None if left_out == "transportation" else random.choice(CONSTRAINT_VALUES["transportation"])
    return Outline(level, people, tuple(kind for kind in CONSTRAINTS if kind != left_out), ban)


def draw_constraints(outline: Outline, random: Random) -> dict[str, Any]:
    constraints: dict[str, Any] = {**dict.fromkeys(CONSTRAINTS), "transportation": outline.transportation}
    if "house_rule" in outline.kinds:
        constraints["house_rule"] = random.choice(CONSTRAINT_VALUES["house_rule"])
    if "cuisine" in outline.kinds:
        constraints["cuisine"] = tuple(random.sample(CUISINES, _CUISINES_WANTED[outline.level]))
    if "room_type" in outline.kinds:
        rooms = _ROOMS_FOR_OVER_TWO if outline.people > 2 else dict.fromkeys(CONSTRAINT_VALUES["room_type"], 1)
        constraints["room_type"] = _weighted(rooms, random)
    return constraints


def _weighted(weights: dict[Any, int], random: Random) -> Any:
    return random.choice([value for value, weight in weights.items() for _ in range(weight)])
