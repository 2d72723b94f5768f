"""What each of the two Hub repositories holds."""

import json
import re
from importlib.resources import files
from typing import NamedTuple

from travelplanner_metric.core import InputError, quoted, warn

from ..dataset.build import STATISTICS, build_files
from ..dataset.columns import SPLITS
from ..dataset.sources import Source, read_source
from .script import SCRIPT, metric_script


class Contents(NamedTuple):
    repo_id: str
    repo_type: str
    files: dict[str, bytes]


def release_contents(namespace: str, source: Source, *, allow_sample: bool, allow_incomplete: bool) -> list[Contents]:
    """Every file is made here from the CSV files and the code, so nothing else in the source can be uploaded."""
    if not re.fullmatch(r"[A-Za-z0-9](?:[\w.-]*\w)?", namespace, re.ASCII) or "--" in namespace or ".." in namespace:
        raise InputError(f"{quoted(namespace)} is not a namespace. Give your user or organisation name on the Hub.")
    dataset = build_files(read_source(source), namespace)
    statistics = json.loads(dataset[STATISTICS])
    if statistics["is_sample"] and not allow_sample:
        raise InputError("The source is the invented sample, not the benchmark. To publish it, add --allow-sample.")
    if (missing := [split for split in SPLITS if split not in statistics["splits"]]) and not allow_incomplete:
        raise InputError(
            f"The source has no {' or '.join(missing)} split. Get all three with `travelplanner download`, "
            "or add --allow-incomplete."
        )
    edited = [split["source"]["file"] for split in statistics["splits"].values() if not split["source"]["official"]]
    if edited and not statistics["is_sample"]:
        warn(f"Not upstream's file: {', '.join(edited)}. The dataset card says so.")
    return [
        Contents(f"{namespace}/travelplanner-benchmark", "dataset", dataset),
        Contents(f"{namespace}/travelplanner", "space", _metric_files(namespace)),
    ]


def _metric_files(namespace: str) -> dict[str, bytes]:
    package = files("travelplanner_metric")
    pages = {"README.md": package.joinpath("README.md"), "index.html": files(__package__).joinpath("index.html")}
    return {
        SCRIPT: metric_script().encode(),
        **{name: page.read_bytes().replace(b"NAMESPACE", namespace.encode()) for name, page in pages.items()},
    }
