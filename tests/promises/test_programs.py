"""A program written against release 0.1.0 keeps working."""

import pytest
from promises import broken, program


@pytest.mark.parametrize("part", program.PARTS)
def test_it_sees_what_it_saw(part, seen, stored):
    if part == "tasks":
        pytest.importorskip("inspect_ai", reason="the agents extra (inspect-ai) is not installed")
    assert broken(seen[part], program.PARTS[part](stored / "sample")) == []


def test_what_counts_as_broken():
    then = {"a": [1, {"b": "rules:strict-v1"}], "reasons": {"budget": "Too dear."}}
    assert broken(then, {"a": (1, {"b": "rules:strict-v2", "c": 3}), "reasons": {"budget": "Over budget."}}) == []
    assert broken(then, {"a": [2, {"b": "rules:official-v1"}], "reasons": {}}) == [
        "/a/0 was 1, and is 2",
        "/a/1/b was 'rules:strict-v1', and is 'rules:official-v1'",
        "/reasons/budget is gone",
    ]
    assert len(broken(then, {**then, "a": [1]})) == 1
