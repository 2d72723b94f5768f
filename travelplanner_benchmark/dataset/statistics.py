"""The figures in `metadata/dataset_statistics.json`."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from travelplanner_metric.constraints import OFFICIAL
from travelplanner_metric.data import CONSTRAINTS, LAYOUTS, SPLIT_FILES
from travelplanner_metric.scoring import RATES

from .columns import FORMAT_VERSION, LEVELS
from .splits import Split


def dataset_statistics(splits: Sequence[Split]) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "is_sample": any(split.is_sample for split in splits),
        "splits": {split.name: _of_split(split) for split in splits},
    }


def _of_split(split: Split) -> dict[str, Any]:
    rows, entries = split.benchmark, split.reference_entries
    labelled = split.name != "test"
    wishes = {
        name: [wish for row in rows if (wish := (row["local_constraint"] or {}).get(name))] for name in CONSTRAINTS
    }
    denominators: dict[str, int | None] = dict.fromkeys(RATES, len(rows))
    denominators["commonsense_micro_pass_rate"] = len(OFFICIAL.commonsense) * len(rows)
    denominators["hard_micro_pass_rate"] = len(rows) + sum(map(len, wishes.values())) if labelled else None
    records: Counter[str] = Counter()
    for entry in entries:
        if kind := entry["entry_type"]:
            records[kind] += len(entry[kind] or ()) if kind in LAYOUTS else bool(entry["road_trip"])
    sha256 = hashlib.sha256(split.data).hexdigest()
    return {
        "rows": len(rows),
        "level_by_days": {level: _tally(row["days"] for row in rows if row["level"] == level) for level in LEVELS},
        "constraints": {name: _of_constraint(asked) for name, asked in wishes.items()} if labelled else None,
        "budget": _range(row["budget"] for row in rows),
        "people_number": _range(row["people_number"] for row in rows),
        "entries": _tally(entry["entry_type"] for entry in entries),
        "records": dict(sorted(records.items())),
        "denominators": denominators,
        "parse_errors": len(split.errors),
        "source": {"file": f"{split.name}.csv", "sha256": sha256, "official": sha256 in SPLIT_FILES[split.name].sha256},
    }


def _of_constraint(wishes: list[Any]) -> dict[str, Any]:
    values = (value for wish in wishes for value in (wish if isinstance(wish, list) else [wish]))
    return {"queries": len(wishes), "values": _tally(values)}


def _tally(values: Iterable[Any]) -> dict[str, int]:
    return {str(value): count for value, count in sorted(Counter(filter(None, values)).items())}


def _range(values: Iterable[int | None]) -> dict[str, int] | None:
    known = [value for value in values if value is not None]
    return {"min": min(known), "max": max(known)} if known else None
