"""Reads a model's answer as a plan. It transcribes and never improves, and nothing is executed."""

import re
from typing import Any, NamedTuple

from .parse_days import written_days
from .parse_json import JsonDraft, json_drafts, number_of
from .parse_literals import MAX_NESTING
from .parse_names import names_of
from .parse_outline import Section, text_drafts
from .parse_shapes import in_shape
from .query import Request, Row, read_request
from .terms import FIELDS

__all__ = ["MAX_ANSWER_LENGTH", "MAX_NESTING", "Parsed", "parse_answer", "parse_plan"]

MAX_ANSWER_LENGTH = 1_000_000

_AS_SQUARE = bytes.maketrans(b"{}", b"[]")
_NOT_BRACKETS = bytes(set(range(128)) - set(b"[]{}"))
_THINKING = r"think|thinking|thoughts?|reasoning|scratchpad"
# An opening tag after a quote mark is only being quoted.
_TAG = re.compile(rf"<(?:(/)|(?<![\"'`]<))(?:(?P<thinking>{_THINKING})|(?:final_)?answer)>", re.IGNORECASE)
_SHORTEST_TRIP = 3
_TRIES = 8


class Parsed(NamedTuple):
    days: list[Any]
    why_empty: str = "No plan was found in the answer."


def parse_plan(text: str | None, reference: Row | None = None) -> list[Any]:
    """The plan in a model's answer, as a list of days. It is empty if there is none.

    Args:
        text: JSON, a Python literal, labelled lines, Markdown or a looser itinerary. Well-formed JSON is returned
            unchanged, and no text raises.
        reference: The query's row, from any split. It helps to find the cities, flights and places that the text
            names, and never repairs a plan.
    """
    return parse_answer(text, None if reference is None else read_request(reference)).days


def parse_answer(text: object, request: Request | None) -> Parsed:
    if not isinstance(text, str):
        return Parsed([], "No plan was given." if text is None else "The answer is not text.")
    if len(text) > MAX_ANSWER_LENGTH:
        return Parsed([], f"The answer is longer than the limit of {MAX_ANSWER_LENGTH:,} characters.")
    if _is_too_deep(text):
        return Parsed([], f"The answer's brackets are nested deeper than the limit of {MAX_NESTING}.")
    text = text.lstrip("\ufeff").strip()
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    answer = _final_part(text)
    days = _last_full_plan(answer, request)
    if not days and answer != text:
        return Parsed([], "No plan was found in the answer's final part, after its reasoning.")
    return Parsed(days)


def _is_too_deep(text: str) -> bool:
    brackets = text.encode("ascii", "ignore").translate(_AS_SQUARE, _NOT_BRACKETS)
    if brackets.replace(b"[]", b"").count(b"[") < MAX_NESTING:  # taking out the innermost pairs loses one level
        return False
    depth = 0
    for bracket in brackets.decode():
        depth = depth + 1 if bracket == "[" else max(depth - 1, 0)
        if depth > MAX_NESTING:
            return True
    return False


def _final_part(text: str) -> str:
    """What stands in `<answer>` tags, or else outside `<think>` tags."""
    if "<" not in text or (text.startswith(("[{", "[\n", "{")) and text.endswith(("]", "}"))):
        return text
    outside: list[str] = []
    answers: list[str] = []
    target: list[str] | None = outside
    position, is_thinking, kept = 0, False, 0
    for tag in _TAG.finditer(text):
        if target is not None:
            target.append(text[position : tag.start()])
        position = tag.end()
        if not tag["thinking"]:
            target = answers if not tag[1] else None if is_thinking else outside
        elif tag[1]:
            # Chat templates put the opening tag in the prompt, so all before a lone closing tag is reasoning.
            del answers[kept if is_thinking else 0 :]
            if not is_thinking:
                outside.clear()
            target, is_thinking = outside, False
        else:
            target, is_thinking, kept = None, True, len(answers)
    if target is not None:
        target.append(text[position:])
    # Tags that hold next to nothing were only being talked about.
    return "\n\n".join(answers if any(len(answer.strip()) > 6 for answer in answers) else outside).strip()


def _last_full_plan(text: str, request: Request | None, is_wrapped: bool = False) -> list[Any]:
    literals, wrapped = json_drafts(text)
    if not literals and wrapped and not is_wrapped and (days := _last_full_plan("\n".join(wrapped), request, True)):
        return days
    if not literals and "{\\n" in text:  # line breaks that were escaped once too often
        literals, _ = json_drafts(text := text.replace("\\n", "\n").replace('\\"', '"'))
    literal = _last_full_literal(literals, request)
    is_full = literal is not None and _is_full(literal, request)
    # Only what follows a full plan can replace it.
    rest = text[literal.end :] if literal and is_full else text
    may_hold_plan = not is_full or (rest.count("\n") > 2 and "day" in rest.lower())
    drafts = text_drafts(rest, names_of(request), request.dates if request else ()) if may_hold_plan else []
    for sections in _by_preference(drafts, request)[:_TRIES]:
        if literal and not _outweighs(sections, literal, is_full, request):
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


def _outweighs(sections: list[Section], literal: JsonDraft, is_full: bool, request: Request | None) -> bool:
    """Whether a draft in text, rather than the JSON, is the plan."""
    needed = min(_length(literal), request.days if request else _length(literal)) if is_full else _length(literal) + 1
    return len(sections) >= needed and _labels(sections) >= (5 if is_full else 2) * len(sections)
