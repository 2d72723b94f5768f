"""A program written against release 0.1.0. It uses all that its README, docs and `__all__` named. Don't update it.

Each part takes the sample's folder, runs in an empty folder, and returns what it saw, as JSON values.
"""

import contextlib
import csv
import hashlib
import inspect
import io
import json
import pickle
import re
import warnings
from pathlib import Path

import evaluate
from datasets import load_dataset

import travelplanner_benchmark
import travelplanner_metric
from travelplanner_benchmark import TravelPlannerBuilder, environment, planning_prompt, prepare
from travelplanner_benchmark.cli import main
from travelplanner_benchmark.environment import Episode, Notebook, Searches, Step, cost_enquiry, tool_schemas
from travelplanner_benchmark.sample import sample_folder
from travelplanner_metric import (
    InputError,
    Reward,
    TravelPlannerWarning,
    Verdict,
    judge,
    parse_plan,
    parsing,
    read_submission,
    score,
)

COMMANDS = ("demo", "build", "download", "score", "check", "convert", "compare", "baseline", "push", "register")
ANSWER = """
**Day 1: Quillhaven to Tansy Ferry**
- **Transportation:** Flight F9000059 ($120)
- **Dinner:** Café Anchor (French, $23)
"""


def rows_of(split="validation"):
    return load_dataset(prepare("sample"), "benchmark", split=split)


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def column_digests(rows):
    return {name: hashlib.sha256(repr(rows[:][name]).encode()).hexdigest()[:12] for name in rows.column_names}


