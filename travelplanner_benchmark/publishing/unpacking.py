"""The TravelPlanner metric as one script for `evaluate.load`, which can't fetch a package.

`travelplanner push` generates the script. It has two parts: `load_metric`, and after it the source of each module of
the package `travelplanner_metric`. To read the scoring, start at "travelplanner_metric.py".
"""

import importlib
import re
import tempfile
from pathlib import Path
from typing import Any


def load_metric(package: str, sources: dict[str, str]) -> Any:
    """Write the modules beside this script, in `evaluate`'s cache, and import them from there.

    As real files they have ordinary tracebacks, and other processes can unpickle their objects.
    """
    folder = Path(__file__).with_name(package)
    if not folder.is_dir():
        _unpack(sources, folder)
    importlib.invalidate_caches()
    return importlib.import_module(f".{package}.travelplanner_metric", __package__).TravelPlanner


def _unpack(sources: dict[str, str], folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as staging:
        staged = Path(staging, folder.name)
        for name, source in sources.items():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            # The sources are indented, or `evaluate` would take their imports for the script's own.
            (staged / name).write_text(re.sub(r"(?m)^    ", "", source.removeprefix("\n")), encoding="utf-8")
        try:
            staged.rename(folder)  # it appears whole, or not at all
        except OSError:
            if not folder.is_dir():  # else another process was first
                raise
