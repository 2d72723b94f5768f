"""Finds the plans that an answer writes as JSON or Python literals."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..data import FIELDS, PLAN_FIELDS
from .labels import GROUP, day_number, label_of
from .literals import LiteralReader, OpenList, OpenObject
from .markup import is_price, says_nothing

_KEYS = r"days?[ _]?\d{0,2}|current[ _]?city|transportation|breakfast|lunch|dinner|attractions?|accommodation"
_WRAPPERS = r"(?:travel[ _]?|final[ _]?)?(?:plan|itinerary|answer)"
_FIRST_LETTER = "(?=[abcdfilpt])"  # of all those, to pass over other keys at once
# An object is worth reading if one of these keys comes before its next brace.
_START = re.compile(rf"""\{{(?:[^{{}}]*,)??\s*["'“]?(?i:{_FIRST_LETTER}(?:{_KEYS}|{_WRAPPERS}))["'”]?[ ]?:""")
_LIST_START = re.compile(r"""\[(?:[\s,\d]|\{\}|null|None|"[^"\n]*"|(?:#|//)[^\n]*\n)*""")
_DAY_KEY = re.compile(r"\W{0,3}day[ _-]?\w|\d{1,2}$", re.IGNORECASE)
_NEXT_OBJECT = re.compile(r"[\s,]*")
_FIELD_KEYS = frozenset(PLAN_FIELDS)
_NUMBER_KEYS = ("days", "day", "Day", "Days", "DAY", "DAYS", "day_number")
_LOOK_BACK = 300
# Each error from `json` counts the lines before it, so many of them would take quadratic time.
_STRICT_TRIES = 8
_DECODER = json.JSONDecoder()


@dataclass
class JsonDraft:
    days: list[Any]
    start: int
    end: int
    is_cut_off: bool

    def is_bill(self) -> bool:
        """Whether the days hold amounts and name no transport or place."""
        has_amounts = False
        for day in self.days:
            for key, value in day.items() if isinstance(day, dict) else ():
                if not _names_something(value):
                    has_amounts = has_amounts or key not in _NUMBER_KEYS
                elif value and label_of(key) in (*FIELDS, GROUP) and not says_nothing(str(value)):
                    return False
        return has_amounts


def json_drafts(text: str) -> tuple[list[JsonDraft], list[str]]:
    """The plans in order, and the texts that are wrapped in JSON, as in `{"plan": "Day 1: ..."}`."""
    drafts: list[JsonDraft] = []
    wrapped: list[str] = []
    after_lone_day = False
    for value, start, end in _values(text):
        if text.endswith(("CostEnquiry", "CostEnquiry["), 0, start):  # a question to a tool, not an answer
            continue
        is_lone_day = _is_day(value)
        adjoins = is_lone_day and after_lone_day and bool(_NEXT_OBJECT.fullmatch(text, drafts[-1].end, start))
        after_lone_day = False
        for days in _plans(value, wrapped):
            complete = [day for day in days if not isinstance(day, OpenObject)]
            if not complete:
                continue
            if drafts and _continues(drafts[-1].days, complete, adjoins):
                drafts[-1].days += complete
                drafts[-1].end = end
            else:
                drafts.append(JsonDraft(complete, start, end, isinstance(days, OpenList)))
            after_lone_day = is_lone_day
    return drafts, wrapped


def _values(text: str) -> Iterator[tuple[Any, int, int]]:
    if text.startswith(("[", "{", '"')) and text.rstrip().endswith(("]", "}", '"')):
        try:
            whole = json.loads(text)
        except (ValueError, RecursionError):
            pass
        else:
            yield whole, 0, len(text)
            return
    position, tries = 0, _STRICT_TRIES
    while (brace := text.find("{", position)) >= 0 and (found := _START.search(text, brace)):
        start = found.start()
        bracket = text.rfind("[", max(position, start - _LOOK_BACK), start)
        if bracket >= 0 and _LIST_START.fullmatch(text, bracket, start):
            start = bracket
        value = None
        if tries:
            try:
                value, position = _DECODER.raw_decode(text, start)
            except (ValueError, RecursionError):
                tries -= 1
        if value is None:
            reader = LiteralReader(text, start)
            value, position = reader.value(), reader.position
        yield value, start, position


def _plans(value: Any, wrapped: list[str]) -> Iterator[list[Any]]:
    if isinstance(value, str):
        wrapped.append(value)
    elif isinstance(value, list):
        if any(map(_is_day, value)):
            yield value
        else:
            for item in value:
                yield from _plans(item, wrapped)
    elif _is_day(value):
        yield [value]
    elif isinstance(value, dict):
        if days := [_numbered(key, day) for key, day in value.items() if _DAY_KEY.match(key) and _is_day(day)]:
            yield days
        else:
            for key, item in value.items():
                if not isinstance(item, str) or re.fullmatch(_WRAPPERS, key, re.IGNORECASE):
                    yield from _plans(item, wrapped)


def _is_day(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    if "current_city" in value:
        return True
    # A table of costs has the same keys as a day, but numbers for values.
    fields = sum(label_of(key) in _FIELD_KEYS and _names_something(item) for key, item in value.items())
    holds_days = any(isinstance(item, list) and any(map(_has_number, item)) for item in value.values())
    return fields >= (1 if _has_number(value) else 2) and not holds_days


def _names_something(value: Any) -> bool:
    if isinstance(value, str):
        return not value.startswith("$") and not is_price(value)
    return not isinstance(value, (int, float))


def _has_number(day: Any) -> bool:
    return number_of(day) is not None


def _numbered(key: str, day: dict[str, Any]) -> dict[str, Any]:
    return day if _has_number(day) else type(day)({"day": day_number(key), **day})


def number_of(day: Any) -> int | None:
    """The number that a day gives itself."""
    if isinstance(day, dict):
        for key in _NUMBER_KEYS:
            if key in day:
                return day_number(day[key])
    return None


def _continues(days: list[Any], more: list[Any], adjoins: bool) -> bool:
    """Some answers give each day a code block or a line of its own."""
    last, first = number_of(days[-1]), number_of(more[0])
    return adjoins if last is None or first is None else first == last + 1
