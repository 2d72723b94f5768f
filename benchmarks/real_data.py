"""The real data that benchmarks run on: `../shared/data`, or the folder in `TRAVELPLANNER_BENCHMARK_DATA`."""

import json
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from travelplanner_benchmark.dataset.splits import load_rows

DATA = Path(os.environ.get("TRAVELPLANNER_BENCHMARK_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
SOURCE = DATA / "travelplanner"
DATABASE = SOURCE / "database"


@cache
def rows(split: str) -> list[dict[str, Any]]:
    return load_rows(split, SOURCE)


def read_jsonl(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def submitted_plans() -> Iterator[tuple[str, int, Any]]:
    """The split, the row's position and the plan, for every line of every real submission."""
    for path in sorted((DATA / "cases" / "submissions").glob("*.jsonl")):
        if not path.name.endswith(".expected.jsonl"):
            for position, record in enumerate(read_jsonl(path)):
                yield path.name.partition("_")[0], position, record["plan"]


def answers() -> dict[str, list[dict[str, Any]]]:
    """The raw answers, by run."""
    return {path.stem: read_jsonl(path) for path in sorted((DATA / "cases" / "texts").glob("*.jsonl"))}
