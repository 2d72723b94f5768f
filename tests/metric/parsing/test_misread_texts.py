"""Kinds of text that are easily misread: one example of each from the shared cases, and variations on it."""

import json

import pytest
from support import read_jsonl

from travelplanner_metric import judge, parse_plan
from travelplanner_metric.data import PLAN_FIELDS
from travelplanner_metric.parsing import MAX_NESTING, parse_answer

CITY = "Port Sable"


def read(lines, field):
    return parse_plan(f"Day 1:\nCurrent City: {CITY}\n{lines}\nBreakfast: Rye House")[0][field]


def test_the_example_of_each_kind(real_data):
    cases = read_jsonl(real_data / "cases" / "misread_texts.jsonl")
    assert len(cases) >= 11
    for case in cases:
        plan = parse_plan(case["text"])
        for key, expected in case["expected"].items():
            day, _, field = key.partition(".")
            value = plan[int(day) - 1][field] if field else len(plan)
            assert value in (expected if isinstance(expected, list) else [expected]), (case["kind"], key)


@pytest.mark.parametrize("heading", ["Day {}:", "Day {}", "**Day {}:**", "### Day {}", "Day {0} (May {0}):", "DAY {}:"])
@pytest.mark.parametrize("line", ["{}: {}", "- {}: {}", "**{}:** {}", "  - **{}**: {}", "{}: {}.", "\t{}: {}"])
@pytest.mark.parametrize(
    "frame", ["{}", "Travel Plan:{}Total Cost: $900", "Action 4: Finish[{}]", "Here it is.{}This plan fits the budget."]
)
def test_a_plan_without_its_line_breaks(heading, line, frame, sample_rows, solutions):
    plan = solutions["validation"][0]
    days = (
        [heading.format(day["day"]), *(line.format(key.replace("_", " ").title(), day[key]) for key in PLAN_FIELDS)]
        for day in plan
    )
    lines = [line for day in days for line in day]
    for row in (sample_rows["validation"][0], None):
        assert parse_plan(frame.format("".join(lines)), row) == parse_plan("\n".join(lines), row)
        assert len(parse_plan("\n".join(lines), row)) == len(plan)


@pytest.mark.parametrize(
    "value",
    [
        # An address
        "Copper Pot, 12 Harbor Rd, Port Sable, OR 97999",
        "Copper Pot, 1200 N 5th St, Suite 4, Port Sable, Oregon 97999-0001, USA",
        "Copper Pot, 7 Quayside, Port Sable, OR 97999",
        "Copper Pot, Harbor Road, Port Sable, OR 97999",
        "Copper Pot, 12 Harbor Road, Port Sable",
        "Copper Pot, 12 Harbor Rd.",
        "Copper Pot at 12 Harbor Avenue, Port Sable",
        "Copper Pot - 12 Harbor Blvd NW, Port Sable",
        "Copper Pot (12 Harbor Rd), Port Sable",
        "Copper Pot (12 Harbor Rd, Port Sable, OR 97999)",
        "Copper Pot, Port Sable (12 Harbor Rd, Port Sable, OR)",
        "Copper Pot, Port Sable, 12 Harbor Rd",
        "Copper Pot, Port Sable, OR 97999",
        "Copper Pot, 12 Rue de Mer, Port Sable",
        "Copper Pot, Pier 9, Port Sable, OR 97999",
        # A price before the name
        "Budget $30 - Copper Pot, Port Sable",
        "2 x $15 at Copper Pot",
        "USD 25 @ Copper Pot",
        "$20 at Copper Pot",
        "$20 per person at Copper Pot, Port Sable",
        "$120/night at Copper Pot, Port Sable",
        "$15-20 each - Copper Pot",
        "About $20 for two at the Copper Pot",
        "~$20, Copper Pot, Port Sable",
        "($20) Copper Pot, Port Sable",
        "20 USD at Copper Pot",
        "20 dollars a head at Copper Pot in Port Sable",
        "€15 each: Copper Pot",
        "Cost: $20, Copper Pot, Port Sable",
        "**$20** at Copper Pot",
        "$20 (for two) at Copper Pot",
        "$20 (Copper Pot, Port Sable)",
        "$20 budget meal at Copper Pot, Port Sable",
        "For $20, enjoy a meal at Copper Pot",
        # A phrase that looks like no entry
        "On the way home, Copper Pot, Port Sable",
        "On the way, Copper Pot",
        "On the road at Copper Pot, Port Sable",
        "En route: Copper Pot, Port Sable",
        "En route to the airport, Copper Pot, Port Sable",
        "Upon arrival, Copper Pot",
        "Heading home, Copper Pot, Port Sable",
        "Before the flight, Copper Pot, Port Sable",
        "After checking out - Copper Pot",
        "Packed lunch from Copper Pot, Port Sable",
        "None other than Copper Pot, Port Sable",
        "None nearby, so Copper Pot",
        "N/A - Copper Pot, Port Sable",
        "Nothing fancy, just Copper Pot, Port Sable",
        "No time to lose at Copper Pot, Port Sable",
        "Not included, but try Copper Pot in Port Sable",
        "Skip the line at Copper Pot",
        # A cuisine or a date of any name
        "Copper Pot - Ethiopian cuisine",
        "Copper Pot – Tex-Mex food, Port Sable",
        "Copper Pot, Peruvian cuisine, Port Sable",
        "Copper Pot, Port Sable - Basque cuisine",
        "Copper Pot (Nepali food), Port Sable",
        "Copper Pot: Middle Eastern Cuisine",
        "Copper Pot for authentic Georgian dishes",
        "Enjoy Ethiopian cuisine at Copper Pot",
        "Copper Pot (Peruvian), Port Sable",
        "Copper Pot - Korean BBQ",
        "Copper Pot - Basque restaurant",
        "Copper Pot on June 3rd",
        "Copper Pot, Port Sable on Friday",
        "Copper Pot, Sept. 3",
        # Unbalanced markup
        "**Copper Pot, Port Sable",
        "Copper Pot**, Port Sable",
        "* Copper Pot, Port Sable *",
        "`Copper Pot, Port Sable",
    ],
)
@pytest.mark.parametrize("field", ["dinner", "accommodation", "attraction"])
def test_the_name_is_found_among_other_words(field, value):
    assert read(f"{field}: {value}", field) == f"Copper Pot, {CITY}" + (";" if field == "attraction" else "")


