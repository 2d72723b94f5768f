"""Checks that records are paired with the rows that they say they answer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..core import InputError, listed, whole_number
from ..data import Request
from .objects import as_record, field

_SHORTEST_QUERY = 40  # characters. Anything shorter is a placeholder, and shows nothing


class Claim(NamedTuple):
    """Which query a record says that it answers."""

    idx: int | None
    text: str | None


def claim_of(prediction: Any) -> Claim | None:
    if prediction is None or isinstance(prediction, (list, str)):
        return None
    record = as_record(prediction)
    text = field(record, "query")
    idx = whole_number(field(record, "idx", field(record, "sample_id")))
    return Claim(idx, text if isinstance(text, str) else None)


def wording(text: str | None) -> str:
    """A query's text, less the differences that copying it around brings."""
    return " ".join((text or "").split()).casefold()


def is_about_another_trip(text: str | None, request: Request) -> bool:
    """A mere rewording still names the ends of the trip that the row's own text names."""
    words, own = wording(text), wording(request.text)
    ends = [end for end in map(wording, (request.org, request.dest)) if end in own]
    return len(words) >= _SHORTEST_QUERY and not all(end in words for end in ends)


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
        foreign = {row: at for at, claim, row in reworded if is_about_another_trip(claim.text, row)}
        if len(foreign) > 1:
            raise InputError(
                f"The query texts of the predictions at {listed(list(foreign.values()))} are about other trips. "
                "Choose the split that they answer. If the rows are right, remove the query field."
            )


def _counted_from_zero(pairs: Sequence[tuple[int, Claim, Request]]) -> bool:
    """Ids that are all one too low might also be a shift, unless one is 0 or the query texts agree."""
    if any(claim.idx is None or claim.idx + 1 != row.sample_id for _, claim, row in pairs):
        return False
    agreeing = sum(bool(claim.text) and wording(claim.text) == wording(row.text) for _, claim, row in pairs)
    return any(claim.idx == 0 for _, claim, _ in pairs) or 2 * agreeing > len(pairs)
