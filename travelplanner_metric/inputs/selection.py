"""Chooses queries by their level and length."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from ..core import InputError, quoted, whole_number
from ..data import Request, Row

_Row = TypeVar("_Row", bound=Row | Request)
Choice = str | int | Iterable[str | int] | None


def select_rows(rows: Sequence[_Row], *, level: Choice = None, days: Choice = None) -> list[_Row]:
    """The rows of those levels and lengths. Each is one value, several, or several joined by commas."""
    chosen = list(rows)
    asked = {"level": _values(level), "days": _values(days)}
    for column, wanted in asked.items():
        present = {_cell(row, column) for row in rows}
        if unknown := [value for value in wanted if value not in present]:
            choices = ", ".join(sorted(present - {"none"})) or "none, since the rows lack that column"
            raise InputError(f"No query has {column} {quoted(unknown[0])}. Choose from: {choices}.")
        chosen = [row for row in chosen if not wanted or _cell(row, column) in wanted]
    if rows and not chosen:
        both = " and ".join(f"{column} {' or '.join(wanted)}" for column, wanted in asked.items())
        raise InputError(f"No query has both {both}. Choose other values, or leave one out.")
    return chosen


def _values(choice: Choice) -> list[str]:
    if choice is None:
        return []
    items = choice if isinstance(choice, Iterable) and not isinstance(choice, str) else [choice]
    return [_spelled(value) for item in items for value in str(item).split(",")]


def _cell(row: Row | Request, column: str) -> str:
    return _spelled(getattr(row, column) if isinstance(row, Request) else row.get(column))


def _spelled(value: object) -> str:
    return str(whole_number(value) or value).strip().lower()
