"""The dense reward: 1 for a final pass, and less for each fault.

A gap is an entry that is invented, missing or malformed. It has no price and breaks no house rule, so a gap could
hide other faults. All other faults together therefore cost less than the step from one tier to the next.
"""

from ..constraints import RuleSet, Trip
from .faults import trip_failures
from .reward_bars import ENTRIES_OF_A_DAY_IN_TOWN, days_in_town, makes_the_trip

_GAP = 0.6
_PENALTIES = {
    "within_sandbox": _GAP,
    "complete_information": _GAP,
    "reasonable_city_route": _GAP,
    "within_current_city": 0.4,
}
_ALL_OTHER_FAULTS = 0.2  # which they approach, and never reach
_OTHER_FAULTS_FOR_HALF = 3
_FAULTS_FOR_TWICE_THE_BUDGET = 4  # on top of the one for being over it at all

_BEST_FAILURE = 0.8
_SHARE_WITHOUT_THE_TRIP = 0.04  # not 0, so that a model which can't yet plan a route still has something to climb


def dense_reward(trip: Trip, rules: RuleSet) -> float:
    failed = [check for check, _ in trip_failures(trip, rules)]
    share = 1.0 if makes_the_trip(trip) else _SHARE_WITHOUT_THE_TRIP
    if not failed:
        return share
    others: float = sum(check not in _PENALTIES for check in failed)
    if "budget" in failed:
        others += _FAULTS_FOR_TWICE_THE_BUDGET * _overspend(trip)
    penalty = sum(_PENALTIES.get(check, 0) for check in failed) + _GAP * _entries_dodged(trip)
    penalty += _ALL_OTHER_FAULTS * others / (others + _OTHER_FAULTS_FOR_HALF)
    return share * _BEST_FAILURE / (1 + penalty) ** 2


def _overspend(trip: Trip) -> float:
    """As a share of the budget."""
    budget = trip.query.budget
    return max(0, *(bill.total - budget for bill in trip.bills())) / max(budget, 1)


def _entries_dodged(trip: Trip) -> int:
    """A travel day needs no meals, so a day in town that is left out or called a journey would save its faults."""
    spent_in_town = sum(len(day.cities) == 1 for day in trip.days)
    return ENTRIES_OF_A_DAY_IN_TOWN * max(days_in_town(trip.query) - spent_in_town, 0)
