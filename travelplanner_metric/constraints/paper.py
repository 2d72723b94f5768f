"""The two checks in which the evaluator released with the paper differs from today's."""

from . import hard
from .bill import Bill
from .commonsense import entries_outside
from .failures import Failures
from .trip import Trip


def within_current_city(trip: Trip) -> Failures:
    for day in trip.days:
        # Until November 2025, each character of a lone city's name counted as one of the day's cities.
        # Repeats are dropped, to bound the work, from the front, so that the last character stays last.
        cities = tuple(dict.fromkeys(day.cities[0][::-1]))[::-1] if len(day.cities) == 1 else day.cities
        if cities or not day.cities:
            yield from entries_outside(cities, day)
        elif day.places:
            yield day.fail("current_city", "is empty")


def room_rule(bill: Bill) -> Failures:
    # Until April 2024, this one rule was never enforced.
    if bill.query.house_rule != "parties":
        yield from hard.room_rule(bill)
