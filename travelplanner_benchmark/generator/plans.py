"""Makes the kind of plan that a person would: not the cheapest, and with something to do on travel days."""

import math
from collections.abc import Sequence
from random import Random

from travelplanner_metric.data import MEALS, SELF_DRIVING, TAXI

from ..solver import Booking, Fare, Meal, Offers, PlannedDay, Room
from .world import NIGHTS_IN_A_CITY, Journey

_SIGHTS_IN_TOWN = 2


def rooms_for_a_stay(offers: Offers, city: str) -> list[Room]:
    return [room for room in offers.rooms(city) if room.minimum_nights <= NIGHTS_IN_A_CITY]


def ordinary_booking(offers: Offers, route: Sequence[Journey], random: Random) -> Booking | None:
    """Any suitable transport and rooms, and meals for the days in town. None if it finds none for something."""
    cities = [journey.destination for journey in route[:-1]]
    rooms = [rooms_for_a_stay(offers, city) for city in cities]
    if not all(rooms) or not (fares := _fares(offers, route, random)) or not (menus := _menus(offers, cities, random)):
        return None
    stays = [random.choice(suitable) for suitable in rooms]
    days = []
    for journey, fare, room, menu in zip(route, fares, stays, menus, strict=False):
        in_town, on_arrival = menu[: len(MEALS)], menu[len(MEALS) :]
        arrival_meals = [None] * (len(MEALS) - len(on_arrival)) + [meal.text for meal in on_arrival]
        days.append(PlannedDay(journey[:2], fare.text, arrival_meals, (), room.text))
        days.append(PlannedDay((journey.destination,), None, [meal.text for meal in in_town], (), room.text))
    days.append(PlannedDay(route[-1][:2], fares[-1].text))
    booked: list[Fare | Room | Meal] = [*fares, *stays * NIGHTS_IN_A_CITY, *(meal for menu in menus for meal in menu)]
    return Booking(days, sum(item.cost for item in booked), sum(item.official_cost for item in booked))


def _fares(offers: Offers, route: Sequence[Journey], random: Random) -> list[Fare] | None:
    """One's own car throughout, or else flights, with a taxi only where there is no flight."""
    legs = [offers.fares(journey[:2], journey.date) for journey in route]
    by_car = [[fare for fare in leg if fare.mode == SELF_DRIVING] for leg in legs]
    by_taxi = [[fare for fare in leg if fare.mode == TAXI] for leg in legs]
    by_air = [[fare for fare in leg if fare.mode not in (SELF_DRIVING, TAXI)] for leg in legs]
    mixed = [flights or taxis for flights, taxis in zip(by_air, by_taxi, strict=True)]
    way = next(filter(all, (by_air, by_car, mixed)), None)
    return [random.choice(fares) for fares in way] if way else None


def _menus(offers: Offers, cities: Sequence[str], random: Random) -> list[list[Meal]] | None:
    """For each city, at least a day's meals. Together they serve every wanted cuisine."""
    menus: dict[str, list[Meal]] = {city: [] for city in cities}
    served = 0
    for bits in offers.cuisine_bits.values():
        if served & bits != bits:
            serving = [(city, meal) for city in cities for meal in offers.meals(city) if meal.cuisines & bits == bits]
            if not serving:
                return None
            city, meal = random.choice(serving)
            menus[city].append(meal)
            served |= meal.cuisines
    for city, menu in menus.items():
        others = [meal for meal in offers.meals(city) if meal not in menu]
        lacking = max(0, len(MEALS) - len(menu))
        if len(others) < lacking:
            return None
        menu += random.sample(others, lacking)
    return list(menus.values())


def filled(booking: Booking, offers: Offers, random: Random) -> Booking:
    """With sights on every day, and all the meals on travel days that the budget and the cities allow."""
    home = offers.query.org
    sights = _with_sights(booking.days, offers, random)
    meals = [[*day.meals, *[None] * (len(MEALS) - len(day.meals))] for day in booking.days]
    eaten = {text for texts in meals for text in texts}
    cost, official_cost = booking.cost, booking.official_cost
    # Dinners come first, so that a tight budget is spread over the days.
    for slot in reversed(range(len(MEALS))):
        for day, texts in zip(booking.days, meals, strict=True):
            away = [city for city in day.cities if city != home]
            if texts[slot] is not None:
                continue
            left, official_left = offers.query.budget - cost, offers.query.budget - official_cost
            affordable = [
                meal
                for meal in offers.meals(away[0] if slot == 0 else away[-1])
                if meal.cost <= left and meal.official_cost <= official_left and meal.text not in eaten
            ]
            if affordable:
                meal = random.choice(affordable)
                texts[slot], cost, official_cost = meal.text, cost + meal.cost, official_cost + meal.official_cost
                eaten.add(meal.text)
    days = [day._replace(meals=m, attractions=s) for day, m, s in zip(booking.days, meals, sights, strict=True)]
    return Booking(days, cost, official_cost)


def _with_sights(days: Sequence[PlannedDay], offers: Offers, random: Random) -> list[list[str]]:
    """Each day's. Days in town need one, so they are served first, and get their second last."""
    cities = [day.cities[0] if day.cities[-1] == offers.query.org else day.cities[-1] for day in days]
    unseen = {}
    for city in dict.fromkeys(cities):
        attractions = offers.attractions(city)
        unseen[city] = random.sample(attractions, len(attractions))
    in_town = [number for number, day in enumerate(days) if len(day.cities) == 1]
    travelling = [number for number, day in enumerate(days) if len(day.cities) == 2]
    sights: list[list[str]] = [[] for _ in days]
    for number in (*in_town, *travelling, *in_town * (_SIGHTS_IN_TOWN - 1)):
        if unseen[cities[number]]:
            sights[number].append(unseen[cities[number]].pop())
    return sights


def rounded_up(amount: float, step: int) -> int:
    """Rounding first keeps 1.1 times 100 from becoming 111."""
    return max(1, math.ceil(round(amount / step, 9))) * step
