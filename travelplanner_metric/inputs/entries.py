"""Reads one record of a submission, whatever file it came from."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from ..core import InputError, column_key, listed, quoted, whole_number
from ..parsing import MAX_ANSWER_LENGTH, MAX_NESTING
from .json_records import TOO_DEEP
from .objects import ABSENT, is_empty
from .predictions import Undelivered

LABEL_KEYS = ("idx", "sample_id", "attempt", "split", "query")


class Entry(NamedTuple):
    """One answer in a submission."""

    where: str  # "line 3", "row 3" or a file's name
    prediction: object
    idx: int | None = None
    attempt: str | None = None
    split: str | None = None
    query: str | None = None


def answer_keys(field: str | None) -> tuple[str, ...]:
    """The keys, one of which a record must have. A field with dots may be a key, or a path that starts with one."""
    return ("plan", "text") if field is None else (column_key(field), column_key(field.partition(".")[0]))


def read_entry(where: str, record: Any, name: str, *, field: str | None = None, with_id: bool = True) -> Entry:
    if record is None:
        return Entry(where, None)
    if not isinstance(record, dict):
        raise InputError(
            f'{name}, {where}: not a record (it is {quoted(record)}). Write it as {{"idx": 1, "plan": [...]}}, '
            "with null for no plan."
        )
    fields = {column_key(key): value for key, value in record.items()}
    prediction = _plan_or_text(fields) if field is None else _decoded(_value_at(fields, field))
    if prediction is ABSENT:
        wanted = 'a "plan" or a "text"' if field is None else f"the field {quoted(field)}"
        raise InputError(f"{name}, {where}: not a record with {wanted}. {field_advice(record)}")
    if "plan" in fields and "plan" not in record and isinstance(prediction, list):
        # Whatever changed the case of the record's keys has changed the days' too.
        prediction = [
            {column_key(k): v for k, v in day.items()} if isinstance(day, dict) else day for day in prediction
        ]
    if record.get(TOO_DEEP):
        prediction = Undelivered(f"The answer is nested more than {MAX_NESTING} levels deep.")

    given = {key: fields[key] for key in LABEL_KEYS if fields.get(key) not in (None, "")}
    attempt = given.get("attempt")
    if attempt is not None:
        attempt = str(attempt if (number := whole_number(attempt)) is None else number).strip()
    split, query = (value if isinstance(value := given.get(key), str) else None for key in ("split", "query"))
    idx = _id_of(given, f"{name}, {where}") if with_id else None
    return Entry(where, prediction, idx, attempt, split and split.strip().lower(), query)


def field_advice(record: dict[str, Any]) -> str:
    """Of a record's other values, the longest is most likely the answer."""
    keys = [key for key in record if key and key != TOO_DEEP]
    has = f"Its keys are {listed(list(map(quoted, keys))) or 'none'}."
    if others := [key for key in keys if column_key(key) not in LABEL_KEYS]:
        answers = [key for key in others if column_key(key) not in ("prompt", "input", "reference_information")]
        likeliest = max(answers or others, key=lambda key: len(str(record[key])))
        shown = likeliest if likeliest.isidentifier() else quoted(likeliest)
        return f"{has} Name the one with the answer, as in --field {shown} (field= in Python)."
    return f'{has} Add "plan", with null for no plan.'


def _id_of(given: dict[str, Any], place: str) -> int | None:
    ids = {key: whole_number(given[key]) for key in ("idx", "sample_id") if key in given}
    idx = ids.get("sample_id", ids.get("idx"))
    # Beside a sample_id, idx may be a position counted from 0.
    if ids and (idx is None or ids.get("idx", idx) not in (idx, idx - 1)):
        shown = " and ".join(f"{key} {quoted(given[key])}" for key in ids)
        by_text = ", or use --match query" if "query" in given else ""
        raise InputError(f"{place}: can't tell the query from {shown}. Give its sample_id as a whole number{by_text}.")
    return idx


def _plan_or_text(fields: dict[str, Any]) -> Any:
    if "plan" not in fields and "text" not in fields:
        return ABSENT
    plan, text = _decoded(fields.get("plan")), fields.get("text")
    return text if is_empty(plan) and not is_empty(text) else plan


def _value_at(fields: dict[str, Any], field: str) -> Any:
    """`choices.0.text` is a path, unless it is a key. A null or an empty list on the way means no answer."""
    if column_key(field) in fields:
        return fields[column_key(field)]
    value: Any = fields
    for step in field.split("."):
        if isinstance(value, dict):
            value = {column_key(key): item for key, item in value.items()}.get(column_key(step), ABSENT)
        elif is_empty(value):
            return None
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return ABSENT
    return value


def _decoded(plan: Any) -> Any:
    """A plan stored as a JSON string is that plan. Any other string is an answer to be parsed."""
    if isinstance(plan, str) and len(plan) <= MAX_ANSWER_LENGTH:
        with suppress(ValueError, RecursionError):
            value = json.loads(plan) if plan else None
            if value is None or (isinstance(value, list) and all(isinstance(day, dict) for day in value)):
                return value
    return plan