@pytest.mark.parametrize("label", ["* Dinner:*", "**Dinner:*", "*Dinner:**", "Dinner:**", "Dinner**:", "__Dinner:_"])
def test_unbalanced_markup_around_a_label(label):
    assert read(f"{label} Copper Pot, {CITY}", "dinner") == f"Copper Pot, {CITY}"
    assert read(f"{label} -", "dinner") == "-"


@pytest.mark.parametrize(
    "value",
    [
        "No suitable options",
        "No pet-friendly place in Port Sable meets the requirements.",
        "No Suitable Hotel Found",
        "No information available",
        "Nothing was found for this day",
        "None of the listed places fit the budget",
        "Unfortunately, no matching restaurants were found in Port Sable.",
        "I could not find anything within the budget",
        "We were unable to identify one",
        "Couldn't find a match",
        "There are no listings for Port Sable",
        "Information for Port Sable is not available",
        "Data unavailable",
        "No results",
        "On your own",
        "Have dinner at home in Port Sable",
        "Trip ends",
        "There was nothing in our range",
        "No cheap room could be secured",
        "No Mexican restaurants in the data",
        "N/A - Return Flight",
        "Not needed, as we leave Port Sable on Friday",
        "- (Copper Pot is closed)",
        "Check out of Dune Loft",
        "On the road (stop at a diner)",
        "$20 per person",
    ],
)
@pytest.mark.parametrize("field", ["dinner", "accommodation", "attraction"])
def test_a_sentence_that_says_there_is_none(field, value):
    assert read(f"{field}: {value}", field) == "-"


@pytest.mark.parametrize(
    "value",
    [
        "No fee studio",
        "No Name Grill",
        "Book it now you will not find better, Port Sable",
        "Copper Pot was not listed",
        "$20 at a local diner",
        "On the way, at a roadside diner",
        "On the way home, salt barn, Port Sable",
        "Near the harbour, Port Sable",
        "whatever we like",
    ],
)
@pytest.mark.parametrize("field", ["dinner", "accommodation"])
def test_what_is_not_understood_stays(field, value):
    assert read(f"{field}: {value}", field) == value.removesuffix(f", {CITY}") + f", {CITY}"


@pytest.mark.parametrize("value", ["Quiet, 12 Harbor Rd", "Quiet at 5 Park Avenue", "In the old town, Quiet"])
def test_an_invented_stay_is_not_cut_down_to_a_part_of_a_real_one(value, sample_rows):
    [day] = parse_plan(f"Day 1:\nAccommodation: {value}, Tansy Ferry", sample_rows["validation"][0])
    assert day["accommodation"] == f"{value}, Tansy Ferry"


@pytest.mark.parametrize(
    "line",
    [
        "Attraction: Gull Tower, 12 Harbor Rd, Port Sable, OR 97999, Net Museum, 48 Quay St, Port Sable, OR 97999",
        "Attractions:\n- Gull Tower, 12 Harbor Rd, Port Sable\n- Net Museum (48 Quay St)",
        "Attraction: $5 at Gull Tower; $8 at Net Museum",
        "Visit Gull Tower in October 2031 and Net Museum on Nov. 3rd.",
        "Visit Gull Tower on July 4, and see Net Museum in December.",
        "Visit Gull Tower on 3 May 2031 and Net Museum at Sunset.",
        "In June, visit Gull Tower and Net Museum in Summer 2031.",
    ],
)
def test_several_attractions_among_other_words(line):
    assert read(line, "attraction") == f"Gull Tower, {CITY};Net Museum, {CITY};"


