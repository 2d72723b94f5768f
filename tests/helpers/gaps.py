"""Plans that pass the official rules by a gap: each with its row's labels, and the strict check that catches it."""

import trips
from trips import BACK, CAFE, HOUSE, MUSEUM, OUT, by_road, day, plan, staying_at, verdict

KITCHEN = "The Thistle Kitchen, Brindlemoor"  # its first match is the Annex
HOME_DAY = {
    "breakfast": "Café Heron, Quillhaven",
    "lunch": "Heron Noodle Bar, Quillhaven",
    "dinner": "24 Hour Heron Diner, Quillhaven",
    "attraction": "Old Heron Bridge, Quillhaven;",
    "accommodation": "Heron Hostel bunk, Quillhaven",
}


def _leg(origin, destination, bed="-"):
    leg = f"from {origin} to {destination}"
    return day(1, leg, transportation=f"Drive, {leg}", accommodation=bed)


_NEVER_AT_HOME = [
    {**plan(attraction_2="x", breakfast_2=0, lunch_2=0, dinner_2=0)[1], "transportation": "Brindlemoor"}
] * 3
_IN_ULLSWICK = {
    key: text.replace("Quillhaven", "Ullswick").replace("Heron", "Juniper") for key, text in HOME_DAY.items()
}

SANDBOX, COMPLETE, ROUTE, CITY = (
    "within_sandbox",
    "complete_information",
    "reasonable_city_route",
    "within_current_city",
)

GAPS = {
    "an ambiguous name": (plan(lunch_2="Thistle, Brindlemoor"), {}, SANDBOX),
    "no name": (plan(lunch_2=", Brindlemoor"), {}, SANDBOX),
    "free transport": (by_road("Drive"), {}, SANDBOX),
    "a flight on another day": (
        plan(transportation_1=f"Flight Number: {trips.FLIGHT_ON_ANOTHER_DAY.flight_number}, {OUT}"),
        {},
        SANDBOX,
    ),
    "an invented last attraction": (plan(attraction_2=f"{MUSEUM};The Moon, Brindlemoor"), {}, SANDBOX),
    "a repeated last attraction": (plan(attraction_2=f"{MUSEUM};{MUSEUM}."), {}, "diverse_attractions"),
    "a last attraction elsewhere": (plan(attraction_2=f"{MUSEUM};Old Otter Bridge, Marrowgate"), {}, CITY),
    "null for a meal": (plan(lunch_2=None), {}, COMPLETE),
    "null for the journey home": (plan(transportation_3=None), {}, COMPLETE),
    "whitespace for an attraction": (plan(attraction_2=" "), {}, COMPLETE),
    "no real attraction": (plan(attraction_2="Relax"), {}, COMPLETE),
    "a trip that starts elsewhere": (_NEVER_AT_HOME, {}, ROUTE),
    "a jump between days": (
        [*plan()[:2], day(3, "Ullswick", **_IN_ULLSWICK), _leg("Ullswick", "Quillhaven")],
        {"days": 4, "dest": "Verrow", "visiting_city_number": 2, "dates": list(trips.world.DATES)},
        ROUTE,
    ),
    "a leg to the same city": (
        [plan()[0], _leg("Brindlemoor", "Brindlemoor", HOUSE), plan()[2]],
        {},
        ROUTE,
    ),
    "another destination": (plan(), {"dest": "Vexley"}, ROUTE),
    "a city that is only mentioned": (plan(lunch_2="Café Otter, Marrowgate (by Brindlemoor)"), {}, CITY),
    "a cheaper leg than the day's": (
        by_road("Taxi", transportation_1="Taxi, from Vexley to Vexley Springs, Quillhaven, Brindlemoor"),
        {},
        CITY,
    ),
    "a meal respelled": (plan(dinner_1=CAFE.replace(", ", ",")), {}, "diverse_restaurants"),
    "an attraction respelled": (plan(attraction_2=f"{MUSEUM}; {MUSEUM};"), {}, "diverse_attractions"),
    "a banned mode in lower case": (by_road("self-driving"), {"transportation": "no self-driving"}, "transportation"),
    "another row's cuisine": (plan(dinner_1=KITCHEN), {"cuisine": ["Italian"]}, "cuisine"),
    "another row's price": (plan(dinner_1=KITCHEN), {"budget": verdict(plan(dinner_1=KITCHEN)).cost}, "budget"),
    # Found by searching for plans that pass all of the above.
    "a day at home": (
        [day(1, "Quillhaven", transportation="Walk, Quillhaven", **HOME_DAY), *by_road("Taxi")[::2]],
        {},
        ROUTE,
    ),
    "driving disguised as a taxi": (
        plan(transportation_3=f"Taxi (self-driving), {BACK}"),
        {},
        "non_conflicting_transportation",
    ),
    "a tab for a space hides the journey": (
        plan(
            current_city_3=BACK.replace(" ", "\t"),
            transportation_3="-",
            **{f"{field}_3": value for field, value in HOME_DAY.items() if field != "accommodation"},
        ),
        {},
        SANDBOX,
    ),
    "an invented name before a line break": (plan(breakfast_2=f"The Gilded Turnip\n{CAFE}"), {}, SANDBOX),
    "a letter for a name": (staying_at("Q, Brindlemoor"), {}, SANDBOX),
}
