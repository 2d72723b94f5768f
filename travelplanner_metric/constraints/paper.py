"""The two checks in which the evaluator released with the paper differs from today's."""

from .bill import Bill
from .commonsense import outside_of
from .hard import room_rule as official_room_rule
from .trip import Failure, Trip


def within_current_city(trip: Trip) -> Failure | None:
    for day in trip.days:
        # Until November 2025, each character of a lone city's name counted as one of the day's cities.
        cities = tuple(dict.fromkeys(day.cities[0][::-1]))[::-1] if len(day.cities) == 1 else day.cities
        if day.cities and not cities:
            if day.meals or day.attractions or day.accommodation:
                return day.fail("current_city", "is empty")
        elif failure := outside_of(cities, day):
            return failure
    return None


def room_rule(bill: Bill) -> Failure | None:
    # Until April 2024, this one rule was never enforced.
    return None if bill.trip.query.house_rule == "parties" else official_room_rule(bill)
