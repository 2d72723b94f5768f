"""Finds the plan in a prediction, whatever form that takes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..data import Request
from ..parsing import parse_answer

_RECORD_KEYS = frozenset({"idx", "sample_id", "query", "plan", "text"})


class Undelivered(NamedTuple):
    """Stands for an answer that could not even be loaded."""

    reason: str


class Reading(NamedTuple):
    plan: object  # a list of days, unless the prediction is malformed
    why_empty: str = "No plan was given."
    was_text: bool = False


def read_prediction(prediction: Any, request: Request) -> Reading:
    return read_answer(answer_in(prediction), request)


def read_answer(answer: Any, request: Request) -> Reading:
    if isinstance(answer, str):
        parsed = parse_answer(answer, request)
        return Reading(parsed.days, parsed.why_empty, was_text=True)
    return Reading(None, answer.reason) if isinstance(answer, Undelivered) else Reading(answer)


def record_fields(prediction: Any) -> dict[str, Any]:
    """A submission record's fields, with keys in lower case. Empty if the prediction is no record."""
    if type(prediction) is list or not isinstance(prediction, Mapping):
        return {}
    fields = {key.lower(): value for key, value in prediction.items() if isinstance(key, str)}
    return {key: fields[key] for key in _RECORD_KEYS.intersection(fields)}


def answer_in(prediction: Any) -> Any:
    """The plan or the text, out of its record or chat."""
    answer = prediction
    if type(answer) is not list:
        if fields := record_fields(answer):
            plan = _built_in(fields.get("plan"))
            text = fields.get("text")
            answer = plan if plan is not None else answer if text is None and _is_message(answer) else text
        answer = [answer] if _is_message(answer) else _built_in(answer)
    return _last_reply(answer) if isinstance(answer, list) and answer and all(map(_is_message, answer)) else answer


def _built_in(answer: Any) -> Any:
    """Tuples and arrays as lists, and pandas' missing values as null."""
    if isinstance(answer, (str, list, Undelivered, type)):
        return answer
    if isinstance(answer, tuple):
        return list(answer)
    if (isinstance(answer, float) and answer != answer) or type(answer).__name__ == "NAType":
        return None
    return answer.tolist() if hasattr(answer, "tolist") else answer


def _is_message(item: object) -> bool:
    return isinstance(item, Mapping) and "role" in item and "current_city" not in item


def _last_reply(messages: list[Mapping[str, Any]]) -> str | None:
    """The assistant's last words. A prompt or a tool's output is never taken for the plan."""
    for message in reversed(messages):
        role, content = message["role"], message.get("content")
        if isinstance(content, list):
            parts = (part.get("text") for part in content if isinstance(part, Mapping))
            content = "".join(part for part in parts if isinstance(part, str))
        if isinstance(role, str) and role == "assistant" and isinstance(content, str) and content.strip():
            return content
    return None
