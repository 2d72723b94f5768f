"""`travelplanner demo`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import travelplanner_metric
from travelplanner_metric import read_submission

from ..dataset.build import prepare
from ..reports.terminal import format_result
from ..sample import sample_folder


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(arguments: Namespace) -> None:
    import datasets
    import evaluate

    print("This is the invented sample, not the real benchmark.\n", flush=True)
    # The source and the database are named, so that the environment's defaults play no part.
    sample = sample_folder()
    with _offline_and_quiet():
        rows = datasets.load_dataset(prepare("sample"), "benchmark", split="validation")
        metric = evaluate.load(str(Path(travelplanner_metric.__file__).parent), keep_in_memory=True)
        predictions = read_submission(Path(sample, "example_submission.jsonl"), rows)
        result = metric.compute(predictions, rows, database=sample, details=True)
    print(format_result(result), end="")


@contextmanager
def _offline_and_quiet() -> Iterator[None]:
    """Both libraries report each load to a download counter. They read the environment only when imported."""
    import datasets
    import evaluate

    counting = {config: config.HF_UPDATE_DOWNLOAD_COUNTS for config in (datasets.config, evaluate.config)}
    had_bars = datasets.is_progress_bar_enabled()
    for config in counting:
        config.HF_UPDATE_DOWNLOAD_COUNTS = False
    datasets.disable_progress_bars()
    try:
        yield
    finally:
        for config, value in counting.items():
            config.HF_UPDATE_DOWNLOAD_COUNTS = value
        if had_bars:
            datasets.enable_progress_bars()
