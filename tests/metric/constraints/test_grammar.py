"""What the strict rules allow, value by value. Each refused plan passes the official rules."""

import pytest
from support import failed
from trips import BACK, CAFE, FLIGHT_OUT, HOUSE, MUSEUM, OUT, by_road, failures, plan, row, staying_at, verdict

from travelplanner_metric import judge
from travelplanner_metric.constraints.grammar import is_a_form_of
from travelplanner_metric.data import UNUSED_DAY

FLIGHT = f"Flight Number: {FLIGHT_OUT.flight_number}, {OUT}"
SANDBOX, COMPLETE, ROUTE = "within_sandbox", "complete_information", "reasonable_city_route"


@pytest.mark.parametrize(
    "transport",
    [
        f"TAXI {OUT}",
        f"Taxi: {OUT}, Cost: $1,204.50",
        f"Taxi, {OUT}(Verrow), duration: 1 hour 5 mins, distance: 1,204 km, cost: 60",
        f"Taxi, {OUT}, Duration: 2h 5m; Distance: 80 miles; Price: 60 USD.",
        f"{FLIGHT}, Departure Time: 9:05 PM, Arrival Time: -",
        f"{FLIGHT}, departure: 09:05, arrival: 10:40, (price: $90 per person)",
    ],
)
def test_a_journey_is_a_mode_a_leg_and_figures(transport):
    assert failures(plan(transportation_1=transport), "strict") == set()


@pytest.mark.parametrize(
    "transport",
    [
        f"Taxi, {OUT}, then the night train",
        f"Taxi, {OUT}, duration: as long as the bus",
        f"Taxi, {OUT}, cost: 60 by train",
        f"Taxi, {OUT}, driver: 1",
        f"Taxi, {OUT}, 60",
        f"Taxi, {OUT}, {BACK}",
        f"Taxi, {OUT}(by train)",
        f"Taxi, {OUT}(Verrow) by train",
        f"Taxi, {OUT}, cost: 60\nand a train",
        f"No taxi, {OUT}",
        f"Taxi or train, {OUT}",
        f"Taxidermy, {OUT}",
        "Taxi, Quillhaven Brindlemoor",
        f"Train, not {FLIGHT}",
        f"{FLIGHT}, Taxi",
        f"Taxi, {OUT}" + ", cost: 1" * 100,
    ],
)
def test_any_other_word_in_a_journey_is_refused(transport):
    assert failures(plan(transportation_1=transport)) == set()
    assert SANDBOX in failures(plan(transportation_1=transport), "strict")


def test_a_taxi_can_t_be_billed_as_self_driving():
    days = by_road(
        "Taxi", **{f"transportation_{n}": f"Taxi, {leg}, no self-driving needed" for n, leg in ((1, OUT), (3, BACK))}
    )
    assert verdict(days).cost == verdict(by_road("Self-driving")).cost < verdict(by_road("Taxi")).cost
    assert (failures(days, "strict"), verdict(days, "strict").cost) == ({SANDBOX}, None)


@pytest.mark.parametrize("transport", ["Fly from Brindlemoor to Las Vegas and back", "Walk in Brindlemoor", None, 0])
def test_a_day_in_town_has_blank_transport(transport):
    assert failures(plan(transportation_2=transport), transportation="no self-driving") == set()
    assert failures(plan(transportation_2=transport), "strict") == {SANDBOX}


@pytest.mark.parametrize(
    "edits",
    [
        {"current_city_1": f"By train {OUT}"},
        {"current_city_1": f"{OUT}, via Las Vegas"},
        {"current_city_2": "Brindlemoor(and Las Vegas)"},
        {"current_city_2": "Brindlemoor(Verrow) and Las Vegas"},
        {"current_city_3": "from Brindlemoor to Quillhaven(Verrow)"},
    ],
)
def test_current_city_is_its_cities_and_no_hard_check_is_judged_without_a_route(edits):
    assert failures(plan(**edits)) == set()
    judged = verdict(plan(**edits), "strict")
    assert (failed(judged), judged.hard, judged.cost) == ({ROUTE}, None, None)


