"""Tells an answer that a token limit has probably cut from one that is merely wrong."""

from collections.abc import Mapping

from ..data import CITIES_OF, Request


def looks_cut_off(text: str, plan: object, request: Request) -> bool:
    """Whether the text ends inside its reasoning or its JSON, or its plan stops before the journey home."""
    if text.rfind("<think>") > text.rfind("</think>"):
        return True
    answer = text.rpartition("</think>")[2]
    if '"current_city"' in answer:
        return answer.count("{") + answer.count("[") > answer.count("}") + answer.count("]")
    if not isinstance(plan, list) or not 0 < len(plan) < request.days or not isinstance(plan[-1], Mapping):
        return False
    where = plan[-1].get("current_city")
    return not isinstance(where, str) or CITIES_OF[where][-1:] != (request.org,)
