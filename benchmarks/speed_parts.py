"""What `speed.py` measures inside a process. It prints one part's figures as JSON.

It also runs against earlier commits, so it keeps to what they have too.
"""

import inspect
import json
import math
import resource
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from real_data import DATA, SOURCE, answers, read_jsonl, rows, submitted_plans

import travelplanner_metric
from travelplanner_benchmark import planning_prompt, prepare
from travelplanner_metric import Reward, judge, score

try:
    from travelplanner_metric.sandbox import open_database
except ImportError:  # release 0.1.0
    from travelplanner_metric.database import open_database

SUBMISSION = DATA / "cases" / "submissions" / "validation_70_gpt-4-1106-preview_direct.jsonl"
BATCH, PASSES = 64, 30

Figures = dict[str, float]  # "cpu" is the seconds for each of "count" items


def datasets_by_split() -> dict[str, Any]:
    import datasets

    return datasets.load_dataset(prepare(SOURCE), "benchmark")


def opened(database: str) -> Any:
    Reward(database=database)  # it reads every table
    return open_database(database)


def timed(function: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    before = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - before, result


def beside_json_loads(batches: Any, judge_batch: Callable[[list[Any], Any], object]) -> Figures:
    """Each batch is the plans' JSON texts and their rows."""
    loading = judging = count = 0.0
    for texts, batch_rows in batches:
        seconds, plans = timed(list, map(json.loads, texts))
        loading, judging, count = (
            loading + seconds,
            judging + timed(judge_batch, plans, batch_rows)[0],
            count + len(texts),
        )
    return {"cpu": judging / count, "count": count, "times json.loads": judging / loading}


def one_plan(database: str, *, by_path: bool) -> Figures:
    """Each distinct plan is judged once, against a row fetched from the `Dataset` just before."""
    splits, tables = datasets_by_split(), opened(database)
    distinct = {json.dumps(plan): (split, position) for split, position, plan in submitted_plans() if plan}
    texts = list(distinct)
    chunks = (texts[start : start + BATCH] for start in range(0, len(texts), BATCH))
    batches = ((chunk, [splits[split][position] for split, position in map(distinct.get, chunk)]) for chunk in chunks)

    def judge_each(plans: list[Any], batch_rows: list[Any]) -> None:
        for plan, row in zip(plans, batch_rows, strict=True):
            judge(plan, row, database=database if by_path else tables)

    return beside_json_loads(batches, judge_each)


def one_submission(database: str) -> Figures:
    """The fastest of several `score` calls on 180 plans, over the fastest `json.loads` of them."""
    validation = rows("validation")
    texts = [json.dumps(record["plan"]) for record in read_jsonl(SUBMISSION)]
    loading = scoring = math.inf
    for _ in range(PASSES):
        seconds, plans = timed(list, map(json.loads, texts))
        loading, scoring = min(loading, seconds), min(scoring, timed(score, plans, validation, database=database)[0])
    return {"cpu": scoring / len(texts), "count": len(texts), "times json.loads": scoring / loading}


def every_submission(database: str) -> Figures:
    """One `score` for each real validation submission. The first isn't timed, since it reads the rows."""
    validation = rows("validation")
    opened(database)
    texts = [json.dumps(plan) for split, _, plan in submitted_plans() if split == "validation"]
    first, *others = (texts[start : start + len(validation)] for start in range(0, len(texts), len(validation)))
    score(list(map(json.loads, first)), validation, database=database)
    return beside_json_loads(((run, validation) for run in others), partial(score, database=database))


def reward(function: Reward, completions: list[tuple[str, int, str]]) -> Figures:
    """Batches as TRL passes them: chat completions, grouped by query, with a list for each column."""
    splits, seconds = datasets_by_split(), 0.0
    for start in range(0, len(completions), BATCH):
        batch = completions[start : start + BATCH]
        batch_rows = [splits[split][position] for split, position, _ in batch]
        arguments = {column: [row[column] for row in batch_rows] for column in batch_rows[0]}
        arguments["prompts"] = [[{"role": "user", "content": planning_prompt(row)}] for row in batch_rows]
        arguments["completions"] = [[{"role": "assistant", "content": text}] for _, _, text in batch]
        seconds += timed(function, **arguments)[0]
    return {"cpu": seconds / len(completions), "count": len(completions)}


def reward_of_raw_answers(database: str) -> Figures:
    real = {(each["split"], each["idx"] - 1, each["text"] or "") for run in answers().values() for each in run}
    return reward(Reward(database=database), sorted(real))


def reward_of_json(database: str, *, only: bool) -> Figures:
    """Release 0.1.0 has no `answers="json"`, so there both parts measure the same."""
    options = {"answers": "json"} if only and "answers" in inspect.signature(Reward).parameters else {}
    real = {(split, position, json.dumps(plan)) for split, position, plan in submitted_plans() if plan}
    return reward(Reward(database=database, **options), sorted(real))


def compute(database: str, count: int) -> Figures:
    """Every prediction is an object of its own, and the references are a `Dataset` with repeated rows."""
    import evaluate

    real = [(position, json.dumps(plan)) for split, position, plan in submitted_plans() if split == "validation"]
    chosen = [real[at % len(real)] for at in range(count)]
    predictions = [json.loads(text) for _, text in chosen]
    references = datasets_by_split()["validation"].select([position for position, _ in chosen])
    metric = evaluate.load(travelplanner_metric.__path__[0])
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    seconds, _ = timed(metric.compute, predictions, references, database=database)
    return {"cpu": seconds / count, "count": count, "rss before": before}


PARTS: dict[str, Callable[[str], Figures]] = {
    "judge": partial(one_plan, by_path=False),
    "judge-by-path": partial(one_plan, by_path=True),
    "score": one_submission,
    "score-each-once": every_submission,
    "reward-raw": reward_of_raw_answers,
    "reward-json": partial(reward_of_json, only=False),
    "reward-json-only": partial(reward_of_json, only=True),
    "compute-10000": partial(compute, count=10_000),
    "compute-100000": partial(compute, count=100_000),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    part, path = sys.argv[1:]
    print(json.dumps(PARTS[part](path)))
