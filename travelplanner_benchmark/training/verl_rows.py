"""The rows of verl's parquet file. Each carries its own task, so the tools and the reward can't disagree about it."""

import json
import os
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import IO, Any

from travelplanner_metric.core import InputError, quoted
from travelplanner_metric.data import COLUMNS, Row, read_query

from ..environment import tool_schemas
from .task import SINGLE_STAGE, SOLE_PLANNING, Task

# Raise this when a row's columns or its packed task change, and keep reading the older form.
FORMAT_VERSION = 1

TOOL_NAMES = tuple(schema["function"]["name"] for schema in tool_schemas(SINGLE_STAGE))

_UNLABELLED_COLUMNS = ("org", "dest", "days", "dates")
_ROWS_AT_A_TIME = 256


def verl_row(row: Row, task: Task, index: int) -> dict[str, Any]:
    """Only `prompt` reaches the model, and only the reward gets the labels."""
    query = read_query(row)  # refuses a row that could not be rewarded
    extra_info: dict[str, Any] = {"index": index, "sample_id": query.sample_id, "format_version": FORMAT_VERSION}
    columns = list(COLUMNS)
    if task.mode == SINGLE_STAGE:
        columns.remove("reference_information")  # the database settles everything
        for_tools = {"create_kwargs": {"task": _pack(row, _UNLABELLED_COLUMNS, task)}}
        extra_info["tools_kwargs"] = dict.fromkeys(TOOL_NAMES, for_tools)
    return {
        "data_source": "travelplanner",
        "agent_name": "tool_agent" if task.mode == SINGLE_STAGE else "single_turn_agent",
        "prompt": task.prompt(row),
        "reward_model": {"style": "rule", "ground_truth": _pack(row, columns, task)},
        "extra_info": extra_info,
    }


def _pack(row: Row, columns: Iterable[str], task: Task) -> str:
    """As one string, since Arrow would fill in and reorder the keys of anything nested."""
    cells = {column: row[column] for column in columns if column in row}
    return json.dumps({"format_version": FORMAT_VERSION, "task": task._asdict(), "row": cells}, default=os.fspath)


def unpack(packed: object) -> tuple[Row, Task]:
    """The row and its task. A row of the dataset itself, as a dict or as JSON, is a sole-planning task."""
    try:
        content = json.loads(packed) if isinstance(packed, str) else packed
        if isinstance(content, Mapping) and "org" in content:
            return content, Task(SOLE_PLANNING)
        if isinstance(content, Mapping) and content["format_version"] == FORMAT_VERSION:
            return content["row"], Task(**content["task"])
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(
        f"{quoted(packed)} is not a TravelPlanner task of format version {FORMAT_VERSION}. "
        "Write the file again with this release's `travelplanner export --format verl`."
    )


def write_parquet(rows: Iterable[dict[str, Any]], file: IO[bytes]) -> None:
    """Writes a batch at a time. There must be at least one row."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows = iter(rows)
    batch = list(islice(rows, _ROWS_AT_A_TIME))
    schema = pa.Table.from_pylist(batch).schema
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        while batch:
            writer.write_table(pa.Table.from_pylist(batch, schema))
            batch = list(islice(rows, _ROWS_AT_A_TIME))