def command(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.suppress(SystemExit):
        return main(list(map(str, arguments))), output.getvalue()
    return None, output.getvalue()


def parameters(function):
    """Each one's default, and its position if it can be given by position."""
    return {
        name: {
            **({"position": position} if found.kind is found.POSITIONAL_OR_KEYWORD else {}),
            **({} if found.default is found.empty else {"default": repr(found.default)}),
        }
        for position, (name, found) in enumerate(inspect.signature(function).parameters.items())
    }


def names(sample):
    functions = [judge, score, parse_plan, read_submission, prepare, planning_prompt, sample_folder, cost_enquiry]
    functions += [tool_schemas, Reward, Reward.__call__, Reward.score_answer, Episode, Episode.step, Episode.call]
    functions += [Notebook, Notebook.write, Searches, Searches.city_search, Searches.flight_search]
    functions += [Searches.google_distance_matrix, Searches.restaurant_search, Searches.attraction_search]
    functions += [Searches.accommodation_search]
    packages = (travelplanner_metric, travelplanner_benchmark, environment)
    return {
        "exports": {p.__name__: {name: hasattr(p, name) for name in p.__all__} for p in packages},
        "parameters": {function.__qualname__: parameters(function) for function in functions},
        "limits": [parsing.MAX_ANSWER_LENGTH, parsing.MAX_NESTING],
        "bases": [issubclass(InputError, ValueError), issubclass(TravelPlannerWarning, UserWarning)],
        "builder script": "TravelPlannerBuilder(" in _text_of("dataset/builder.py"),
    }


def _text_of(module):
    return Path(travelplanner_benchmark.__path__[0], module).read_text("utf-8")


def dataset(sample):
    folder, installed = prepare(source=sample, output="built"), Path(sample_folder())
    builder = TravelPlannerBuilder(config_name="benchmark", source="sample")
    builder.download_and_prepare()
    splits = {config: load_dataset(folder, config) for config in ("benchmark", "reference_entries")}
    streamed = load_dataset(folder, "reference_entries", split="train", streaming=True)
    return {
        "rows": {config: {name: column_digests(rows) for name, rows in splits[config].items()} for config in splits},
        "builder": column_digests(builder.as_dataset("validation")),
        "streamed": sum(1 for _ in streamed),
        "statistics": json.loads(Path(folder, "metadata", "dataset_statistics.json").read_bytes()),
        "parse errors": Path(folder, "metadata", "parse_errors.parquet").is_file(),
        "sample": {path.relative_to(installed).as_posix(): True for path in installed.rglob("*.*")},
    }


def scoring(sample):
    rows = rows_of()
    predictions = read_submission(sample / "example_submission.jsonl", rows)
    solutions = read_jsonl(sample / "solutions" / "validation.jsonl")
    plan = solutions[0]["plan"]
    forms = [plan, None, [], solutions[0], json.dumps(plan), [{"role": "assistant", "content": json.dumps(plan)}]]
    own = {name: rows[0][name] for name in ("org", "dest", "days", "visiting_city_number", "people_number", "budget")}
    verdict = judge(predictions[1], rows[1])
    members = ("sample_id", "delivered", "commonsense", "hard", "cost", "reasons", "unverified", "passed")
    return {
        "attempts": score([*predictions, *solutions], [*rows, *rows], details=True),
        "paper": score(predictions, rows[:], rules="paper", database=str(sample)),
        "strict": score(solutions, rows.to_pandas(), rules="strict", database="reference"),
        "forms": [judge(form, rows[0]).passed for form in forms],
        "own query": judge(plan, {**own, "local_constraint": {}}, database=sample / "database").to_dict(),
        "verdict": [isinstance(verdict, Verdict), {name: getattr(verdict, name) for name in members}],
        "parsed": [parse_plan(ANSWER), parse_plan(ANSWER, reference=rows[0]), parse_plan("No plan.")],
        "too long": judge(" " * (parsing.MAX_ANSWER_LENGTH + 1), rows[0]).to_dict(),
    }


def metric(sample):
    rows, predictions = rows_of(), read_jsonl(sample / "example_submission.jsonl")
    loaded = evaluate.load(travelplanner_metric.__path__[0])
    seen = {"compute": loaded.compute(predictions, rows), "citation": "Xie" in loaded.citation}
    loaded.add(prediction=predictions[0], reference=rows[0])
    loaded.add_batch(predictions=predictions[1:], references=rows[1:])
    seen["added"] = loaded.compute(rules="paper", database="reference", details=False)
    seen["combined"] = evaluate.combine([loaded]).compute(predictions=predictions, references=rows)
    try:
        score(predictions[:1], rows)
    except InputError:
        seen["error"] = True
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        score([{"unknown": 1}], rows[:1])
    seen["warning"] = any(warning.category is TravelPlannerWarning for warning in caught)
    return seen


def rewards(sample):
    rows = rows_of()
    mistakes = [record["plan"] for record in read_jsonl(sample / "example_submission.jsonl")]
    solutions = [record["plan"] for record in read_jsonl(sample / "solutions" / "validation.jsonl")]
    chats = [[{"role": "assistant", "content": json.dumps(plan)}] for plan in solutions]
    seen = {"prompt": rows[0]["query"] in planning_prompt(rows[0])}
    for weights in ("sum", "macro", "final", {"delivery_rate": 0.1, "final_pass_rate": 1}):
        strict, official = Reward(weights), Reward(weights, rules="official", database=sample / "database")
        seen[strict.__name__] = {
            "solutions": strict(completions=chats, prompts=[""] * len(rows), **rows[:]),
            "junk": pickle.loads(pickle.dumps(strict)).score_answer("No plan.", rows[0]),
            "mistakes": [round(value, 9) for value in official(mistakes, **rows[:])],
            "counts": [official.answers, official.unverified],
        }
    return seen


def tools(sample):
    row = rows_of()[0]
    day = {**read_jsonl(sample / "solutions" / "validation.jsonl")[0]["plan"][0], "people_number": 1}
    episode, searches, notebook = Episode(row), Searches(database=str(sample)), Notebook()
    first = episode.step("FlightSearch[Quillhaven, Tansy Ferry, 2031-05-02]")
    episode.call("NotebookWrite", {"description": "Flights out"})
    episode.call("CitySearch", '{"state": "Nowhere"}')
    episode.call(None, "Hello.")
    episode.step("RestaurantSearch[Nowhere]")
    episode.step("Planner[A trip]")
    planning, looping = Episode(row, database="reference", mode="sole-planning"), Episode(row)
    planning.step(f"CostEnquiry[{json.dumps(day)}]")
    planning.step("Finish[A plan]")
    for _ in range(3):
        looping.step("AttractionSearch[Tansy Ferry]")
    return {
        "step": [isinstance(first, Step), first.action, first.tool, first.observation, first.outcome],
        "unpacked": len(first),
        "episodes": [
            [[(step.tool, step.outcome) for step in each.steps], each.done, each.ending, each.handed_in]
            for each in (episode, planning, looping)
        ],
        "notebooks": [str(episode.notebook), notebook.write("Title", "Text"), str(notebook), len(notebook.entries)],
        "searches": [
            searches.city_search(rows_of()[-1]["dest"]),
            searches.flight_search("Quillhaven", "Tansy Ferry", "2031-05-02"),
            searches.google_distance_matrix("Quillhaven", "Tansy Ferry", "taxi"),
            searches.restaurant_search("Tansy Ferry"),
            searches.attraction_search("Tansy Ferry"),
            searches.accommodation_search("Tansy Ferry"),
        ],
        "cost": re.findall(r"\d+", cost_enquiry(day, row, database="reference")),
        "schemas": [
            {tool["function"]["name"]: tool["function"]["parameters"]["required"] for tool in schemas}
            for schemas in (tool_schemas(), tool_schemas(mode="sole-planning"))
        ],
    }


def flags(sample):
    seen = {"version": command("--version")[1].split()[0]}
    for name in COMMANDS:
        listed = re.findall(r"^  (?:-\w[^,\n]*, )?(--[\w-]+)(?: \{(.+?)\})?", command(name, "--help")[1], re.MULTILINE)
        seen[name] = {flag: dict.fromkeys(filter(None, choices.split(",")), True) for flag, choices in listed}
    return seen


def commands(sample):
    run, best = sample / "example_submission.jsonl", sample / "solutions" / "validation.jsonl"
    source = ("--source", "sample")
    Path("part.jsonl").write_text(json.dumps({"idx": 1, "text": ANSWER}))
    Path("faulty.jsonl").write_text(json.dumps({"idx": 1, "plan": [{"current_city": "from here"}]}))
    statuses = [
        command("demo", "--output", "demo.html")[0],
        command("build", *source, "--output", "built")[0],
        command("score", run, *source, "--details", "--output", "result.json", "--report", "run.html")[0],
        command("compare", "result.json", best, *source, "--output", "tables.tex", "--report", "both.html")[0],
        command("convert", "part.jsonl", *source, "--split", "test", "--output", "upload.jsonl")[0],
        command("baseline", *source, "--seed", "0", "--output", "greedy.jsonl")[0],
        command("push", "someone", *source, "--dry-run", "--private", "--allow-sample", "--allow-incomplete")[0],
        command("check", "faulty.jsonl", *source)[0],
        command("score", "missing.jsonl", *source)[0],
    ]
    check = json.loads(command("check", "faulty.jsonl", *source, "--subset", "--json")[1])
    table = csv.DictReader(io.StringIO(command("compare", run, best, *source, "--format", "csv")[1]))
    return {
        "statuses": statuses,
        "files": {path.name: True for path in Path().iterdir()},
        "subset": json.loads(command("score", "part.jsonl", *source, "--subset", "--database", sample, "--json")[1]),
        "check": {**check, "warnings": None, "findings": {**check["findings"][0], "message": None}},
        "upload": read_jsonl("upload.jsonl"),
        "baseline": json.loads(command("score", "greedy.jsonl", *source, "--rules", "paper", "--json")[1]),
        "compare": json.loads(command("compare", "result.json", best, *source, "--json")[1]),
        "csv": list(table),
    }


def tasks(sample):
    from travelplanner_benchmark.agents.scorer import travelplanner
    from travelplanner_benchmark.agents.tasks import sole_planning, two_stage

    Path("own.yaml").write_text("direct: '{{ query }} {{ max_steps }}'\n")
    made = [sole_planning(strategy, source="sample") for strategy in ("direct", "cot", "react", "reflexion")]
    made += [two_stage(protocol, "test", "sample", "auto", "strict") for protocol in ("tools", "text")]
    return {
        "parameters": [parameters(function) for function in (sole_planning, two_stage, travelplanner)],
        "samples": [[each.id for each in task.dataset] for task in made],
        "own prompt": sole_planning(source="sample", prompts="own.yaml").dataset[0].input,
    }


PARTS = {part.__name__: part for part in (names, dataset, scoring, metric, rewards, tools, flags, commands, tasks)}
