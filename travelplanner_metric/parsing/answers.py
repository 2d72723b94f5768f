"""Reads a model's answer as a plan. It transcribes and never improves, and nothing is executed."""

import re
from typing import Any

from ..data import Request, Row, read_request
from .limits import MAX_ANSWER_LENGTH, MAX_NESTING, TOO_DEEP, Parsed, why_unreadable

_AS_SQUARE = bytes.maketrans(b"{}", b"[]")
_NOT_BRACKETS = bytes(set(range(128)) - set(b"[]{}"))
_THINKING = r"think|thinking|thoughts?|reasoning|scratchpad"
# An opening tag after a quote mark is only being quoted.
_TAG = re.compile(rf"<(?:(/)|(?<![\"'`]<))(?:(?P<thinking>{_THINKING})|(?:final_)?answer)>", re.IGNORECASE)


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
    from .drafts import last_full_plan  # compiling its patterns would slow down scoring plans that need none

    if not isinstance(text, str) or len(text) > MAX_ANSWER_LENGTH:
        return Parsed([], why_unreadable(text))
    if _is_too_deep(text):
        return Parsed([], TOO_DEEP)
    text = text.lstrip("\ufeff").strip()
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    answer = _final_part(text)
    days = last_full_plan(answer, request)
    if not days and answer != text:
        return Parsed([], "No plan was found in the answer's final part, after its reasoning.")
    return Parsed(days)


def _is_too_deep(text: str) -> bool:
    if "[" not in text and "{" not in text:
        return False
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
