"""Compact tables: they lose nothing that a check needs, and their names can go into a plan as they are."""

import pytest

from travelplanner_benchmark import planning_prompt
from travelplanner_benchmark.environment import Episode, Searches
from travelplanner_metric.data import PLACE_KINDS, split_place
from travelplanner_metric.sandbox import open_database

NEEDED = {
    "attractions": [],
    "restaurants": ["average_cost", "cuisines"],
    "accommodations": ["price", "room_type", "house_rules", "minimum_nights", "maximum_occupancy"],
}


def rows_of(observation):
    _, header, *lines = observation.split("\n")
    return [dict(zip(header.replace(" ", "_").split("\t"), line.split("\t"), strict=True)) for line in lines]


def test_a_table_says_what_it_lists(sample_database):
    searches = Searches(sample_database, compact=True)
    flight = searches.flights("Quillhaven", "Vexley", "2031-05-02")[0]
    assert searches.flight_search("Quillhaven", "Vexley", "2031-05-02").split("\n")[:3] == [
        "Flights from Quillhaven to Vexley on 2031-05-02",
        "flight number\tprice\tdeparture time\tarrival time",
        f"{flight.flight_number}\t{flight.price}\t{flight.departure_time}\t{flight.arrival_time}",
    ]
    assert searches.attraction_search("Vexley").startswith("Attractions in Vexley\nname\n")


def test_only_tables_change(sample_rows):
    for action in (
        "CitySearch[Verrow]",
        "GoogleDistanceMatrix[Vexley, Ullswick, taxi]",
        "FlightSearch[Vexley, Vexley Springs, 2031-05-02]",
        "RestaurantSearch[Nowhere]",
    ):
        row = sample_rows["validation"][0]
        assert Episode(row, compact=True).step(action) == Episode(row).step(action)


@pytest.mark.parametrize("kind", PLACE_KINDS)
def test_every_real_place_keeps_its_facts_and_its_name_finds_it(real_database, kind):
    searches, database = Searches(real_database, compact=True), open_database(real_database)
    count = 0
    for city in database.cities().keys() & database.places(kind).keys():
        listing = database.places(kind)[city]
        shown = rows_of(getattr(searches, f"{kind.removesuffix('s')}_search")(city))
        for cells, record in zip(shown, listing.rows, strict=True):
            for name in NEEDED[kind]:
                value = getattr(record, name)
                assert type(value)(cells[name]) == value
            assert split_place(f"{cells['name']}, {city}") == split_place(f"{record.name}, {city}")
            count += 1
    assert count > 3000


def test_a_compact_prompt_shows_the_tables_of_the_compact_searches(real_rows, real_database):
    searches = Searches(real_database, compact=True)
    for row in real_rows["train"][::11] + real_rows["validation"][::45]:
        prompt = planning_prompt(row, compact=True)
        assert 2 * len(prompt) < len(planning_prompt(row))
        for entry in row["reference_information"]:
            kind, is_place, city = entry["description"].partition(" in ")
            assert f"## {entry['description']}\n" in prompt
            if is_place:
                assert f"## {getattr(searches, f'{kind.lower()[:-1]}_search')(city)}\n" in prompt


def test_an_entry_that_cant_be_read_stays_whole(sample_rows):
    row = sample_rows["validation"][0]
    row["reference_information"][0]["content"] = "Name Price\nA damaged table"
    row["reference_information"].append({"description": "Weather", "content": "Rain"})
    prompt = planning_prompt(row, compact=True)
    assert "Name Price\nA damaged table" in prompt
    assert "## Weather\nRain" in prompt
