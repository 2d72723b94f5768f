"""Chooses which of an answer's drafts is the plan: by position and length, never by its verdict."""

from typing import Any

from ..data import FIELDS, PLAN_FIELDS, Request
from .days import written_days
from .json_plans import JsonDraft, json_drafts, number_of
from .names import names_of
from .outline import Section, text_drafts
from .shapes import in_shape

_SHORTEST_TRIP = 3
_TRIES = 8


def last_full_plan(text: str, request: Request | None, is_wrapped: bool = False) -> list[Any]:
    literals, wrapped = json_drafts(text)
    if not literals and wrapped and not is_wrapped and (days := last_full_plan("\n".join(wrapped), request, True)):
        return days
    if not literals and "{\\n" in text:  # line breaks that were escaped once too often
        literals, _ = json_drafts(text := text.replace("\\n", "\n").replace('\\"', '"'))
    plans = [draft for draft in literals if not draft.is_bill()]
    if literals and not plans:
        around = zip([0, *(bill.end for bill in literals)], [*(bill.start for bill in literals), None], strict=True)
        rest = "\n".join(text[start:end] for start, end in around)
        days = _last_plan(rest, [], request)
        return days if len(days) >= max(map(_length, literals)) else _last_plan("", literals, request)
    return _last_plan(text, plans, request)


def _last_plan(text: str, literals: list[JsonDraft], request: Request | None) -> list[Any]:
    literal = _last_full_literal(literals, request)
    is_full = literal is not None and _is_full(literal, request)
    # Only what follows a full plan can replace it.
    rest = text[literal.end :] if literal and is_full else text
    may_hold_plan = not is_full or (rest.count("\n") > 2 and "day" in rest.lower())
    needed = _days_to_outweigh(literal, is_full, request) if literal else 0
    drafts = text_drafts(rest, names_of(request), request.dates if request else (), needed) if may_hold_plan else []
    for sections in _by_preference(_without_bills(drafts, is_full), request)[:_TRIES]:
        if literal and not _outweighs(sections, needed, is_full):
            break
        days = written_days(sections, request)
        if any(day[field] != "-" for day in days for field in FIELDS) or _labels(sections) >= len(FIELDS):
            return list(days)
    return in_shape(literal.days, request) if literal else []


def _length(draft: JsonDraft) -> int:
    return sum(map(bool, draft.days))


def _is_full(draft: JsonDraft, request: Request | None) -> bool:
    if request:
        return _length(draft) >= request.days
    return _length(draft) >= _SHORTEST_TRIP and not draft.is_cut_off and number_of(draft.days[0]) in (None, 0, 1)


def _last_full_literal(drafts: list[JsonDraft], request: Request | None) -> JsonDraft | None:
    """The last full draft, or else the last of the longest."""
    full = next((draft for draft in reversed(drafts) if _is_full(draft, request)), None)
    return full or max(reversed(drafts), key=_length, default=None)


def _labels(sections: list[Section]) -> int:
    return sum(len({entry.field for entry in section.entries} - {None}) for section in sections)


def _weight(sections: list[Section]) -> float:
    """How much a draft says about a day. A recap says much less than the plan that it follows."""
    sentences = sum(min(sum(entry.field is None for entry in section.entries), 4) for section in sections)
    return (_labels(sections) + sentences / 2) / len(sections)


def _without_bills(drafts: list[list[Section]], follows_a_plan: bool) -> list[list[Section]]:
    """A bill may name the plan's places again. It replaces the plan only if it says as much about each day."""
    if not any(draft[0].opens_a_bill for draft in drafts):
        return drafts
    kept, fullest = [], float(len(PLAN_FIELDS) if follows_a_plan else 0)
    for draft in drafts:
        if not draft[0].opens_a_bill or _weight(draft) >= fullest:
            kept.append(draft)
            fullest = max(fullest, _weight(draft))
    return kept


def _by_preference(drafts: list[list[Section]], request: Request | None) -> list[list[Section]]:
    """Full drafts from the last to the first, then the others from the longest."""
    if len(drafts) < 2:
        return drafts
    weights = list(map(_weight, drafts))
    heaviest = max(weight * len(draft) for draft, weight in zip(drafts, weights, strict=True))
    typical = next(weight for draft, weight in zip(drafts, weights, strict=True) if weight * len(draft) == heaviest)
    plans = [draft for draft, weight in zip(drafts, weights, strict=True) if weight >= typical / 2]
    plans.reverse()
    return sorted(plans, key=lambda draft: -min(len(draft), request.days if request else len(draft)))


def _days_to_outweigh(literal: JsonDraft, is_full: bool, request: Request | None) -> int:
    """The fewest days with which a draft in text can replace the JSON."""
    return min(_length(literal), request.days if request else _length(literal)) if is_full else _length(literal) + 1


def _outweighs(sections: list[Section], needed: int, is_full: bool) -> bool:
    """Whether a draft in text, rather than the JSON, is the plan."""
    return len(sections) >= needed and _labels(sections) >= (5 if is_full else 2) * len(sections)
