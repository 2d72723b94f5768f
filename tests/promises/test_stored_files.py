"""What release 0.1.0 stored still opens whole."""

import hashlib
import json
import marshal
import pickle
import shutil
import sys

import pytest
from datasets import load_dataset
from promises import broken, program
from support import read_jsonl

from travelplanner_benchmark import prepare
from travelplanner_benchmark.dataset.splits import load_rows
from travelplanner_benchmark.environment import Searches
from travelplanner_metric import Reward, score


def printed(cli, *arguments):
    status, output, errors = cli(*arguments, "--json")
    assert status == 0, errors
    return json.loads(output)


def test_a_built_dataset_loads_scores_and_can_be_built_over(stored, seen):
    def digests():
        configs = {config: load_dataset(str(stored / "built"), config) for config in seen["dataset"]["rows"]}
        return {
            config: {name: program.column_digests(rows) for name, rows in splits.items()}
            for config, splits in configs.items()
        }

    assert digests() == seen["dataset"]["rows"]
    rows = load_dataset(str(stored / "built"), "benchmark", split="validation")
    predictions = read_jsonl(stored / "sample" / "example_submission.jsonl")
    result = score(predictions, rows, database=stored / "sample", details=True)
    assert broken(json.loads((stored / "official-mistakes.json").read_bytes()), result) == []
    prepare("sample", stored / "built")
    assert broken(seen["dataset"]["rows"], digests()) == []


@pytest.mark.parametrize("rules", ["official", "strict"])
def test_saved_results_are_compared_and_shown_as_they_were_scored(rules, stored, cli, tmp_path):
    files = [stored / f"{rules}-{name}.json" for name in ("mistakes", "solutions")]
    results = [json.loads(file.read_bytes()) for file in files]
    comparison = printed(cli, "compare", *files, "--report", "both.html")
    for result, run in zip(results, comparison["runs"], strict=True):
        assert broken({key: result[key] for key in result.keys() - {"plans", "queries"}}, run) == []
        assert run["signature"] == result["signature"]
    lost = [plan["sample_id"] for plan in results[0]["plans"] if plan["reasons"]]
    assert [query["sample_id"] for query in comparison["comparisons"][0]["won"]] == lost
    assert f"{rules}-v1" in (tmp_path / "both.html").read_text("utf-8")
    for form in ("text", "markdown", "latex", "csv"):
        status, output, errors = cli("compare", *files, "--format", form)
        assert (status, f"{rules}-mistakes" in output) == (0, True), errors


def test_a_saved_result_is_compared_with_a_new_run(stored, cli, seen):
    run = stored / "sample" / "solutions" / "validation.jsonl"
    (today,) = printed(cli, "compare", stored / "official-mistakes.json", run, "--source", "sample")["comparisons"]
    (then,) = seen["commands"]["compare"]["comparisons"]
    assert broken({**then, "baseline": "official-mistakes"}, today) == []


@pytest.mark.parametrize("name", ["direct.eval", "two_stage.json"])
def test_an_inspect_log_is_scored_converted_and_judged_again(name, stored, seen, cli, monkeypatch, tmp_path):
    inspect_ai = pytest.importorskip("inspect_ai", reason="the agents extra (inspect-ai) is not installed")
    from travelplanner_benchmark.agents.scorer import travelplanner

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    then = seen["logs"][name]
    assert broken(then, printed(cli, "score", stored / name, "--subset")) == []

    assert cli("convert", stored / name, "--output", "upload.jsonl")[0] == 0
    count = then["counts"]["delivery_rate"][1]
    plans = [record["plan"] for record in read_jsonl(stored / "sample" / "example_submission.jsonl")]
    assert [record["plan"] for record in read_jsonl("upload.jsonl")][:count] == plans[:count]

    log = inspect_ai.log.read_eval_log(stored / name)
    again = inspect_ai.score(log, travelplanner(), action="overwrite", display="none").results.scores[0].metrics
    assert {rate: again[rate].value for rate in then["counts"]} == {rate: then[rate] for rate in then["counts"]}


def test_pickled_rewards_score_like_new_ones(stored, sample_rows, monkeypatch):
    monkeypatch.chdir(stored)
    rewards = pickle.loads((stored / "rewards.pickle").read_bytes())
    rows = sample_rows["validation"]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    answers = [json.dumps(record["plan"]) for record in read_jsonl(stored / "sample" / "example_submission.jsonl")]

    default = rewards["default"]
    assert (default.__name__, default.answers) == ("travelplanner_strict_sum", 1)
    assert default(answers, **columns) == Reward()(answers, **columns)
    assert pickle.loads(pickle.dumps(default)).score_answer(answers[0], rows[0]) == 5
    verdicts = json.loads((stored / "official-mistakes.json").read_bytes())["plans"]
    assert rewards["tables"](answers, **columns) == [0 if verdict["reasons"] else 2 for verdict in verdicts]


def test_the_file_that_register_wrote_loads_and_is_undone(stored, hub):
    versions = hub.home / "hf" / "modules" / "evaluate_modules" / "metrics" / "evaluate-metric--travelplanner"
    shutil.copytree(stored / "registered", versions)
    code = "import evaluate; print(type(evaluate.load('travelplanner')).__module__)"
    assert hub.run("-c", code, HF_EVALUATE_OFFLINE="1")[1] == "travelplanner_metric.travelplanner_metric\n"
    assert hub.cli("register", "--undo")[0] == 0
    assert not list(versions.glob("*/travelplanner.py"))


@pytest.mark.skipif(sys.byteorder != "little", reason="the stored index is little-endian")
def test_a_flight_index_keeps_its_name_and_content(stored, seen, monkeypatch, tmp_path):
    """It has no noted hash, so it is written again once, to the same bytes."""
    monkeypatch.setenv("TRAVELPLANNER_CACHE", str(tmp_path))
    table = stored / "sample" / "database" / "flights" / "clean_Flights_2022.csv"
    (index,) = stored.glob("flights-*.index")
    (tmp_path / "flights").mkdir()
    prefix = hashlib.sha256(str(table).encode()).hexdigest()[:12]
    index = index.rename(tmp_path / "flights" / index.name.replace("flights", prefix))
    before = {index: index.read_bytes()}

    found = Searches(database=stored / "sample").flight_search("Quillhaven", "Tansy Ferry", "2031-05-02")
    assert found == seen["tools"]["searches"][1]
    result = score(
        read_jsonl(stored / "sample" / "example_submission.jsonl"),
        load_rows("validation", stored / "sample"),
        rules="paper",
        database=stored / "sample",
    )
    assert broken(seen["scoring"]["paper"], result) == []
    assert {path: path.read_bytes() for path in tmp_path.glob("flights/*.index")} == before


def test_cached_rows_do_no_harm(real_data, real_rows, monkeypatch, tmp_path):
    """Only the real splits are cached, so the file is written here, under the name and in the form that it had."""
    monkeypatch.setenv("TRAVELPLANNER_CACHE", str(tmp_path))
    digest = hashlib.sha256((real_data / "travelplanner" / "train.csv").read_bytes()).hexdigest()
    (tmp_path / "rows").mkdir()
    name = f"{digest[:16]}-0.1.0-1.{sys.implementation.cache_tag}"
    (tmp_path / "rows" / name).write_bytes(marshal.dumps(real_rows["train"]))
    assert load_rows("train", real_data / "travelplanner") == real_rows["train"]
