"""Lines a submission's answers up with the rows that they answer."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..core import InputError, listed, warn, whole_number
from ..data import Query, Request, read_request, reordered_split
from .pairing import is_about_another_trip, wording
from .rows import iter_rows
from .submission_files import Entry, SubmissionFile, read_submission_file


class Answer(NamedTuple):
    request: Request
    entry: Entry | None  # None where the submission has nothing for the query

    @property
    def prediction(self) -> object:
        return self.entry.prediction if self.entry else None


def read_submission(path: str | os.PathLike[str], references: Any, *, run: str | None = None) -> list[Any]:
    """Read a submission into one prediction for each row, with None for a missing plan.

    Args:
        path: JSON Lines, a JSON array, CSV, parquet, a folder of `generated_plan_N.json`, or "-" for standard input.
        references: The rows. For a file with several attempts, repeat each row once for each attempt.
        run: Which run to read from a folder that has several.
    """
    requests = [read_request(row) for row in iter_rows(references)]
    file = read_submission_file(path, run)
    if not requests:
        raise InputError("There are no rows to line the submission up with. Pass the split that it answers.")
    if all(entry.idx is None for entry in file.entries) and len(file.entries) == len(requests):
        file = file._replace(entries=[entry._replace(idx=at) for at, entry in enumerate(file.entries, 1)])
        keys = list(range(1, len(requests) + 1))
    else:
        keys = _row_keys(requests)
    attempts = _match(file, dict(zip(keys, requests, strict=True)), subset=False)
    places = Counter(keys)
    if crowded := [key for key, entries in attempts.items() if len(entries) > places[key]]:
        raise InputError(
            f"{file.name} has more attempts than there are rows for the queries {listed(crowded)}. Repeat each row "
            "once for each attempt, as in rows.select([i for i in range(len(rows)) for _ in range(attempts)])."
        )
    waiting = {key: iter(entries) for key, entries in attempts.items()}
    entries = [next(waiting[key], None) for key in keys]
    _warn_of_missing(file.name, [key for key, entry in zip(keys, entries, strict=True) if entry is None])
    return [entry.prediction if entry else None for entry in entries]


def line_up(
    file: SubmissionFile, requests: Sequence[Request], *, subset: bool = False, chosen: Sequence[Request] | None = None
) -> list[Answer]:
    """Every attempt at every `chosen` query, in the rows' order. With `subset`, those with no answer are left out."""
    rows = dict(zip(_row_keys(requests), requests, strict=True))
    attempts = _match(file, rows, subset)
    if chosen is not None:
        wanted = set(chosen)
        rows = {key: request for key, request in rows.items() if request in wanted}
        attempts = {key: attempts[key] for key in rows}
    if not any(attempts.values()):
        raise InputError(f"{file.name} answers none of the {len(rows)} chosen queries. Choose others.")
    # A missing query weighs as much as the least tried one, so leaving it out gains nothing.
    missing: Sequence[None] = [] if subset else [None] * min(len(entries) for entries in attempts.values() if entries)
    if not subset:
        _warn_of_missing(file.name, [key for key in rows if not attempts[key]])
    return [Answer(request, entry) for key, request in rows.items() for entry in attempts[key] or missing]


def _row_keys(requests: Sequence[Request]) -> list[int]:
    """Each row's sample_id. Upstream's own rows have none, and are numbered in order."""
    ids = [request.sample_id for request in requests if request.sample_id is not None]
    if len(ids) < len(requests):
        if split := reordered_split([request for request in requests if isinstance(request, Query)]):
            raise InputError(
                f"The rows are those of {split} in another order, and have no sample_id to match ids with. "
                "Keep upstream's order, or use the rows of the `benchmark` config."
            )
        numbers: dict[object, int] = {}
        return [numbers.setdefault(request.text or at, len(numbers) + 1) for at, request in enumerate(requests)]
    if len({(r.sample_id, r.org, r.dest, r.dates) for r in requests}) > len(set(ids)):
        raise InputError("Different rows share a sample_id, so ids can't tell them apart. Pass one split at a time.")
    return ids


def _warn_of_missing(name: str, keys: list[int]) -> None:
    if keys:
        warn(
            f"{name} has no plan for {len(keys)} of the rows ({listed(keys)}). Missing plans count as undelivered. "
            "To take only those present, use --subset, or select their rows."
        )


