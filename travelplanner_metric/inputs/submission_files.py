"""Reads the records out of a submission, whatever its file format."""

import io
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..core import InputError, MissingPathError, column_key, csv_rows, decode, find_header, listed, quoted, whole_number
from ..parsing import MAX_ANSWER_LENGTH, MAX_NESTING
from .arrow import out_of_arrow
from .json_records import TOO_DEEP, json_values, load_json
from .predictions import Undelivered

_KEYS = ("idx", "sample_id", "attempt", "split", "query", "plan", "text")
_UPSTREAM_FILE = re.compile(r"generated_plan_(\d+)\.json")
_UPSTREAM_KEY = re.compile(r"(.+?)(?:_parsed)?_results")


class Entry(NamedTuple):
    """One answer in a submission."""

    where: str  # "line 3", "row 3" or a file's name
    prediction: object
    idx: int | None = None
    attempt: str | None = None
    split: str | None = None
    query: str | None = None


class SubmissionFile(NamedTuple):
    name: str
    entries: list[Entry]
    data: bytes = b""  # as stored, if it is one file


def read_submission_file(path: str | os.PathLike[str], run: str | None = None) -> SubmissionFile:
    """`-` is standard input. `run` chooses among the runs in upstream's output files."""
    if not isinstance(path, (str, os.PathLike)):
        raise InputError(f"A submission is the path of a file or folder, not {quoted(path)}.")
    file = Path(path).expanduser()
    if file.is_dir() or (file.is_file() and _UPSTREAM_FILE.fullmatch(file.name)):
        return SubmissionFile(str(path), _upstream_entries(file, run))
    if run is not None:
        raise InputError(f"{path} is not a folder of generated_plan_N.json files, so it has no runs. Leave run out.")
    if path == "-":
        name, data = "standard input", sys.stdin.buffer.read()
    elif file.exists():
        name, data = str(path), file.read_bytes()
    else:
        raise MissingPathError(f"The submission {path} doesn't exist. Check the path.")

    if data.startswith(b"PAR1"):
        records = _parquet_records(data, name)
    else:
        text = decode(data, name)
        is_json = text.lstrip().startswith(("{", "[")) or file.suffix.lower() in (".json", ".jsonl", ".ndjson")
        records = json_values(text, name) if is_json or not text.strip() else _csv_records(text, name)
    entries = [_entry(where, record, name) for where, record in records]
    if not entries:
        raise InputError(f'{name} is empty. It should have a record such as {{"idx": 1, "plan": [...]}} on each line.')
    return SubmissionFile(name, entries, data)


def _entry(where: str, record: Any, name: str) -> Entry:
    fields = {column_key(key): value for key, value in record.items()} if isinstance(record, dict) else {}
    if "plan" not in fields and "text" not in fields:
        found = f"its keys are {quoted(list(record))}" if isinstance(record, dict) else f"it is {quoted(record)}"
        raise InputError(
            f'{name}, {where}: not a record with a "plan" or a "text" ({found}). '
            'Write it as {"idx": 1, "plan": [...]}, with null for no plan.'
        )
    given = {key: fields[key] for key in _KEYS if fields.get(key) not in (None, "")}
    ids = {key: whole_number(given[key]) for key in ("idx", "sample_id") if key in given}
    idx = ids.get("sample_id", ids.get("idx"))
    # Beside a sample_id, idx may be a position counted from 0.
    if ids and (idx is None or ids.get("idx", idx) not in (idx, idx - 1)):
        shown = " and ".join(f"{key} {quoted(given[key])}" for key in ids)
        raise InputError(f"{name}, {where}: can't tell the query from {shown}. Give its sample_id as a whole number.")

    prediction = _decoded(given["plan"]) if "plan" in given else None
    if prediction is None and "text" in given:
        prediction = given["text"]
    if "plan" in fields and "plan" not in record and isinstance(prediction, list):
        # Whatever changed the case of the record's keys has changed the days' too.
        prediction = [
            {column_key(k): v for k, v in day.items()} if isinstance(day, dict) else day for day in prediction
        ]
    if record.get(TOO_DEEP):
        prediction = Undelivered(f"The answer is nested more than {MAX_NESTING} levels deep.")
    attempt = given.get("attempt")
    if attempt is not None:
        attempt = str(attempt if (number := whole_number(attempt)) is None else number).strip()
    split, query = (value if isinstance(value := given.get(key), str) else None for key in ("split", "query"))
    return Entry(where, prediction, idx, attempt, split and split.strip().lower(), query)


