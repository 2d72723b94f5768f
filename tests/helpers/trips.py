"""A passing 3-day trip in the sample's world, for tests to spoil."""

import copy

from support import failed

from travelplanner_benchmark.dataset.splits import load_rows
from travelplanner_benchmark.sample import sample_folder, world
from travelplanner_metric import judge

OUT, BACK = "from Quillhaven to Brindlemoor", "from Brindlemoor to Quillhaven"
HOUSE, LOFT = "Quiet room at Thistle House, Brindlemoor", "Thistle Loft\nwith roof terrace, Brindlemoor"
WEEKLY = "Thistle Farmhouse by the week, Brindlemoor"
CAFE, NOODLES = "Café Thistle, Brindlemoor", "Thistle Noodle Bar, Brindlemoor"
MUSEUM = "Thistle Clock Museum, Brindlemoor"
FLIGHT_OUT = world.flights_on("Quillhaven", "Brindlemoor", "2031-05-01")[0]
FLIGHT_BACK = world.flights_on("Brindlemoor", "Quillhaven", "2031-05-03")[0]
FLIGHT_ON_ANOTHER_DAY = world.flights_on("Quillhaven", "Brindlemoor", "2031-05-09")[0]
PRICES = {row.name: row[1] for row in (*world.restaurants("Brindlemoor"), *world.accommodations("Brindlemoor"))}
MISSING = object()

DATABASE = sample_folder()
_ROW = load_rows("train", "sample")[0]


def day(number, current_city, **entries):
    blank = dict.fromkeys(("transportation", "breakfast", "attraction", "lunch", "dinner", "accommodation"), "-")
    return {"day": number, "current_city": current_city, **blank, **entries}


def plan(**edits):
    """`lunch_2="..."` sets the lunch of day 2, and `MISSING` removes a key."""
    days = [
        day(1, OUT, transportation=f"Flight Number: {FLIGHT_OUT.flight_number}, {OUT}", accommodation=HOUSE),
        day(
            2,
            "Brindlemoor",
            breakfast=CAFE,
            attraction=f"{MUSEUM};",
            lunch=NOODLES,
            dinner="Salt, Lime & Thistle, Brindlemoor",
            accommodation=HOUSE,
        ),
        day(3, BACK, transportation=f"Flight Number: {FLIGHT_BACK.flight_number}, {BACK}"),
    ]
    for name, value in edits.items():
        field, _, number = name.rpartition("_")
        days[int(number) - 1][field] = value
    return [{key: value for key, value in values.items() if value is not MISSING} for values in days]


def by_road(mode, **edits):
    return plan(**{"transportation_1": f"{mode}, {OUT}", "transportation_3": f"{mode}, {BACK}", **edits})


def staying_at(place):
    return plan(accommodation_1=place, accommodation_2=place)


def row(**labels):
    """The trip's row, with room in the budget. Keywords set labels or local constraints."""
    edited = {**copy.deepcopy(_ROW), "budget": 100_000}
    for name, value in labels.items():
        (edited["local_constraint"] if name in edited["local_constraint"] else edited)[name] = value
    return edited


def verdict(days, /, rules="official", database=DATABASE, **labels):
    return judge(days, row(**labels), rules=rules, database=database)


def failures(days, /, rules="official", **labels):
    return failed(verdict(days, rules, **labels))
