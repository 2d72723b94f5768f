"""Against the real benchmark, and upstream's verdicts on real plans."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import datasets
import pyarrow.parquet as pq
import pytest
from support import REPOSITORY, failed, read_csv, read_jsonl

from travelplanner_benchmark import prepare
from travelplanner_benchmark.dataset.splits import load_rows
from travelplanner_benchmark.leaderboard.findings import ERROR, plan_findings
from travelplanner_metric import judge, read_submission, score
from travelplanner_metric.core.storage import cache_folder
from travelplanner_metric.data.query import read_request


@pytest.fixture(scope="module")
def folder(real_data):
    return prepare(real_data / "travelplanner")


def agrees(verdict, expected):
    if expected.get("upstream_crashes"):
        return verdict.delivered and verdict.reasons and not verdict.passed
    return all(getattr(verdict, key) == expected[key] for key in ("delivered", "commonsense", "hard", "cost"))


def test_every_verdict_and_cost_is_upstream_s(cases, real_database):
    wrong = [
        (name, row["sample_id"])
        for name, row, plan, expected in cases
        if not agrees(verdict := judge(plan, row, database=real_database), expected) or verdict.unverified
    ]
    assert wrong == []


def test_with_the_row_alone_a_verdict_is_the_same_or_marked(cases):
    marked = Counter()
    for name, row, plan, expected in cases:
        verdict = judge(plan, row, database="reference")
        assert not verdict.passed if verdict.unverified else agrees(verdict, expected), (name, row["sample_id"])
        marked[name[:8]] += verdict.unverified
    assert marked["train_02"] <= 2


def test_strict_passes_nothing_that_official_fails(cases, real_database):
    for _, row, plan, _ in cases:
        official, strict = (judge(plan, row, rules=rules, database=real_database) for rules in ("official", "strict"))
        if official.delivered:
            judged = {*strict.commonsense, *(strict.hard or ())}
            assert failed(official) & judged <= failed(strict)
            assert official.hard or not strict.hard


def test_check_flags_every_crash_and_no_final_pass(cases, real_database):
    for name, row, plan, expected in cases:
        flagged = any(finding.severity == ERROR for finding in plan_findings(plan, read_request(row), name))
        if flagged != bool(expected.get("upstream_crashes")):
            assert flagged, (name, row["sample_id"])
            assert not judge(plan, row, database=real_database).passed


@pytest.mark.parametrize(("rules", "failing"), [("official", [42]), ("strict", [42]), ("paper", [])])
def test_the_annotated_plans(folder, real_database, rules, failing):
    rows = datasets.load_dataset(folder, split="train")
    result = score(rows["annotated_plan_days"], rows, rules=rules, database=real_database, details=True)
    failures = {plan["sample_id"]: list(plan["reasons"]) for plan in result["plans"] if plan["reasons"]}
    assert failures == {sample_id: ["within_current_city"] for sample_id in failing}
    assert result["signature"].startswith(
        f"travelplanner|rules:{rules}-v{2 if rules == 'strict' else 1}|queries:train|n:45"
    )


def test_the_paper_rules_reproduce_the_published_scores(real_data, real_rows, real_database):
    published = json.loads((real_data / "cases" / "published_scores.json").read_text())
    assert len(published) == 18
    for name, counts in published.items():
        records = read_jsonl(real_data / "cases" / "submissions" / f"{name}.jsonl")
        assert (
            score(records, real_rows[name.partition("_")[0]], rules="paper", database=real_database)["counts"] == counts
        )


@pytest.mark.parametrize(("split", "count"), [("train", 45), ("validation", 180)])
def test_both_configs_hold_upstream_s_data(folder, real_data, split, count):
    rows, source = datasets.load_dataset(folder, split=split), real_data / "travelplanner"
    assert len(rows) == count
    for row, cells in zip(rows, read_csv(source / f"{split}.csv"), strict=True):
        assert all(row[name] == cells.get(name[4:]) for name in row if name.startswith("raw_"))

    answers = read_jsonl(source / f"{split}_ref_info.jsonl")
    entries = datasets.load_dataset(folder, "reference_entries", split=split)
    assert len(entries) == sum(map(len, answers))
    for entry in entries:
        answer = answers[entry["sample_id"] - 1][entry["description"]]
        if isinstance(answer, list):
            for record, right in zip(entry[entry["entry_type"]], answer, strict=True):
                assert list(record.values()) == pytest.approx(list(right.values()), abs=1e-6)
        elif road := entry["road_trip"]:
            duration, kilometres, cost = re.search("duration: (.*), distance: (.*) km, cost: (.*)", answer).groups()
            assert list(road.values()) == [duration, float(kilometres.replace(",", "")), int(cost)]
        assert entry["available"] == (isinstance(answer, list) or "cost" in answer)


def test_the_repository_s_metadata_is_current(folder):
    ours, built = REPOSITORY / "metadata", Path(folder, "metadata")
    assert (ours / "dataset_statistics.json").read_text() == (built / "dataset_statistics.json").read_text()
    assert [pq.read_table(path / "parse_errors.parquet").num_rows for path in (ours, built)] == [0, 0]


def test_cached_rows_are_the_built_ones_and_survive_damage(folder, real_data):
    built = datasets.load_dataset(folder, split="train").to_list()
    assert [load_rows("train", real_data / "travelplanner") for _ in range(2)] == [built] * 2
    kept = list(cache_folder("rows").iterdir())
    assert kept
    for path in kept:
        path.write_bytes(path.read_bytes()[:5000])
    assert load_rows("train", real_data / "travelplanner") == built


def test_real_test_rows_build_with_null_labels(real_data, tmp_path):
    shutil.copyfile(real_data / "test_three_rows.csv", tmp_path / "test.csv")
    folder = prepare(tmp_path)
    labels = ("visiting_city_number", "people_number", "local_constraint", "budget", "raw_local_constraint")
    assert [row[label] for row in datasets.load_dataset(folder, split="test") for label in labels] == [None] * 15
    assert pq.read_table(Path(folder, "metadata", "parse_errors.parquet")).num_rows == 0


def test_the_score_command(cli, real_data, real_database):
    submission = real_data / "cases" / "submissions" / "validation_70_gpt-4-1106-preview_direct.jsonl"
    flags = ("--split", "validation", "--source", real_data / "travelplanner", "--database", real_database)
    status, output, _ = cli("score", submission, *flags)
    assert status == 0
    assert all(figure in output for figure in ("100.0", "79.2", "17.2", "20.5", "9.4", "2.2", "queries:validation"))


@pytest.mark.parametrize(
    ("name", "notice"), [("validation_04_merged_plans", "from 0"), ("validation_00_example_evaluation", "line 162")]
)
def test_real_quirks_are_notices(real_data, real_rows, name, notice):
    with pytest.warns(UserWarning, match=notice):
        assert (
            len(read_submission(real_data / "cases" / "submissions" / f"{name}.jsonl", real_rows["validation"])) == 180
        )


def test_upstream_s_output_files(real_data, real_rows):
    files = real_data / "cases" / "upstream_output_files"
    plans = read_submission(files, real_rows["train"], run="gpt-4-1106-preview_cot_sole-planning")
    assert [bool(plan) for plan in plans[:3]] == [False, True, False]
    assert real_rows["train"][1]["org"] in plans[1][0]["current_city"]
