"""Plans written as JSON or Python literals, and the choice among drafts."""

import json

import pytest

from travelplanner_metric import judge, parse_plan
from travelplanner_metric.parsing import MAX_ANSWER_LENGTH, MAX_NESTING, parse_answer


@pytest.fixture
def row(sample_rows):
    return sample_rows["validation"][0]


@pytest.fixture
def plan(solutions):
    return solutions["validation"][0]


@pytest.fixture
def draft(plan):
    return [{**day, "dinner": "First Thought, Tansy Ferry"} for day in plan]


def pretty(value):
    return json.dumps(value, indent=2)


def lines(plan):
    return "\n\n".join(
        "\n".join([f"Day {day['day']}:", *(f"{key.replace('_', ' ').title()}: {day[key]}" for key in list(day)[1:])])
        for day in plan
    )


WRITINGS = {
    "bare": json.dumps,
    "python": repr,
    "byte order mark and CRLF": lambda plan: "\ufeff" + pretty(plan).replace("\n", "\r\n"),
    "fenced": lambda plan: f"Here it is [finally]:\n```json\n{pretty(plan)}\n```\nEnjoy {{your}} trip!",
    "assigned": lambda plan: f"```python\nplan = {plan!r}\nprint(plan)\n```",
    "answer tags": lambda plan: f"I'll use <answer></answer> tags.\n<answer>{pretty(plan)}</answer>",
    "answer tag left open": lambda plan: f"<think>Hmm.</think><answer>\n{pretty(plan)}",
    "wrapper": lambda plan: pretty({"travel_plan": plan}),
    "wrapper named days": lambda plan: f"Plan: {pretty({'total': 5, 'days': plan})}",
    "two wrappers": lambda plan: "So: " + repr({"result": {"trip": plan}, "costs": {"lunch": 5, "dinner": 9}}),
    "record": lambda plan: json.dumps({"idx": 1, "days": 3, "query": "Plan a trip.", "plan": plan}),
    "string in a wrapper": lambda plan: json.dumps({"answer": json.dumps(plan)}),
    "text in a wrapper": lambda plan: json.dumps({"plan": lines(plan)}),
    "text after a lead-in": lambda plan: f"Sure! Here is the 3-day trip: {lines(plan)}",
    "text in tags": lambda plan: f"<plan>{lines(plan)}</plan><|eot_id|>",
    "text on one line": lambda plan: " ".join(lines(plan).split("\n")).replace("  Day", " Day"),
    "encoded twice": lambda plan: json.dumps(json.dumps(plan)),
    "escaped line breaks": lambda plan: "Plan:\\n" + pretty(plan).replace("\n", "\\n"),
    "trailing commas": lambda plan: pretty(plan).replace('"\n', '",\n').replace("}\n", "},\n"),
    "no commas": lambda plan: pretty(plan).replace(",\n", "\n"),
    "comments": lambda plan: pretty(plan).replace('",\n', '", // it\'s "fine"\n').replace("[\n", "[ # start\n"),
    "bare keys": lambda plan: pretty(plan).replace('    "', "    ").replace('": ', ": "),
    "curly quotes": lambda plan: pretty(plan).replace(' "', " “").replace('"', "”"),
    "no closing bracket": lambda plan: pretty(plan)[:-1] + "\nThat's all, I hope it's fine.",
    "a line for each day": lambda plan: "\n".join(map(json.dumps, plan)),
    "a block for each day": lambda plan: "\n".join(f"Next:\n```json\n{pretty(day)}\n```" for day in plan),
    "finish action": lambda plan: f"Action 1: CostEnquiry[{json.dumps(plan[0])}]\nAction 2: Finish[{plan!r}]",
    "keys in another case": lambda plan: pretty([{k.replace("_", " ").title(): v for k, v in d.items()} for d in plan]),
    "a space in one key": lambda plan: json.dumps(plan).replace('"lunch"', '" lunch"', 1),
    "keyed by day": lambda plan: pretty({f"Day {day['day']}": dict(list(day.items())[1:]) for day in plan}),
}


