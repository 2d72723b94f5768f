"""Finds upstream's CSV files: on the Hub, in a folder, or in the embedded sample."""

import os
from collections.abc import Sequence
from pathlib import Path

from travelplanner_metric.core import InputError, MissingPathError, quoted, warn
from travelplanner_metric.data import SPLIT_FILES
from travelplanner_metric.sandbox import download

from .columns import SPLITS

Source = str | os.PathLike[str] | None

_WAY_OUT = 'Name a folder with upstream\'s CSV files (`travelplanner download` makes one), or "sample".'


def source_folder(source: Source) -> Path | None:
    """The folder that `source` stands for, or None for the Hub."""
    origin = ""
    if source is None:
        source, origin = os.environ.get("TRAVELPLANNER_SOURCE"), " (from TRAVELPLANNER_SOURCE)"
        if not source:
            return None
    if not isinstance(source, (str, os.PathLike)) or source == "":
        raise InputError(f"The source is {quoted(source)}. {_WAY_OUT}")
    if source == "sample":
        from ..sample import sample_folder

        if origin:
            warn("TRAVELPLANNER_SOURCE selects the invented sample, not the real benchmark.")
        return Path(sample_folder())
    folder = Path(source).expanduser()
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "doesn't exist"
        raise MissingPathError(f"The source {folder}{origin} {problem}. {_WAY_OUT}")
    return folder


def read_source(source: Source, splits: Sequence[str] = SPLITS) -> dict[str, bytes]:
    """The CSV file of each of those splits that the source has."""
    folder = source_folder(source)
    if folder is None:
        return {split: Path(download(SPLIT_FILES[split])).read_bytes() for split in splits}
    paths = {split: folder / SPLIT_FILES[split].path for split in splits}
    missing = ", ".join(path.name for path in paths.values() if not path.is_file())
    present = {split: path.read_bytes() for split, path in paths.items() if path.is_file()}
    if not present:
        raise MissingPathError(f"{folder} has no {missing}. {_WAY_OUT}")
    if missing:
        warn(f"{folder} has no {missing}, so the dataset has only these splits: {', '.join(present)}.")
    return present