def _decoded(plan: Any) -> Any:
    """A plan stored as a JSON string is that plan. Any other string is an answer to be parsed."""
    if isinstance(plan, str) and len(plan) <= MAX_ANSWER_LENGTH:
        with suppress(ValueError, RecursionError):
            value = json.loads(plan)
            if value is None or (isinstance(value, list) and all(isinstance(day, dict) for day in value)):
                return value
    return plan


def _csv_records(text: str, name: str) -> Iterator[tuple[str, Any]]:
    header = find_header(text, _KEYS)
    if "plan" not in header.keys and "text" not in header.keys:
        raise InputError(
            f"{name}, line 1: neither a JSON record nor a CSV header with a plan or text column "
            f"(it begins {quoted(text[:60])}). Use JSON Lines, a JSON array, CSV or parquet."
        )
    for line, cells in csv_rows(text, header, name):
        yield f"line {line}", dict(zip(header.keys, cells, strict=False))


def _parquet_records(data: bytes, name: str) -> Iterator[tuple[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(io.BytesIO(data)).read(use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name} is not a whole parquet file ({error}). Write it again.") from None
    # pandas keeps an index of consecutive numbers in the metadata alone.
    for index in (table.schema.pandas_metadata or {}).get("index_columns", ()):
        if isinstance(index, dict) and index.get("name") and index["name"] not in table.column_names:
            numbers = range(index["start"], index["stop"], index["step"])
            if len(numbers) == len(table):
                table = table.append_column(str(index["name"]), pa.array(numbers))
    for row, record in enumerate(out_of_arrow(table.to_pylist(), name), 1):
        yield f"row {row}", record


def upstream_files(path: Path) -> dict[Path, int]:
    """The `generated_plan_N.json` that the path is or holds, each with its N."""
    files = path.glob("*") if path.is_dir() else [path]
    return {file: int(found[1]) for file in files if (found := _UPSTREAM_FILE.fullmatch(file.name))}


def _upstream_entries(path: Path, run: str | None) -> list[Entry]:
    if not (files := upstream_files(path)):
        raise InputError(f"{path} has no generated_plan_N.json files. Name the folder that has them, or a file.")
    records = {file: _upstream_record(file) for file in sorted(files, key=files.__getitem__)}
    keys = {key: found[1] for record in records.values() for key in record if (found := _UPSTREAM_KEY.fullmatch(key))}
    runs = sorted(set(keys.values()))
    if run is None and len(runs) == 1:
        run = runs[0]
    if run not in runs and run not in keys:
        raise InputError(
            f"{path} has {len(runs)} runs: {listed([quoted(name) for name in runs]) or 'no key ends in _results'}. "
            f"Choose one{f' of these, not {quoted(run)},' if run else ''} with --run (run= in Python)."
        )
    wanted = [run] if run in keys else [f"{run}_parsed_results", f"{run}_results"]
    return [
        _entry(file.name, {"idx": files[file], "plan": record[key], TOO_DEEP: record.get(TOO_DEEP)}, str(path))
        for file, record in records.items()
        for key in [key for key in wanted if key in record][:1]
    ]


def _upstream_record(file: Path) -> dict[str, Any]:
    try:
        content = load_json(decode(file.read_bytes(), str(file)))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{file}, line {error.lineno}: not JSON ({error.msg}). Correct the file or remove it."
        ) from None
    record = content[-1] if isinstance(content, list) and content else content
    if not isinstance(record, dict):
        raise InputError(f"{file} should hold a list with one object, as upstream writes it. Correct it or remove it.")
    return record
