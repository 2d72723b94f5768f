"""Takes a batch of predictions out of whatever holds it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..core import InputError, column_key, quoted, warn
from .predictions import record_fields


def as_sequence(predictions: Any) -> Sequence[Any]:
    if isinstance(predictions, (str, bytes, Mapping)) or not isinstance(predictions, Iterable):
        raise InputError(
            f"predictions must be a list with one plan for each row, not {quoted(predictions)}. "
            "For one plan call judge(prediction, row), and for a file read_submission(path, references)."
        )
    items = _items(predictions)
    if all(item is None or _is_misshapen(item) for item in items) and any(item is not None for item in items):
        warn(
            "No prediction has a form that holds a plan, so all fail. Give each as a list of days, a string, "
            'chat messages, or a record with "plan" or "text".'
        )
    return items


def require_equal_lengths(predictions: int, references: int) -> None:
    if predictions != references:
        raise InputError(
            f"There are {predictions} predictions for {references} references. They pair by position: give None "
            "for a missing plan, select the rows that you have plans for, or use read_submission(path, references)."
        )


def out_of_arrow(items: Iterable[Any], source: str) -> list[Any]:
    """Plans or records, less the nulls that Arrow puts in place of a day's missing keys."""
    dropped = 0

    def day_of(day: Any) -> Any:
        nonlocal dropped
        if isinstance(day, str):  # datasets stores days of differing shapes as JSON
            with suppress(ValueError, RecursionError):
                return json.loads(day)
        if not isinstance(day, dict) or "role" in day:
            return day
        dropped += sum(value is None for value in day.values())
        return {key: value for key, value in day.items() if value is not None}

    def plan_of(plan: Any) -> Any:
        return list(map(day_of, plan)) if isinstance(plan, list) else plan

    restored = [
        {key: plan_of(value) if column_key(key) == "plan" else value for key, value in item.items()}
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


def _items(predictions: Any) -> Sequence[Any]:
    if hasattr(predictions, "to_pylist"):
        return out_of_arrow(predictions.to_pylist(), "predictions")
    if type(predictions).__module__.startswith("datasets."):  # a dataset, or one of its columns
        rows = predictions.with_format(None) if hasattr(predictions, "with_format") else predictions
        return out_of_arrow(rows, "predictions")
    if hasattr(predictions, "iterrows"):
        has_ids = any(name and name not in predictions.columns for name in predictions.index.names)
        return list(predictions.reset_index(drop=not has_ids).to_dict("records"))
    return predictions if isinstance(predictions, Sequence) else list(predictions)


def _is_misshapen(prediction: object) -> bool:
    if isinstance(prediction, Mapping):
        return "role" not in prediction and record_fields(prediction).keys().isdisjoint(("plan", "text"))
    return isinstance(prediction, (list, tuple)) and bool(prediction) and isinstance(prediction[0], (str, list))
