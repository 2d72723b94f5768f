"""An example submission for the sample's validation split, with the mistakes that models typically make."""

from typing import Any

from . import world
from .trips import TRIPS, solve


def example_plans() -> list[list[dict[str, Any]] | None]:
    plans = [solve(trip)[0] for trip in TRIPS["validation"]]

    plans[1][1]["lunch"] = "The Gilded Turnip, Brindlemoor"  # invented
    plans[2][1]["dinner"] = plans[2][0]["dinner"]  # repeated
    by_the_week = world.accommodations("Vexley")[-1]
    for day in plans[3][:2]:  # too short a stay
        day["accommodation"] = f"{by_the_week.name}, Vexley"
    for day in plans[4][::2]:  # over the budget
        day["transportation"] = f"Taxi, {day['current_city']}"
    for day in plans[7][::2]:  # free under the official rules, and caught by the strict ones
        day["transportation"] = f"Drive, {day['current_city']}"
    return [*plans[:8], None]
