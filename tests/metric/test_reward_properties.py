"""What an optimiser may rely on, tried on real queries with seeded edits."""

import json
import random
import warnings
from statistics import mean

import jsonschema
import pytest
from trips import CAFE, HOUSE, OUT, by_road, day, plan, row

from travelplanner_metric import InputError, Reward, TravelPlannerWarning, judge, plan_schema
from travelplanner_metric.reward import PRESETS
from travelplanner_metric.sandbox import open_database

TABLE_OF = {"attraction": "attractions", "accommodation": "accommodations"}
IN_TOWN = ("breakfast", "lunch", "dinner", "attraction")


@pytest.fixture(scope="module")
def dense(real_database):
    return Reward("dense", database=real_database).score_answer


@pytest.fixture(scope="module")
def passing(real_rows):
    return [(asked["annotated_plan_days"], asked) for asked in real_rows["train"] if asked["sample_id"] != 42]


def is_travel(values):
    return values["current_city"].startswith("from ")


def needed_cells(days):
    """The entries that can't be left out."""
    cells = [(at, "accommodation") for at in range(len(days) - 1)]
    for at, values in enumerate(days):
        cells += [(at, field) for field in (["transportation"] if is_travel(values) else IN_TOWN)]
    return cells


def edited(days, cell, text):
    return [{**values, cell[1]: text} if at == cell[0] else values for at, values in enumerate(days)]


def city_of(days, cell):
    return days[cell[0]]["current_city"].rpartition(" to ")[2].partition("(")[0]


def invented(days, cell):
    if cell[1] == "transportation":
        return f"Flight Number: F0000000, {days[cell[0]]['current_city']}"
    return f"Invented {cell[1]} {cell[0]}, {city_of(days, cell)};".removesuffix(";" * (cell[1] != "attraction"))


def real(days, cell, tables, generator):
    """Any row will do, whatever it costs and whichever constraints it breaks."""
    if cell[1] == "transportation":
        return days[cell[0]][cell[1]]
    kind = TABLE_OF.get(cell[1], "restaurants")
    listing = tables.places(kind)[city_of(days, cell)]
    place = generator.choice([place for place in listing.rows if not {"\n", ";"} & set(place.name)])
    return f"{place.name}, {place.city}" + ";" * (cell[1] == "attraction")


def test_each_further_fault_costs_something(dense, passing):
    generator = random.Random(0)
    for days, asked in passing:
        rewards = [dense(days, asked)]
        for cell in generator.sample(needed_cells(days), len(needed_cells(days))):
            days = edited(days, cell, generator.choice(["-", invented(days, cell)]))
            rewards.append(dense(days, asked))
        assert rewards[0] == 1 and rewards[-1] > 0
        assert rewards == sorted(set(rewards), reverse=True)


def test_each_further_lesser_fault_costs_something_too():
    reward, repeats = Reward("dense").score_answer, [f"{meal}_{n}" for meal in ("lunch", "dinner") for n in (1, 2, 3)]
    rewards = [reward(plan(**dict.fromkeys(repeats[:count], CAFE)), row()) for count in range(7)]
    assert rewards == sorted(set(rewards), reverse=True)


