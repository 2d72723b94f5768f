"""Carries predictions and rows through `evaluate`'s Arrow files as JSON strings.

Nested Arrow features would fill, drop and coerce keys, and so change verdicts.
"""

import json
import uuid
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..core import plain, quoted
from ..data import COLUMNS, Query, Row, is_filled, read_query, read_row
from .pairing import claim_of
from .predictions import Undelivered, Unrecognised, answer_in
from .responses import FullText
from .rows import is_read

_LONGEST_LABEL = 2000  # characters of JSON. A longer column of the user's own is a prompt or the like
_DEEPEST_VALUE = 8


def encode_prediction(prediction: Any) -> str:
    answer = answer_in(prediction)
    envelope: dict[str, Any]
    if isinstance(answer, Undelivered):
        envelope = {"undelivered": answer.reason}
    elif isinstance(answer, Unrecognised):
        envelope = {"unrecognised": answer.form, "plan": _portable(answer.plan)}
    else:
        envelope = {"generated_text" if isinstance(answer, FullText) else "plan": _portable(answer)}
    if claim := claim_of(prediction):
        envelope.update(idx=claim.idx, query=claim.text)
    return json.dumps(envelope, separators=(",", ":"))


def _portable(value: Any, depth: int = 0, ancestors: tuple[int, ...] = ()) -> Any:
    """JSON that is judged as the value is. What JSON can't hold becomes a list: filled, and not text."""
    if isinstance(value, (str, float)) or value is None or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if depth < _DEEPEST_VALUE and id(value) not in ancestors:
        inside = depth + 1, (*ancestors, id(value))
        if isinstance(value, dict) or (depth == 1 and isinstance(value, Mapping)):
            return {
                key if isinstance(key, str) else quoted(key): item if type(item) is str else _portable(item, *inside)
                for key, item in value.items()
            }
        if isinstance(value, (list, tuple)):
            return [_portable(item, *inside) for item in value]
    stand_in = [quoted(value)] if depth else {"value": quoted(value)}
    return stand_in if is_filled(value) else None


class DecodedPredictions(Sequence[Any]):
    """Decodes one prediction at a time, so that a large batch is never in memory as objects."""

    def __init__(self, encoded: Sequence[str]) -> None:
        self._encoded = encoded

    def __len__(self) -> int:
        return len(self._encoded)

    def __getitem__(self, position: Any) -> Any:
        record = json.loads(self._encoded[position])
        if "undelivered" in record:
            record["plan"] = Undelivered(record["undelivered"])
        elif "unrecognised" in record:
            record["plan"] = Unrecognised(record["unrecognised"], record["plan"])
        return record


class RowEncoder:
    """A row is up to 100 KB, so it is written out once, and referred to by a key after that."""

    def __init__(self) -> None:
        self._keys: dict[object, str] = {}

    def encode(self, rows: Iterable[Row]) -> tuple[list[str], dict[object, str]]:
        """The encoded rows, and the new keys, which are to be remembered once the rows are stored."""
        encoded: list[str] = []
        new: dict[object, str] = {}
        for row in map(read_row, rows):
            own = _own_cells(row)
            identity = read_query(row), json.dumps(own, default=str)
            if key := self._keys.get(identity) or new.get(identity):
                encoded.append(key)
            else:
                new[identity] = key = uuid.uuid4().hex
                cells = {column: plain(row[column]) for column in COLUMNS if column in row} | own
                encoded.append(f"{key} {json.dumps(cells, default=str)}")
        return encoded, new

    def remember(self, keys: dict[object, str]) -> None:
        self._keys.update(keys)


def _own_cells(row: Row) -> dict[str, Any]:
    """The rules aren't known until `compute`, so every column that could be a label of the user's own is kept."""
    cells = {column: plain(cell) for column, cell in row.items() if column not in COLUMNS and is_read(column)}
    return {column: cell for column, cell in cells.items() if len(json.dumps(cell, default=str)) <= _LONGEST_LABEL}


def decode_rows(encoded: Iterable[str], labels: Sequence[str] = ()) -> list[Query]:
    by_key: dict[str, Query] = {}
    queries = []
    for item in encoded:
        key, _, cells = item.partition(" ")
        if cells:
            by_key[key] = read_query(json.loads(cells), labels=labels)
        queries.append(by_key[key])
    return queries
