"""Answers that must be a JSON plan and nothing else."""

import json

import pytest

from travelplanner_metric import parse_plan
from travelplanner_metric.parsing import MAX_ANSWER_LENGTH, MAX_NESTING, parse_json_answer

PLAN = [
    {"day": 1, "current_city": "Vexley", "lunch": " Café Anchor ($5) ", "dinner": None, "notes": ["x"]},
    {"Day": 2, "Lunch": {"name": "Nowhere"}},
    {},
]
JSON = json.dumps(PLAN, indent=1)


@pytest.mark.parametrize("body", [JSON, json.dumps({"plan": PLAN})])
@pytest.mark.parametrize(
    "template",
    [
        "{}",
        "\ufeff \r\n{}\r\n",
        "```json\n{}\n```",
        "```\n{}```\n",
        "<answer>{}</answer>",
        "<think>Perhaps [1], or {{}}?</think>\n<answer>\n```json\n{}\n```\n</answer>",
        "The prompt holds the opening tag.</think>{}",
    ],
)
def test_a_plan_comes_back_as_written(template, body):
    assert parse_json_answer(template.format(body)).days == PLAN
    assert parse_plan(template.format(body)) == PLAN


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (None, "No plan was given"),
        (JSON.encode(), "not text"),
        ("", "Expecting value"),
        ("Day 1:\nCurrent City: Vexley", "Expecting value"),
        (f"Here it is: {JSON}", "Expecting value"),
        (f"{JSON}\nThen we fly to the moon.", "Extra data"),
        (f"{JSON}{JSON}", "Extra data"),
        (f"```json\n{JSON}\n```\n```json\n{JSON}\n```", "Extra data"),
        (f"```python\n{JSON}\n```", "Expecting value"),
        (f"<answer>{JSON}", "Expecting value"),
        (f"<think>{JSON}", "Expecting value"),
        (f"<think>{JSON}</think>", "Expecting value"),
        (JSON[:-1], "Expecting"),
        (repr(PLAN), "double quotes"),
        ('[{"dinner": "A", "lunch": "-", "dinner": "B"}]', '"dinner" is repeated'),
        (f'{{"plan": [], "plan": {JSON}}}', '"plan" is repeated'),
        ('[{"lunch": NaN}]', "NaN"),
        ("[]", "list of days"),
        ("[{}]", "list of days"),
        ('[{"error": "no flights"}]', "list of days"),
        (json.dumps(PLAN[0]), "list of days"),
        (json.dumps([*PLAN, "and then Paris"]), "list of days"),
        (json.dumps({"plan": PLAN, "also": "Paris"}), "list of days"),
        (json.dumps({"plan": JSON}), "list of days"),
        (JSON.rjust(MAX_ANSWER_LENGTH + 1), "longer than"),
        ("[" * 100_000, "nested deeper"),
        ('[{"lunch":' + '{"x":"}","y":' * 300 + "1" + "}" * 301 + "]", "nested deeper"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_anything_else_has_no_days_and_a_reason(text, reason):
    parsed = parse_json_answer(text)
    assert parsed.days == []
    assert reason in parsed.why_empty


def test_the_limit_on_nesting_is_exact():
    def nested(depth):
        return '[{"lunch":' + "[" * (depth - 2) + "]" * (depth - 2) + "}, {}]"

    assert parse_json_answer(nested(MAX_NESTING)).days
    assert not parse_json_answer(nested(MAX_NESTING + 1)).days
