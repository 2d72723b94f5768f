"""Draws a query's party and constraints as the benchmark has them."""

from collections.abc import Sequence
from random import Random
from typing import Any

from travelplanner_metric.data import CONSTRAINT_VALUES, CONSTRAINTS

CUISINES = ("Chinese", "American", "Italian", "Mexican", "Indian", "Mediterranean", "French")

_CUISINES_WANTED = {"medium": 2, "hard": 4}
_PARTIES = (*[2] * 6, *range(3, 9))  # two half of the time
_LARGEST_PARTY_THAT_SHARES = 2
# How often a hard query is without each constraint. Half of the benchmark's ask for no cuisine.
_LEFT_OUT_OF_HARD = {"house_rule": 1, "cuisine": 5, "room_type": 2, "transportation": 2}


def draw_party(level: str, random: Random) -> int:
    return 1 if level == "easy" else random.choice(_PARTIES)


def draw_kinds(level: str, random: Random) -> list[str]:
    """Which constraints the query has."""
    if level == "easy":
        return []
    if level == "medium":
        return [random.choice(("house_rule", "cuisine", "room_type"))]
    (left_out,) = random.choices(list(_LEFT_OUT_OF_HARD), list(_LEFT_OUT_OF_HARD.values()))
    return [kind for kind in CONSTRAINTS if kind != left_out]


def draw_constraints(level: str, kinds: Sequence[str], people: int, random: Random) -> dict[str, Any]:
    constraints: dict[str, Any] = dict.fromkeys(CONSTRAINTS)
    for kind in kinds:
        if kind == "cuisine":
            constraints[kind] = random.sample(CUISINES, _CUISINES_WANTED[level])
        elif kind == "room_type" and people > _LARGEST_PARTY_THAT_SHARES:
            constraints[kind] = random.choice(("entire room", "private room"))
        else:
            constraints[kind] = random.choice(CONSTRAINT_VALUES[kind])
    return constraints
