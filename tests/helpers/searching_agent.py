"""A scripted agent for the trainers' adapters, and what a plan names."""

import json
import re


def names_in(plan):
    """Each place's name, and each flight's number."""
    for day in plan:
        places = [day[field] for field in ("breakfast", "lunch", "dinner", "accommodation")]
        for place in [*places, *day["attraction"].split(";")]:
            if "," in place:
                yield place.rpartition(",")[0].strip()
        yield from re.findall(r"Flight Number: (\w+)", day["transportation"])


def not_shown(plan, text):
    return [name for name in names_in(plan) if name not in text]


def solution_of(row):
    """A generated row's solution, less what stands before a line break in a name, which compact tables leave out."""
    return [{**day, "accommodation": day["accommodation"].rpartition("\n")[2].strip()} for day in row["solution_days"]]


def calls_for(row):
    """The searches for all that a generated row's solution books, and then Finish with it."""
    calls, plan = [], solution_of(row)
    for date, day in zip(row["dates"], plan, strict=True):
        if leg := re.fullmatch("from (.+) to (.+)", day["current_city"]):
            calls.append(("FlightSearch", {"origin": leg[1], "destination": leg[2], "date": date}))
            if leg[2] != row["org"]:
                tools = ("RestaurantSearch", "AttractionSearch", "AccommodationSearch")
                calls += [(tool, {"city": leg[2]}) for tool in tools]
    return [*calls, ("Finish", {"plan": json.dumps(plan)})]
