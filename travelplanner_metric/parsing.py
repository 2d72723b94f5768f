"""Reads a model's answer as a plan."""

import json
from typing import Any, NamedTuple

from .query import Request, Row, read_request


class Parsed(NamedTuple):
    days: list[Any]
    why_empty: str = "No plan was found in the answer."


def parse_answer(text: str, request: Request | None) -> Parsed:
    try:
        days = json.loads(text)
    except (ValueError, RecursionError):
        return Parsed([])
    return Parsed(days if isinstance(days, list) else [])


def parse_plan(text: str, reference: Row | None = None) -> list[Any]:
    """The plan in a model's answer, as a list of days. It is empty if there is none."""
    return parse_answer(text, None if reference is None else read_request(reference)).days