def test_an_overspend_costs_by_its_size(dense, passing, real_database):
    for days, asked in passing:
        cost = judge(days, asked, rules="strict", database=real_database).cost
        rewards = [dense(days, {**asked, "budget": budget}) for budget in (cost - 1, cost - 2, cost // 2, 10, 0)]
        assert rewards == sorted(set(rewards), reverse=True) and rewards[0] < 1


def test_an_invented_or_missing_entry_never_earns_more_than_a_real_one(dense, passing, real_database):
    generator, tables = random.Random(1), open_database(real_database)
    for honest, asked in passing * 8:
        days, asked = honest, {**asked, "budget": asked["budget"] * generator.choice([1, 0.5, 0.01])}
        for cell in generator.sample(needed_cells(days), generator.randrange(5)):  # among other faults
            entries = ["-", invented(days, cell), real(honest, cell, tables, generator)]
            days = edited(days, cell, generator.choice(entries))
        cell = generator.choice(needed_cells(days))
        with_a_real_one = dense(edited(days, cell, real(honest, cell, tables, generator)), asked)
        for text in (invented(days, cell), "-", "", None, "Pizza"):
            assert dense(edited(days, cell, text), asked) < with_a_real_one


@pytest.mark.parametrize("slip", [".", ", Illinois", " - $12", " (twice)", "\n"])
def test_a_real_entry_with_a_slip_earns_no_less_than_an_invented_or_missing_one(dense, passing, slip):
    generator = random.Random(2)
    for days, asked in passing:
        asked = {**asked, "budget": asked["budget"] * generator.choice([1, 0.1])}
        at, field = cell = generator.choice(needed_cells(days))
        entry = days[at][field].split(";")[0] + slip + ";" * (field == "attraction")
        worse = [invented(days, cell), "-", f"Teleport {days[at]['current_city']}"]
        # An entry that can't be priced can't be over the budget either, so the two may tie.
        assert dense(edited(days, cell, entry), asked) >= max(dense(edited(days, cell, text), asked) for text in worse)


def test_leaving_a_day_out_or_calling_it_a_journey_saves_no_faults():
    reward = Reward("dense").score_answer
    nothing_in_town = dict.fromkeys(("breakfast_2", "lunch_2", "dinner_2", "attraction_2"), "-")
    leg = "from Brindlemoor to Brindlemoor"
    dodges = [plan(**nothing_in_town, current_city_2=leg, transportation_2=f"Taxi, {leg}"), plan()[::2]]
    assert all(reward(days, row()) < reward(plan(**nothing_in_town), row()) for days in dodges)


def test_every_pass_earns_more_than_any_failure(dense, cases, real_database):
    rewards = {True: [], False: []}
    for _, asked, days, _ in cases[::3]:
        rewards[judge(days, asked, rules="strict", database=real_database).passed].append(dense(days, asked))
    assert set(rewards[True]) == {1}
    assert min(rewards[False]) >= 0 and max(rewards[False]) < 0.8


@pytest.mark.parametrize("rules", ["strict", "official"])
@pytest.mark.parametrize("preset", PRESETS)
def test_ignoring_the_query_or_never_travelling_earns_next_to_nothing(preset, rules, passing, real_rows, real_database):
    reward, most = Reward(preset, rules=rules, database=real_database).score_answer, sum(PRESETS[preset].values())
    longest = max((days for days, _ in passing), key=len)
    town = [
        {**values, "transportation": f"Walk, {values['current_city']}"} for values in longest if not is_travel(values)
    ]
    for fixed in (longest, [{**town[0], "day": number} for number in range(1, 8)]):
        assert mean(reward(fixed, asked) for asked in real_rows["validation"]) < 0.05 * most
    for days, asked in passing:
        grounded = [{**values, "transportation": "-"} for values in days]
        one_way = [*days[:-1], {**days[-2], "day": len(days)}]
        assert (
            max(reward(grounded, asked), reward(one_way, asked), reward(days, {**asked, "dest": "Maine"})) < 0.05 * most
        )


def test_a_skeleton_earns_next_to_nothing():
    skeleton = by_road("Taxi", **{f"{field}_{n}": "-" for field in (*IN_TOWN, "accommodation") for n in (1, 2)})
    assert 0 < Reward("dense").score_answer(skeleton, row()) < 0.05


def test_weights_may_name_single_constraints():
    reward = Reward({"budget": 1, "room_rule": 2, "diverse_restaurants": 4}).score_answer
    assert reward(plan(), row()) == 7  # a constraint that isn't asked for is met
    assert reward(plan(), row(budget=1)) == 6
    assert reward(plan(dinner_1=CAFE), row(house_rule="pets")) == 1
    assert reward(plan(lunch_2="Invented, Brindlemoor"), row()) == 4  # the hard ones aren't judged


TEXT = "\n".join(
    f"Day {value}:" if key == "day" else f"{key.replace('_', ' ').title()}: {value}"
    for values in plan()
    for key, value in values.items()
)


def test_json_answers_leave_the_text_rules_out():
    as_json, remark = json.dumps(plan()), json.dumps(plan(breakfast_2=f"{CAFE} (and a steak)"))
    answers = [plan(), as_json, f"<think>So.</think>\n```json\n{as_json}\n```", json.dumps({"plan": plan()})]
    json_only = Reward("final", answers="json").score_answer
    assert [json_only(answer, row()) for answer in answers] == [1] * 4
    assert [json_only(answer, row()) for answer in (TEXT, f"Here it is: {as_json}", remark)] == [0] * 3
    assert Reward("final").score_answer(TEXT, row()) == 1
    with pytest.raises(InputError, match='"any", or "json"'):
        Reward(answers="yaml")


@pytest.mark.parametrize(
    "cut",
    [
        TEXT[: TEXT.index("Lunch: Thistle")],
        json.dumps(plan())[:-60],
        "<think>First the flights, then",
        "First the flights, then " * 20,
    ],
)
@pytest.mark.parametrize("answers", ["any", "json"])
def test_many_answers_that_look_cut_off_warn_once(cut, answers):
    reward, asked = Reward("dense", answers=answers), row()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", TravelPlannerWarning)
        for answer in [json.dumps(plan()), "I can't.", json.dumps(plan()[::2])] * 130 + [cut]:
            reward.score_answer(answer, asked)
        assert not caught
        for answer in [cut, json.dumps(plan())] * 20:
            reward.score_answer(answer, asked)
    expected = 0 if answers == "json" and cut.startswith("Day") else 1  # such text is no JSON, whole or cut
    assert (sum("look cut off" in str(warning.message) for warning in caught), reward.cut_off) == (
        expected,
        21 * expected,
    )


def test_the_schema_fits_good_plans_and_no_other_shape(passing):
    jsonschema.Draft202012Validator.check_schema(plan_schema())
    for days, _ in passing:
        jsonschema.validate(days, plan_schema(days=len(days)))
    jsonschema.validate({"plan": plan()}, plan_schema(as_object=True))
    is_valid = jsonschema.Draft202012Validator(plan_schema(days=3)).is_valid
    assert not any(map(is_valid, [plan()[:2], plan(lunch_2=None), plan(note_2=HOUSE), [day(1, OUT), {}, {}], "plan"]))
    with pytest.raises(InputError, match="trip's length"):
        plan_schema(days=0)
