"""Measures speed and memory on real plans and a database of the real size. docs/performance.md has the method."""

import argparse
import json
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from full_database import full_database
from real_data import DATA, SOURCE, answers, submitted_plans

from travelplanner_benchmark import planning_prompt, prepare
from travelplanner_metric import Reward, judge
from travelplanner_metric.sandbox import open_database

SUBMISSION = DATA / "cases" / "submissions" / "validation_70_gpt-4-1106-preview_direct.jsonl"
BATCH, REPEATS = 64, 5


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def run(command: list[Any], **variables: str) -> Usage:
    """The wall time and peak memory of a whole process. Linux counts the parent's size, so that must stay small."""
    start = time.perf_counter()
    environment = {**os.environ, **variables}
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(map(str, command), stdout=subprocess.PIPE, stderr=errors, env=environment, text=True)
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read()}")
    return Usage(time.perf_counter() - start, megabytes(usage), output.strip())


def dataset(split: str) -> Any:
    import datasets

    return datasets.load_dataset(prepare(SOURCE), "benchmark", split=split)


def one_plan(*, by_path: bool) -> str:
    """Each distinct plan is judged once, against a row fetched from the `Dataset` just before.

    Given a path, each call looks whether the tables' files have changed. `score` and `Reward` do so once for a batch.
    """
    splits = {split: dataset(split) for split in ("train", "validation")}
    tables = open_database(full_database())
    database = str(full_database()) if by_path else tables
    for name in tables.files:
        tables.load(name)
    distinct = {json.dumps(plan): (split, position) for split, position, plan in submitted_plans() if plan}
    texts, loading, judging = list(distinct), 0.0, 0.0
    for start in range(0, len(texts), BATCH):
        batch = texts[start : start + BATCH]
        rows = [splits[split][position] for split, position in map(distinct.__getitem__, batch)]
        before = time.process_time()
        plans = [json.loads(text) for text in batch]
        between = time.process_time()
        for plan, row in zip(plans, rows, strict=True):
            judge(plan, row, database=database)
        loading, judging = loading + between - before, judging + time.process_time() - between
    return (
        f"{judging / len(texts) * 1e6:.0f} µs, {judging / loading:.1f} × json.loads "
        f"({loading / len(texts) * 1e6:.1f} µs), over {len(texts):,} plans"
    )


def reward() -> str:
    """Batches as TRL passes them: chat completions, grouped by query, with a list for each column."""
    splits = {split: dataset(split) for split in ("train", "validation")}
    real = sorted({(a["split"], a["idx"], a["text"] or "") for run in answers().values() for a in run})
    function, seconds = Reward(database=full_database()), 0.0
    for start in range(0, len(real), BATCH):
        batch = real[start : start + BATCH]
        rows = [splits[split][idx - 1] for split, idx, _ in batch]
        arguments = {column: [row[column] for row in rows] for column in rows[0]}
        arguments["prompts"] = [[{"role": "user", "content": planning_prompt(row)}] for row in rows]
        arguments["completions"] = [[{"role": "assistant", "content": text}] for _, _, text in batch]
        before = time.process_time()
        function(**arguments)
        seconds += time.process_time() - before
    return f"{len(real) / seconds:,.0f} answers a second, over {len(real):,}"


def compute(count: int) -> str:
    """Every prediction is an object of its own, and the references are a `Dataset` with repeated rows."""
    import evaluate

    import travelplanner_metric

    real = [(position, json.dumps(plan)) for split, position, plan in submitted_plans() if split == "validation"]
    chosen = [real[at % len(real)] for at in range(count)]
    predictions = [json.loads(text) for _, text in chosen]
    references = dataset("validation").select([position for position, _ in chosen])
    metric = evaluate.load(travelplanner_metric.__path__[0])
    before, size = time.perf_counter(), megabytes(resource.getrusage(resource.RUSAGE_SELF))
    metric.compute(predictions, references, database=full_database())
    return f"{time.perf_counter() - before:.2f} s, from {size:,.0f} MB before the call"


def in_a_process(name: str) -> Usage:
    return run([sys.executable, __file__, "--part", name])


def whole_processes(other: str | None, other_load: str | None) -> Iterator[str]:
    database = full_database()
    paths = {"submission": SUBMISSION, "source": SOURCE, "database": database}
    ours = [sys.executable, "-m", "travelplanner_benchmark", "score", SUBMISSION, "--source", SOURCE]
    ours += ["--database", database]
    with tempfile.TemporaryDirectory() as empty:
        cold = run(ours, TRAVELPLANNER_CACHE=empty)
        warm = statistics.median_low(run(ours, TRAVELPLANNER_CACHE=empty) for _ in range(REPEATS))
    for title, usage, command in (("first use, indexing included", cold, other_load), ("180 plans", warm, other)):
        yield f"travelplanner score, {title}: {usage}"
        if command:
            theirs = run([word.format(**paths) for word in shlex.split(command)])
            yield f"  the other: {theirs}, {theirs.seconds / usage.seconds:,.1f} × our time"


def batch_sizes() -> Iterator[str]:
    small, large = in_a_process("compute-10000"), in_a_process("compute-100000")
    ratio = float(large.output.split()[0]) / float(small.output.split()[0])
    yield f"metric.compute, 10,000 predictions: {small.output} to {small.megabytes:,.0f} MB"
    yield f"metric.compute, 100,000 predictions: {large.output} to {large.megabytes:,.0f} MB, {ratio:.1f} × the time"


PARTS: dict[str, Callable[[], str]] = {
    "judge": lambda: one_plan(by_path=False),
    "judge-by-path": lambda: one_plan(by_path=True),
    "reward": reward,
    "compute-10000": lambda: compute(10_000),
    "compute-100000": lambda: compute(100_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other", help="another evaluator's command; {submission}, {source} and {database} are filled")
    parser.add_argument("--other-load", help="a command that only loads that evaluator's database")
    parser.add_argument("--part", choices=PARTS, help="measure only this, in this process")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    if arguments.part:
        print(PARTS[arguments.part]())
        return
    run([sys.executable, Path(__file__).with_name("full_database.py")])
    for line in whole_processes(arguments.other, arguments.other_load):
        print(line, flush=True)
    for part in ("judge", "judge-by-path", "reward"):
        for _ in range(REPEATS):
            print(f"{part}: {in_a_process(part).output}", flush=True)
    print(*batch_sizes(), sep="\n")


if __name__ == "__main__":
    main()
