"""Small helpers for the tests."""

import csv
import hashlib
import json
from pathlib import Path

from travelplanner_metric.data.known_queries import SAMPLE_CITIES

REPOSITORY = Path(__file__).resolve().parents[2]


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def write_jsonl(path, records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_csv(path):
    csv.field_size_limit(2**31 - 1)
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows, encoding="utf-8", **dialect):
    with open(path, "w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def edit_cell(path, row, column, value):
    rows = read_csv(path)
    rows[row][column] = value(rows[row][column]) if callable(value) else value
    write_csv(path, rows)


def failed(verdict):
    """The names of the checks that failed."""
    return {name for name, passed in {**verdict.commonsense, **(verdict.hard or {})}.items() if passed is False}


def rename_cities(value):
    """The sample is known by its cities. With other names of the same length, its rows are a user's own."""
    text = json.dumps(value)
    for city in SAMPLE_CITIES:
        text = text.replace(city, f"Z{city[1:]}")
    return json.loads(text)


def digest_of(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def pinned(name, version, digests):
    """The digests that are stored for this version. A new version's are stored, to be committed, and fail once."""
    path = REPOSITORY / "tests" / "pins" / f"{name}.json"
    by_version = json.loads(path.read_text())
    if str(version) not in by_version:
        path.write_text(json.dumps({**by_version, version: digests}, indent=2) + "\n")
        raise AssertionError(f"{path} had no digests for version {version}. They are there now: commit them.")
    return by_version[str(version)]
