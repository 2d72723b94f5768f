"""Takes a batch of predictions out of whatever holds it."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from ..core import InputError, quoted
from .arrow import out_of_arrow
from .objects import field


def as_sequence(predictions: Any) -> Sequence[Any]:
    if type(predictions) is list:
        return predictions
    if type(predictions).__module__.startswith("datasets.") and not isinstance(predictions, Mapping):
        # A dataset, or one of its columns. A format only changes the values' types, but a transform makes them.
        is_formatted = hasattr(predictions, "with_format") and field(field(predictions, "format"), "type") != "custom"
        return out_of_arrow(predictions.with_format(None) if is_formatted else predictions, "predictions")
    if (rows := table_rows(predictions)) is not None:
        return out_of_arrow(rows, "predictions") if _is_arrow_backed(predictions) else rows
    if isinstance(predictions, (str, bytes, Mapping, Set)) or not isinstance(predictions, Iterable):
        raise InputError(
            f"predictions must be a list with one plan for each row, not {quoted(predictions)}. "
            "For one plan call judge(prediction, row), and for a file read_submission(path, references)."
        )
    return predictions if isinstance(predictions, Sequence) else list(predictions)


def table_rows(table: Any) -> list[Any] | None:
    """The rows of a pandas, polars or Arrow table as dicts, or the items of a column. None for anything else."""
    kind = type(table)  # a DataFrame's own attributes include its columns
    if hasattr(kind, "iterrows"):
        has_ids = any(name and name not in table.columns for name in table.index.names)
        return list(table.reset_index(drop=not has_ids).to_dict("records"))
    for method in ("collect", "read_all"):  # a polars LazyFrame, an Arrow stream
        if hasattr(kind, method):
            return table_rows(getattr(table, method)())
    for method in ("to_pylist", "to_dicts", "to_list"):
        if hasattr(kind, method):
            return list(getattr(table, method)())
    return None


def _is_arrow_backed(table: Any) -> bool:
    """pandas holds Python's own objects, unless a column has an Arrow type."""
    if not hasattr(type(table), "iloc"):
        return True
    return any(hasattr(dtype, "pyarrow_dtype") for dtype in (table.dtypes if table.ndim == 2 else [table.dtype]))


def require_equal_lengths(predictions: int, references: int) -> None:
    if predictions != references:
        raise InputError(
            f"There are {predictions} predictions for {references} references. They pair by position: give None "
            "for a missing plan, select the rows that you have plans for, or use read_submission(path, references)."
        )
