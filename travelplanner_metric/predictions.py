"""Finds the plan in a prediction, and checks that records are paired with the right rows."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .errors import InputError, listed
from .literals import whole_number
from .parsing import parse_answer
from .query import Request

_RECORD_KEYS = frozenset({"idx", "sample_id", "query", "plan"})


class Undelivered(NamedTuple):
    """Stands for an answer that could not even be loaded."""

    reason: str


class Reading(NamedTuple):
    plan: object  # a list of days, unless the prediction is malformed
    why_empty: str = "No plan was given."
    was_text: bool = False


def is_record(prediction: object) -> bool:
    return isinstance(prediction, Mapping) and not _RECORD_KEYS.isdisjoint(prediction)


def read_prediction(prediction: Any, request: Request) -> Reading:
    if type(prediction) is list:
        return Reading(prediction)
    plan = prediction.get("plan") if is_record(prediction) else prediction
    if isinstance(plan, str):
        parsed = parse_answer(plan, request)
        return Reading(parsed.days, parsed.why_empty, was_text=True)
    if isinstance(plan, Undelivered):
        return Reading(None, plan.reason)
    return Reading(as_list(plan))


def as_list(plan: Any) -> object:
    """Tuples and arrays as lists, and pandas' NaN as null."""
    if isinstance(plan, tuple):
        return list(plan)
    if isinstance(plan, float) and plan != plan:
        return None
    return plan.tolist() if hasattr(plan, "tolist") and not isinstance(plan, type) else plan


class Claim(NamedTuple):
    """Which query a record says that it answers."""

    idx: int | None
    text: str | None


def claim_of(prediction: Any) -> Claim | None:
    if not is_record(prediction):
        return None
    text = prediction.get("query")
    idx = whole_number(prediction.get("idx", prediction.get("sample_id")))
    return Claim(idx, text if isinstance(text, str) else None)


def wording(text: str | None) -> str:
    """A query's text, less the differences that copying it around brings."""
    return " ".join((text or "").split()).casefold()


def check_pairing(claims: Sequence[Claim | None], requests: Sequence[Request]) -> None:
    pairs = [(at, claim, requests[at]) for at, claim in enumerate(claims) if claim]
    numbered = [pair for pair in pairs if pair[1].idx is not None and pair[2].sample_id is not None]
    wrong = [pair for pair in numbered if pair[1].idx != pair[2].sample_id]
    advice = (
        "Predictions pair with references by position. Put them in the rows' order, "
        "or let read_submission(path, references) line them up."
    )
    if wrong and not _counted_from_zero(numbered):
        details = [f"predictions[{at}] has idx {claim.idx} for sample_id {row.sample_id}" for at, claim, row in wrong]
        raise InputError(f"{listed(details)}. {advice}")
    # Rows without ids can still be told apart by their text.
    reworded = [pair for pair in pairs if pair[1].text and pair[2].text and pair[1].text != pair[2].text]
    if reworded:
        texts = {wording(request.text) for request in set(requests)}
        misplaced = [at for at, claim, row in reworded if wording(row.text) != wording(claim.text) in texts]
        if misplaced:
            raise InputError(f"The predictions at {listed(misplaced)} carry the query text of other rows. {advice}")


def _counted_from_zero(pairs: Sequence[tuple[int, Claim, Request]]) -> bool:
    """Ids that are all one too low might also be a shift, unless one is 0 or the query texts agree."""
    if any(claim.idx is None or claim.idx + 1 != row.sample_id for _, claim, row in pairs):
        return False
    agreeing = sum(bool(claim.text) and wording(claim.text) == wording(row.text) for _, claim, row in pairs)
    return any(claim.idx == 0 for _, claim, _ in pairs) or 2 * agreeing > len(pairs)