def _match(file: SubmissionFile, rows: dict[int, Request], subset: bool) -> dict[int, list[Entry]]:
    entries = _of_the_split(file, {request.split for request in rows.values()})
    if all(entry.idx is None for entry in entries):
        keys = _keys_by_position(file.name, entries, list(rows), subset)
    else:
        keys = _keys_by_id(file.name, entries, set(rows))
    _compare_query_texts(file.name, list(zip(entries, keys, strict=True)), rows)

    attempts: dict[int, list[Entry]] = {key: [] for key in rows}
    for entry, key in zip(entries, keys, strict=True):
        attempts[key].append(entry)
    duplicates = []
    for key, group in attempts.items():
        labels = [entry.attempt for entry in group]
        if len(group) > 1 and (None in labels or len(set(labels)) < len(labels)):
            duplicates.append(f"query {key} ({' and '.join(entry.where for entry in group[:8])})")
        group.sort(key=lambda entry: (whole_number(entry.attempt) or 0, entry.attempt or ""))
    if duplicates:
        raise InputError(
            f"{file.name} has duplicate ids: {listed(duplicates)}. Remove the extra records, or give each attempt "
            'at a query its own "attempt".'
        )
    return attempts


def _of_the_split(file: SubmissionFile, splits: set[str | None]) -> list[Entry]:
    """A file may hold several splits, if its records say which."""
    if None in splits:
        return file.entries
    others = {"train", "validation", "test"} - splits
    skipped = [entry for entry in file.entries if entry.split in others]
    if len(skipped) == len(file.entries):
        raise InputError(
            f"{file.name} is for the {skipped[0].split} split ({_places(skipped)}), but the rows are from "
            f"{' and '.join(sorted(map(str, splits)))}. Choose that split."
        )
    if skipped:
        warn(f"{file.name}: left out {len(skipped)} records whose split field names another split.")
    return [entry for entry in file.entries if entry.split not in others]


def _keys_by_position(name: str, entries: list[Entry], keys: list[int], subset: bool) -> list[int]:
    can_be_the_first = subset or all(entry.query for entry in entries)
    if len(entries) > len(keys) or (len(entries) < len(keys) and not can_be_the_first):
        raise InputError(
            f"{name} has {len(entries)} records for {len(keys)} rows, and no idx or sample_id to match them by. "
            "Check the split, and give each record an idx."
        )
    if len(entries) < len(keys):
        warn(f"{name} has no ids, so its {len(entries)} records are taken to answer the first {len(entries)} rows.")
    return keys[: len(entries)]


def _keys_by_id(name: str, entries: list[Entry], known: set[int]) -> list[int]:
    if unnumbered := [entry for entry in entries if entry.idx is None]:
        raise InputError(f"{name} has ids, but none on {_places(unnumbered)}. Give every record an idx.")
    ids = [entry.idx for entry in entries if entry.idx is not None]
    if 0 in ids and {idx + 1 for idx in ids} == known:
        warn(f"{name} counts its ids from 0, so idx 0 is taken as sample_id 1, and so on.")
        return [idx + 1 for idx in ids]
    if unknown := [f"{entry.idx} ({entry.where})" for entry in entries if entry.idx not in known]:
        advice = "Only a complete file may count from 0: add 1 to each id." if 0 in ids else "Check the split."
        raise InputError(
            f"{name} has unknown ids: {listed(unknown)}. The rows' ids run from {min(known)} to {max(known)}. {advice}"
        )
    return ids


def _compare_query_texts(name: str, pairs: list[tuple[Entry, int]], rows: dict[int, Request]) -> None:
    owners = defaultdict(list)
    for key, request in rows.items():
        owners[wording(request.text)].append(key)
    pairs = [(entry, key) for entry, key in pairs if wording(entry.query) and rows[key].text]
    differing = [(entry, key) for entry, key in pairs if wording(rows[key].text) not in wording(entry.query)]
    if shifted := [
        f"{entry.where} has the text of query {owners[wording(entry.query)][0]}, not {key}"
        for entry, key in differing
        if wording(entry.query) in owners
    ]:
        raise InputError(f"{name} is shifted or out of order: {listed(shifted)}. Correct the ids or the order.")
    foreign = {entry.where: key for entry, key in differing if is_about_another_trip(entry.query, rows[key])}
    if foreign and len(set(foreign.values())) >= min(2, len({key for _, key in pairs})):
        raise InputError(
            f"{name} seems to be for another split: the query texts on {listed(list(foreign))} are about other trips. "
            "Choose the right split. If the ids are right, remove the query field."
        )
    if differing:
        warn(f"{name}: the query is worded differently on {_places([entry for entry, _ in differing])}.")


def _places(entries: list[Entry]) -> str:
    return listed([entry.where for entry in entries])
