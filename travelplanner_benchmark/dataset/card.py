"""The dataset card. Its header tells `load_dataset` the files and the features."""

from importlib.resources import files
from typing import Any

import yaml
from jinja2 import StrictUndefined, Template

from travelplanner_metric.data import CITATION

from .columns import CONFIGS


def dataset_card(data_files: dict[str, dict[str, str]], statistics: dict[str, Any], namespace: str) -> str:
    """`data_files` has each config's path for each split."""
    is_sample = statistics["is_sample"]
    title = "TravelPlanner sample (invented data)" if is_sample else "TravelPlanner"
    header = {
        "pretty_name": title,
        "license": "apache-2.0" if is_sample else "cc-by-4.0",
        "language": ["en"],
        "task_categories": ["text-generation"],
        "tags": ["agents", "planning", "benchmark"],
        "configs": [
            {
                "config_name": config,
                **({"default": True} if config == "benchmark" else {}),
                "data_files": [{"split": split, "path": path} for split, path in paths.items()],
            }
            for config, paths in data_files.items()
        ],
        # Stated here because datasets 3.6 can't read them from parquet that a later version wrote.
        "dataset_info": [{"config_name": name, "features": _fields(columns)} for name, columns in CONFIGS.items()],
    }
    template = Template(files(__package__).joinpath("card.md").read_text("utf-8"), undefined=StrictUndefined)
    body = template.render(
        title=title,
        is_sample=is_sample,
        splits=statistics["splits"],
        example_split="validation" if "validation" in statistics["splits"] else next(iter(statistics["splits"])),
        namespace=namespace,
        configs={name: {key: _in_words(kind) for key, kind in columns.items()} for name, columns in CONFIGS.items()},
        citation=CITATION,
    )
    return f"---\n{yaml.safe_dump(header, sort_keys=False)}---\n\n{body}\n"


def _fields(columns: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"name": name, **_feature(kind)} for name, kind in columns.items()]


def _feature(kind: Any) -> dict[str, Any]:
    if isinstance(kind, list):
        return {"list": _fields(kind[0]) if isinstance(kind[0], dict) else kind[0]}
    return {"struct": _fields(kind)} if isinstance(kind, dict) else {"dtype": kind}


def _in_words(kind: Any) -> str:
    if isinstance(kind, list):
        return f"list of {_in_words(kind[0])}"
    return "{" + ", ".join(f"`{field}`" for field in kind) + "}" if isinstance(kind, dict) else str(kind)
