"""Undoes what Arrow does to a plan. Parquet, polars and `datasets` all store their values in it."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ..core import column_key, warn
from ..data import PLAN_FIELDS


def out_of_arrow(items: Iterable[Any], source: str, plan_key: str = "plan") -> list[Any]:
    """Plans or records, less the nulls that Arrow puts in place of a day's missing keys."""
    dropped = 0

    def day_of(day: Any) -> Any:
        nonlocal dropped
        if isinstance(day, str):  # datasets stores days of differing shapes as JSON
            with suppress(ValueError, RecursionError):
                return decoded if isinstance(decoded := json.loads(day), dict) else day
        if not isinstance(day, dict) or day.keys().isdisjoint(PLAN_FIELDS):
            return day
        dropped += sum(value is None for value in day.values())
        return {key: value for key, value in day.items() if value is not None}

    def plan_of(plan: Any) -> Any:
        return list(map(day_of, plan)) if isinstance(plan, list) else plan

    restored = [
        {key: plan_of(value) if column_key(str(key)) == plan_key else value for key, value in item.items()}
        if isinstance(item, dict)
        else plan_of(item)
        for item in items
    ]
    if dropped:
        warn(
            f"{source}: dropped {dropped} null fields from the plans. Arrow and parquet store a missing key as null, "
            "and the rules treat the two differently. To keep plans exactly as they are, store them as JSON strings."
        )
    return restored