@pytest.mark.parametrize("writing", WRITINGS)
def test_reads_the_plan_however_it_is_written(writing, plan, row):
    text = WRITINGS[writing](plan)
    assert parse_plan(text, row) == plan
    assert parse_plan(text) == plan


@pytest.mark.parametrize("write", [json.dumps, repr, WRITINGS["fenced"]])
def test_oddities_stay(write, plan, row):
    plan[0] |= {"lunch": None, "breakfast": "N/A", "notes": ["x"], "dinner": " Café Anchor, Tansy Ferry ($20) "}
    plan[1] |= {"attraction": "Anchor Clock Museum", "lunch": ["Café Anchor"], "dinner": "<think>\\ '\" \U0001f600"}
    del plan[2]["dinner"]
    plan += [{}, None, {}]
    assert parse_plan(write(plan), row) == plan


def test_another_format_is_rewritten_but_not_completed(row):
    day = {
        "Day": 1,
        "City": "from Quillhaven to Tansy Ferry",
        "Transport": {"mode": "flight", "flight_number": "F9000059"},
        "Meals": {"Lunch": {"name": "Café Anchor", "cost": 12}, "Dinner": "Nowhere"},
        "Attractions": ["Anchor Clock Museum", {"name": "Invented Tower", "city": "Vexley"}],
    }
    assert parse_plan(json.dumps([day]), row) == [
        {
            "day": 1,
            "current_city": "from Quillhaven to Tansy Ferry",
            "transportation": "Flight Number: F9000059, from Quillhaven to Tansy Ferry",
            "lunch": "Café Anchor, Tansy Ferry",
            "dinner": "Nowhere",
            "attraction": "Anchor Clock Museum, Tansy Ferry;Invented Tower, Vexley;",
        }
    ]


def test_an_unescaped_quote_stays_in_its_name(plan):
    plan[1]["lunch"] = "Ottoline's 'Best', Tansy Ferry"
    assert parse_plan(json.dumps(plan, ensure_ascii=False).replace('"', "'")) == plan


@pytest.mark.parametrize("write", [pretty, repr, lambda plan: pretty({"plan": plan})])
def test_a_cut_off_plan_keeps_its_complete_days(write, plan, row):
    text = write(plan)
    for cut in range(1, text.rindex("]")):
        assert parse_plan(text[:cut], row) == plan[: text[:cut].count("}")]


@pytest.mark.parametrize("first", [pretty, repr, lines])
@pytest.mark.parametrize("last", [pretty, repr, lines])
def test_the_last_full_plan_counts_even_if_it_is_worse(first, last, plan, draft, row):
    text = f"{first(plan)}\n\nOn second thoughts:\n\n{last(draft)}"
    assert parse_plan(text, row) == draft
    assert parse_plan(text) == draft


@pytest.mark.parametrize("write", [pretty, lines])
def test_a_fragment_or_a_recap_does_not_replace_the_plan(write, plan, draft, row):
    recap = "Summary:\nDay 1: fly out\n- Dinner: Café Anchor\nDay 2: museums\nDay 3: fly home"
    for after in (write(draft[:1]), write(draft)[:500], recap):
        assert parse_plan(f"{write(plan)}\n\n{after}", row) == plan


def bill(plan, amount):
    return [{key: value if key in ("day", "current_city") else amount for key, value in day.items()} for day in plan]


@pytest.mark.parametrize("write_plan", [pretty, lines])
@pytest.mark.parametrize("write_bill", [pretty, lines])
@pytest.mark.parametrize("amount", [10, "$10", "About $12", "10 USD", "2 nights x $40 = $80"])
def test_amounts_do_not_replace_the_plan(write_plan, write_bill, amount, plan, row):
    assert parse_plan(f"{write_plan(plan)}\n\nIt comes to:\n\n{write_bill(bill(plan, amount))}", row) == plan