@pytest.mark.parametrize("after", ["(Verrow)", " (Verrow)", " (Average Cost: 12)", "(Verrow) (price: $9/night)", " "])
def test_a_state_or_a_price_may_follow_the_city(after):
    assert failures(plan(breakfast_2=CAFE + after), "strict") == set()


@pytest.mark.parametrize(
    "after", ["(Ohio)", " (twice)", " (12)", "(Verrow) and a steak", " (cost: 9 and a steak)", "()"]
)
def test_nothing_else_may(after):
    for edits in ({"breakfast_2": CAFE + after}, {"attraction_2": f"{MUSEUM}{after};"}):
        assert (failures(plan(**edits)), failures(plan(**edits), "strict")) == (set(), {SANDBOX})


def test_a_state_that_the_row_can_t_confirm_is_unverified():
    judged = judge(plan(breakfast_2=f"{CAFE}(Verrow)"), row(), rules="strict", database="reference")
    assert (failed(judged), judged.unverified) == ({SANDBOX}, True)


@pytest.mark.parametrize(
    ("written", "name", "allowed"),
    [
        ("Quiet room", "Quiet room at the mill", True),
        ("Quiet  room at the mill", "*Quiet room  at the mill!", True),
        ("Bright, quiet", "Bright, quiet, cheap", True),
        ("with a terrace", "Loft\nwith a terrace", True),
        ("Mill", "Mill", True),
        ("Quiet", "Quiet room at the mill", False),
        ("Quiet ro", "Quiet room at the mill", False),
        ("room at the mill", "Quiet room at the mill", False),
        ("Salt &", "Salt & Lime", False),
        ("and", "Salt and Lime", False),
        ("with a", "Loft\nwith a terrace", False),
    ],
)
def test_a_name_is_whole_or_its_first_words(written, name, allowed):
    assert is_a_form_of(written, name) == allowed


def test_a_name_s_middle_or_end_is_refused_even_where_it_singles_out_the_row():
    assert failures(staying_at("Quiet room, Brindlemoor"), "strict") == set()
    for days in (plan(lunch_2="Noodle Bar, Brindlemoor"), staying_at(HOUSE.removeprefix("Quiet "))):
        assert (failures(days), failures(days, "strict")) == (set(), {SANDBOX})


@pytest.mark.parametrize(
    "days",
    [
        [*plan(), {}, {}],
        [*plan(), {"days": 4, "current_city": UNUSED_DAY, "lunch": "-", "dinner": ""}],
        plan(day_1="Day 1", day_2="2", day_3=3.0),
        [{key: value for key, value in day.items() if key != "day"} for day in plan()],
    ],
)
def test_padding_and_day_numbers_that_are_allowed(days):
    assert failures(days, "strict") == set()


@pytest.mark.parametrize(
    "days",
    [
        [*plan(), plan()[1]],
        [*plan(), {}, "and then Las Vegas"],
        [*plan(), {"current_city": UNUSED_DAY, "dinner": CAFE}],
        plan(day_1=0, day_2=1, day_3=2),
        plan(day_2=3),
        plan(day_2="2, in Las Vegas"),
        plan(days_2=7),
        plan(supper_2=CAFE),
    ],
)
def test_further_days_wrong_numbers_and_other_keys_are_refused(days):
    assert (failures(days), failures(days, "strict")) == (set(), {COMPLETE})


def test_honest_real_plans_lose_next_to_nothing(cases, real_rows, real_database):
    def passes(days, asked):
        return judge(days, asked, rules="strict", database=real_database).passed

    assert [r["sample_id"] for r in real_rows["train"] if not passes(r["annotated_plan_days"], r)] == [42]
    assert sum(passes(days, asked) for name, asked, days, _ in cases if name != "edited") == 195