@pytest.mark.parametrize(
    "line", ["Have dinner at Copper Pot for Ethiopian food.", "For dinner, try Basque cuisine at Copper Pot."]
)
def test_a_cuisine_in_a_sentence_is_no_place(line):
    assert read(line, "dinner") == f"Copper Pot, {CITY}"


@pytest.mark.parametrize(
    ("title", "lines", "expected"),
    [
        ("Visit Gull Tower", "", ["Gull Tower"]),
        ("Explore the Net Museum and Gull Tower", "", ["Net Museum", "Gull Tower"]),
        ("**Gull Tower**", "", ["Gull Tower"]),
        ("Visit Smugglers Cove", "", ["Smugglers Cove"]),
        ("Explore Smugglers Cove", "", ["Smugglers Cove"]),
        ("Visit Gull Tower", "Attraction: Net Museum", ["Net Museum", "Gull Tower"]),
        ("Visit Gull Tower", "Attraction: Gull Tower Lookout", ["Gull Tower Lookout"]),
        ("Explore Historic Downtown", "Attraction: Net Museum", ["Net Museum"]),
        ("Museums and Parks", "Attraction: Net Museum", ["Net Museum"]),
        ("Art and Sculpture Park", "Attraction: Net Museum", ["Net Museum"]),
        ("Gull Tower", "Attraction: Net Museum", ["Net Museum", "Gull Tower"]),
        ("Visit Port Sable", "", []),
        ("Explore Port Sable's Culture", "", []),
        ("Arrival and Sightseeing", "", []),
    ],
)
def test_a_place_in_the_heading(title, lines, expected):
    [day] = parse_plan(f"### Day 1: {title}\nCurrent City: {CITY}\nLunch: Rye House\n{lines}")
    assert day["attraction"] == ("".join(f"{name}, {CITY};" for name in expected) or "-")


@pytest.mark.parametrize("fence", ["```json", "```", "```\n```json", "```\n\n```python"])
@pytest.mark.parametrize("has_numbers", [True, False])
def test_a_fence_between_any_two_lines_of_json(fence, has_numbers, solutions):
    plan = [{key: day[key] for key in day if has_numbers or key != "day"} for day in solutions["validation"][0]]
    lines = json.dumps(plan, indent=1).split("\n")
    for at in range(1, len(lines)):
        assert parse_plan("\n".join(["```json", *lines[:at], fence, *lines[at:], "```"])) == plan, at


@pytest.mark.parametrize("depth", [MAX_NESTING, 400, 987, 5000])
@pytest.mark.parametrize("frame", ["{}", "Plan: {} Enjoy!", "{}, oops"])
@pytest.mark.parametrize("quote", "\"'")
def test_brackets_inside_strings_do_not_hide_the_nesting(depth, frame, quote, sample_rows):
    nested = '[{"Lunch":"x","Current City":"a","meals":' + '{"x":"}","lunch":"b","meals":' * depth + "1" + "}" * depth
    text = frame.format(nested.replace('"', quote) + "}]")
    assert f"limit of {MAX_NESTING}" in parse_answer(text, None).why_empty
    assert not judge(text, sample_rows["validation"][0]).delivered


@pytest.mark.parametrize("name", ["Copper Pot", "Pot (East)", "Copper BBQ", "Pots!", "Chez Zoé"])
def test_line_breaks_that_became_spaces(name):
    lines = ["Day 1:", f"Current City: {CITY}(Verrow)", f"Lunch: {name}", "Dinner: Rye House", "Attraction: Gull Tower"]
    [day] = parse_plan(" ".join(lines))
    assert [day] == parse_plan("\n".join(lines))
    assert day["dinner"] == f"Rye House, {CITY}"


@pytest.mark.parametrize(
    "opening",
    ["12:30 PM - ", "7 PM: ", "7pm at ", "9:00-10:30, ", "Evening: ", "Before heading out, grab a bite at "],
)
@pytest.mark.parametrize("field", ["dinner", "attraction"])
def test_a_time_before_the_name(field, opening):
    assert read(f"{field}: {opening}Copper Pot", field).rstrip(";") == f"Copper Pot, {CITY}"


@pytest.mark.parametrize(
    "value",
    [
        "Morning: Gull Tower; Afternoon: Net Museum",
        "Gull Tower in the morning, Net Museum in the afternoon",
        f"Gull Tower, {CITY} in the morning and Net Museum in the afternoon.",
    ],
)
def test_an_attraction_for_each_part_of_the_day(value):
    assert read(f"Attraction: {value}", "attraction") == f"Gull Tower, {CITY};Net Museum, {CITY};"


def test_a_city_is_no_sight_even_if_one_has_its_name(sample_rows):
    row = dict(sample_rows["validation"][0])
    row["reference_information"] = [
        {key: text.replace("Old Anchor Bridge", "      Tansy Ferry") for key, text in entry.items()}
        for entry in row["reference_information"]
    ]
    assert row != sample_rows["validation"][0]
    [day] = parse_plan("Day 1:\nDrive from Quillhaven to Tansy Ferry. Have dinner at Café Anchor.", row)
    assert day["attraction"] == "-"