def test_a_bill_does_not_replace_the_plan(plan, draft, row):
    totals = [{"day": day["day"], "current_city": day["current_city"], "cost": 100} for day in plan]
    assert parse_plan(pretty({"plan": plan, "costs": totals}), row) == plan
    assert parse_plan(pretty(totals), row) == totals
    assert parse_plan(f"{pretty(totals)}\nFinal plan:\n{lines(plan)}\n\n{json.dumps(totals[0])}", row) == plan
    paid_for = [{key: value for key, value in day.items() if key != "attraction"} for day in draft]
    for write in (pretty, lines):
        assert parse_plan(f"{write(plan)}\n\n### Daily cost breakdown\n\n{lines(paid_for)}", row) == plan
    assert parse_plan(f"Budget:\n{lines(plan)}", row) == plan


@pytest.mark.parametrize("write", [pretty, lines])
@pytest.mark.parametrize("heading", ["Revised itinerary within budget:", "**Adjusted to fit the budget**", "Costs:"])
def test_a_whole_plan_is_no_bill(write, heading, plan, draft, row):
    assert parse_plan(f"{write(plan)}\n\n{heading}\n\n{lines(draft)}", row) == draft


def test_a_plan_after_a_broken_draft_is_found(plan, draft, row):
    for cut in range(1, len(pretty(draft)) - 5, 7):
        assert parse_plan(f"{pretty(draft)[:cut]}\n\nLet me start again.\n{pretty(plan)}", row) == plan


@pytest.mark.parametrize(
    "template", ["<think>{}</think>I can't.", "<think>{}", "{}</think>", "{}<answer>No plan fits.</answer>"]
)
def test_a_plan_in_the_reasoning_is_no_answer(template, plan):
    parsed = parse_answer(template.format(pretty(plan)), None)
    assert parsed.days == []
    assert "reasoning" in parsed.why_empty


def test_an_answer_tag_in_the_reasoning_is_no_answer(plan, draft):
    assert parse_plan(f"<think><answer>{pretty(draft)}</answer></think>{pretty(plan)}") == plan


@pytest.mark.parametrize(
    "text",
    [
        None,
        7,
        b"[]",
        "",
        "[]",
        "null",
        '["Sorry."]',
        '{"error": "no flights"}',
        '{"transportation": 300, "accommodation": 500}',
        "I'm sorry, but no plan fits: the flight on day 1 is over budget.",
        "Day 1: I can't plan this.",
        'CostEnquiry[{"day": 1, "current_city": "Vexley", "people_number": 2}]',
    ],
)
def test_a_refusal_is_undelivered(text, row):
    assert parse_plan(text, row) == []
    assert parse_plan(text) == []


def test_nothing_is_executed(tmp_path):
    call = f"__import__('os').mkdir({str(tmp_path / 'made')!r})"
    assert parse_plan(f"[{{'current_city': 'Vexley', 'lunch': {call}}}]")[0]["current_city"] == "Vexley"
    assert not list(tmp_path.iterdir())


def test_the_limit_on_length(plan, row):
    text = json.dumps(plan).rjust(MAX_ANSWER_LENGTH)
    assert judge(text, row).passed
    verdict = judge(text + " ", row)
    assert not verdict.delivered
    assert f"{MAX_ANSWER_LENGTH:,} characters" in verdict.reasons["delivery"]


def test_the_limit_on_nesting(plan, row):
    def nested(depth):
        return "[" * (depth - 2) + json.dumps(plan) + "]" * (depth - 2)

    assert judge(nested(MAX_NESTING), row).passed
    assert judge("[] {} " * 500 + nested(2), row).passed
    verdict = judge(nested(MAX_NESTING + 1), row)
    assert not verdict.delivered
    assert f"limit of {MAX_NESTING}" in verdict.reasons["delivery"]
