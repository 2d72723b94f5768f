"""The cost enquiry of sole-planning: what one day costs under the official rules."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from travelplanner_metric.constraints import Trip, within_sandbox
from travelplanner_metric.core import quoted, read_literal, whole_number
from travelplanner_metric.data import CONSTRAINTS, FIELDS, Query, Request, Row, is_filled, read_request
from travelplanner_metric.parsing import MAX_ANSWER_LENGTH
from travelplanner_metric.sandbox import Database, DatabaseOption, Sandbox

from .outcomes import Result, bad_argument
from .tables import database_for


def cost_enquiry(day: str | Mapping[str, Any], row: Row, *, database: DatabaseOption = "auto") -> str:
    """The day's cost, or a sentence for each entry that isn't in the sandbox.

    Args:
        day: One day of a plan with its `people_number`, as a dict or as JSON.
        row: The query's row, from any split. Its labels aren't read.
        database: As for `score`.
    """
    request = read_request(row)
    return enquire(day, request, database_for(request, database)).observation


def enquire(day: object, request: Request, database: Database) -> Result:
    if isinstance(day, str):
        try:
            day = read_literal(day[:MAX_ANSWER_LENGTH])
        except ValueError:
            return bad_argument("The day is not valid JSON. Give one day as a JSON object, with people_number.")
    if not isinstance(day, Mapping) or not any(field in day for field in FIELDS):
        return bad_argument(f"Give one day as a JSON object, with people_number and any of {', '.join(FIELDS)}.")
    try:
        people = whole_number(day.get("people_number"))
    except OverflowError:
        people = None
    if people is None or people < 1:
        return bad_argument(f"people_number must be a whole number from 1, not {quoted(day.get('people_number'))}.")

    query = _for_party(request, people)
    problems, unsettled = [], []
    for field, value in _entries(day):
        trip = Trip([{"current_city": day.get("current_city"), field: value}], query, Sandbox(query, database))
        if failure := next(within_sandbox(trip), None):
            if trip.sandbox.unverified:
                unsettled.append(f"{quoted(value)} can't be looked up, because its table is missing from the database.")
            else:
                problems.append(str(failure._replace(day=None)))
    if problems or unsettled:
        observation = " ".join(["The day can't be costed.", *problems, *unsettled])
        return Result(observation, "argument_error" if problems else "missing_table")
    total = Trip([day], query, Sandbox(query, database)).bill.total
    return Result(f"The day costs ${round(total, 2)} for {people} {'person' if people == 1 else 'people'}.")


def _entries(day: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    """Each entry apart, to tell one that is missing from one that can't be looked up."""
    for field in FIELDS:
        value = day.get(field)
        if field == "attraction" and isinstance(value, str) and is_filled(value):
            yield from ((field, f"{piece};") for piece in value.split(";")[:-1])
        elif is_filled(value):
            yield field, value


def _for_party(request: Request, people: int) -> Query:
    """The party is the one that the agent names, so that no label shows through."""
    unlabelled = {field.name: getattr(request, field.name) for field in fields(Request)}
    unlabelled.update(dict.fromkeys(CONSTRAINTS), visiting_city_number=0, budget=0)
    return Query(**unlabelled, people_number=people)
