"""Walks through references, whatever holds them."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..core import InputError, quoted
from ..data import COLUMNS, Query, Row, read_query


def iter_rows(references: Any) -> Iterable[Row]:
    """The rows of a `Dataset`, a slice of one (a dict of columns), a DataFrame, or any iterable of dicts."""
    if isinstance(references, Mapping):
        return _from_columns(references)
    if hasattr(references, "select_columns") and hasattr(references, "with_format"):
        # Decoding the raw_* and annotated columns would be most of the work.
        if wanted := [column for column in references.column_names or () if column in COLUMNS]:
            references = references.with_format(None).select_columns(wanted)
    elif hasattr(references, "to_pylist"):
        references = references.to_pylist()
    elif hasattr(references, "iterrows"):
        references = references.to_dict("records")
    if isinstance(references, (str, bytes)) or not isinstance(references, Iterable):
        raise InputError(
            'references must be rows, such as load_dataset(prepare(), "benchmark", split="validation"), '
            f"not {quoted(references)}."
        )
    return references


def _from_columns(table: Mapping[str, Any]) -> Iterable[Row]:
    if isinstance(table.get("org"), str):
        raise InputError("references is a single row. Put it in a list, or call judge(prediction, row).")
    if "org" not in table:
        raise InputError(
            f"references has the keys {quoted(list(table))}, which aren't the columns of rows. "
            'If they are splits, choose one: references["validation"].'
        )
    columns = {name: table[name] for name in COLUMNS if name in table}
    if len({len(column) for column in columns.values()}) > 1:
        raise InputError("The columns of references differ in length. Pass a whole slice, such as rows[:10].")
    return (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))


def read_queries(references: Any) -> list[Query]:
    return [read_query(row) for row in iter_rows(references)]
