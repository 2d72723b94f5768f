"""What `score` and `compare` write for a paper or for pandas, and which queries they take."""

import csv
import io
import json
import re
import statistics

import pandas as pd
import pytest
from support import read_csv, read_jsonl, write_csv, write_jsonl

from travelplanner_benchmark import generate, solve

SAMPLE = ("--source", "sample")
FINAL = "final_pass_rate"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("t.md", "| example | 88.9 | 84.7 | 55.6 | 66.7 | 55.6 | 44.4 |"),
        ("t.TEX", r"example & 88.9 & 84.7 & 55.6 & 66.7 & 55.6 & 44.4 \\"),
        ("t.csv", f"example,{FINAL},{4 / 9},"),
        *((name, f'"{FINAL}": {4 / 9}') for name in ("t.txt", "t.json", "t")),
    ],
)
def test_output_follows_its_extension_and_is_otherwise_json(cli, example, tmp_path, name, expected):
    _, out, _ = cli("score", example, *SAMPLE, "--output", tmp_path / name)
    assert "Final pass rate" in out
    assert expected in (tmp_path / name).read_text()
    assert "queries:sample-validation" in (tmp_path / name).read_text()


def test_the_papers_layout_has_a_run_to_a_row(cli, example, better):
    def shown(kind):
        return cli("compare", example, better, *SAMPLE, "--layout", "paper", "--format", kind)[1]

    assert shown("latex").count(r"\begin{tabular}") == 1
    assert r"better & 100.0 & 98.6 & 88.9 & 100.0 & 100.0 & 88.9 \\" in shown("latex")
    assert re.search(r"Final\nexample +88\.9 .* 44\.4\nbetter +100\.0 .* 88\.9\n", shown("text"))
    rows = list(csv.DictReader(io.StringIO(shown("csv"))))
    assert [(row["run"], float(row[FINAL])) for row in rows] == [("example", 4 / 9), ("better", 8 / 9)]


@pytest.mark.parametrize(("name", "read"), [("plans.csv", pd.read_csv), ("plans.parquet", pd.read_parquet)])
def test_the_table_of_plans_agrees_with_the_result(cli, example, sample_rows, tmp_path, name, read):
    result = json.loads(cli("score", example, *SAMPLE, "--json", "--details", "--plans", tmp_path / name)[1])
    table = read(tmp_path / name)
    assert table["passed"].dtype == bool and table["passed"].mean() == result[FINAL]
    assert table[["sample_id", "attempt", "level", "days"]].values.tolist() == [
        [row["sample_id"], 1, row["level"], row["days"]] for row in sample_rows["validation"]
    ]
    for check, counts in result["breakdown"]["overall"]["constraints"].items():
        assert (table[check].eq(True).sum(), table[check].eq(False).sum()) == (counts["passed"], counts["failed"])
    assert table["cost"][3] == 3132 and table["cost"].isna().sum() == 2
    assert re.fullmatch(r"minimum_nights_stay: Day 1.* \| budget: The cost is over.*", table["reasons"][3])


@pytest.mark.parametrize(("labels", "expected"), [((0, 7), [0, 7]), (("a", "b"), ["a", "b"])])
def test_attempts_keep_their_own_names(cli, compared, save, tmp_path, labels, expected):
    run = write_jsonl(tmp_path / "run.jsonl", [{"idx": 1, "attempt": label, "plan": None} for label in labels])
    _, out, _ = cli("score", run, *SAMPLE, "--subset", "--details", "--plans", tmp_path / "plans.parquet")
    assert pd.read_parquet(tmp_path / "plans.parquet")["attempt"].tolist() == expected
    assert f"Query 1, attempt {labels[1]}, Delivery" in out
    saved = save(run, "--subset", "--details")
    assert f'"attempt":"{labels[1]}"' in cli("compare", saved, saved, "--report", "-")[1]


def test_model_text_is_inert_in_the_table_of_plans(cli, solutions, tmp_path):
    plan = solutions["validation"][0]
    plan[1]["lunch"] = '=1+1;@SUM(A1);"-2\r\n+3\t=4\ud800, Tansy Ferry'
    run = write_jsonl(tmp_path / "run.jsonl", [{"idx": 1, "attempt": "=cmd()", "plan": plan}])
    text = cli("score", run, *SAMPLE, "--subset", "--plans", "-")[1]
    assert len(text.splitlines()) == 2 and "SUM(A1)" in text
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]
    assert cli("score", run, *SAMPLE, "--subset", "--plans", tmp_path / "plans.parquet")[0] == 0
    assert r"\r\n+3\t=4\ud800" in pd.read_parquet(tmp_path / "plans.parquet")["reasons"][0]


def test_a_table_of_plans_needs_a_format_and_a_path_of_its_own(cli, example, tmp_path):
    as_csv = example.rename(example.with_suffix(".csv"))
    for flags, cause in [
        (["--plans", tmp_path / "plans.xlsx"], ".csv or .parquet"),
        (["--plans", as_csv], "also the input"),
        (["--plans", tmp_path / "t.csv", "--output", tmp_path / "t.csv"], "its own path"),
    ]:
        status, _, err = cli("score", as_csv, *SAMPLE, *flags)
        assert status == 2 and cause in err
    assert list(tmp_path.iterdir()) == [as_csv]


def test_level_and_days_choose_the_queries(cli, example):
    result = json.loads(cli("score", example, *SAMPLE, "--level", "easy,hard", "--days", "3", "--json")[1])
    assert result["counts"][FINAL] == [2, 2]
    assert "subset:2of9" in result["signature"]
    assert "official rules on 3 of 9 queries" in cli("score", example, *SAMPLE, "--days", "5", "--format", "latex")[1]


def test_level_and_days_choose_from_saved_results_too(compared, save, example, better):
    flags = ["--level", "medium", "--days", "3,5"]
    expected = compared(example, better, *SAMPLE, *flags)
    assert [query["sample_id"] for query in expected["comparisons"][0]["won"]] == [4, 5]
    for saved_with in ([], flags):
        result = compared(save(example, "--details", *saved_with), better, *SAMPLE, *flags)
        assert (result["comparisons"], result["warnings"]) == (expected["comparisons"], [])
        assert result["runs"][0]["counts"] == expected["runs"][0]["counts"]
        assert "|n:2|" in result["runs"][0]["signature"] and "subset:2of9" in result["runs"][0]["signature"]


def test_shared_files_name_no_local_folder(cli, source, example, tmp_path):
    home = tmp_path / "Jo Private"
    runs = [home / name / "out" / "run.jsonl" for name in ("first", "second")]
    for run in runs:
        run.parent.mkdir(parents=True)
        write_jsonl(run, read_jsonl(example)[:2])
    tables = source.rename(home / "tables")
    next(tables.rglob("*Flights*.csv")).unlink()
    flags = ["--source", tables, "--database", tables, "--report", tmp_path / "page.html", "--format", "latex"]
    for command, name in ((["score", runs[1]], "run.jsonl"), (["compare", *runs], "second/out/run.jsonl")):
        _, out, err = cli(*command, *flags)
        assert f"{runs[1]} has no plan" in err and f"The database with {tables}" in err
        assert f"Warning: {name} has no plan" in out and "The database with" in out
        assert "Private" not in out + (tmp_path / "page.html").read_text()


def test_a_caption_names_the_queries(cli, real_data, real_database, tmp_path):
    def caption(*flags):
        run = write_jsonl(tmp_path / "run.jsonl", [{"idx": 1, "plan": None}])
        return re.search("rules on (.*); CS", cli("score", run, *flags, "--layout", "paper")[1])[1]

    assert caption(*SAMPLE, "--level", "easy", "--days", "3,7") == "2 of 9 queries (easy; 3-day, 7-day)"
    assert caption("--source", generate(3, source="sample", output=tmp_path / "set")) == "3 generated queries"
    real = "--source", real_data / "travelplanner", "--database", real_database
    assert caption(*real, "--split", "train") == "the train split"


def test_a_result_is_not_taken_for_a_submission(cli, save, example):
    status, _, err = cli("score", save(example, "--details"), *SAMPLE)
    assert (status, "is a saved result" in err, "--field" in err) == (2, True, False)


def test_optimal_compares_only_the_passing_plans(cli, example, sample_rows, tmp_path):
    flags = ["--optimal", "--details", "--json", "--plans", tmp_path / "plans.csv"]
    result = json.loads(cli("score", example, *SAMPLE, *flags)[1])
    least = [solve(row).cost for row in sample_rows["validation"]]
    shares = [result["plans"][at]["cost"] / least[at] - 1 for at in (0, 5, 6)]  # 7 passes, but not strict
    assert [plan["optimal_cost"] for plan in result["plans"]] == least
    assert [float(row["optimal_cost"]) for row in read_csv(tmp_path / "plans.csv")] == least
    assert (result["optimal"]["plans"], result["optimal"]["median_excess"]) == (3, statistics.median(shares))
    assert re.search(
        rf"Mean over the optimum +\{statistics.fmean(shares):+.1%}", cli("score", example, *SAMPLE, "--optimal")[1]
    )


def test_the_solvers_own_plans_are_at_the_optimum(cli, compared, save, example, tmp_path):
    best, nothing = tmp_path / "best.jsonl", write_jsonl(tmp_path / "nothing.jsonl", [{"idx": 1, "plan": None}])
    strict = "--rules", "strict"
    cli("solve", *SAMPLE, "--output", best)
    runs = compared(nothing, save(best, "--details", *strict), *SAMPLE, *strict, "--optimal")["runs"]
    assert (runs[0]["optimal"]["plans"], runs[0]["optimal"]["mean_excess"]) == (0, None)
    assert [runs[1]["optimal"][key] for key in ("plans", "at_optimum", "below_optimum", "mean_excess")] == [9, 9, 0, 0]
    assert "needs the rows" in cli("compare", *[save(example, "--details")] * 2, "--optimal")[2]


def test_the_optimum_needs_plans_to_price_and_tables_to_search(cli, save, example):
    _, out, err = cli("compare", save(example, "--details"), example, *SAMPLE, "--optimal", "--json")
    assert [[run["optimal"][key] for key in ("plans", "left_out")] for run in json.loads(out)["runs"]] == [
        [0, 4],
        [3, 1],
    ]
    assert "no plans to price" in err
    status, _, err = cli("score", example, *SAMPLE, "--database", "reference", "--optimal-within", "database")
    assert (status, "needs tables to search" in err) == (2, True)


def test_a_passing_plan_for_a_query_with_no_optimum_is_left_out(cli, source, example):
    rows = read_csv(source / "validation.csv")
    rows[0]["reference_information"] = "[]"
    write_csv(source / "validation.csv", rows)
    _, out, err = cli("score", example, "--source", source, "--database", source, "--optimal", "--json")
    assert [json.loads(out)["optimal"][key] for key in ("plans", "left_out")] == [2, 2]
    assert "no plan for 1 of the queries (1)" in err
    _, out, _ = cli(
        "score", example, "--source", source, "--database", source, "--optimal-within", "database", "--json"
    )
    assert [json.loads(out)["optimal"][key] for key in ("plans", "left_out")] == [3, 1]


def test_the_optimum_of_the_train_split_is_the_known_one(cli, real_data, real_rows, real_database, tmp_path):
    records = [{"idx": row["sample_id"], "plan": row["annotated_plan_days"]} for row in real_rows["train"]]
    flags = ["--split", "train", "--source", real_data / "travelplanner", "--database", real_database]
    run = write_jsonl(tmp_path / "run.jsonl", records)
    result = json.loads(cli("score", run, *flags, "--optimal", "--json", "--details")[1])
    known = read_jsonl(real_data / "cases" / "optimal_costs_train.jsonl")
    assert [plan["optimal_cost"] for plan in result["plans"]] == [case["reference"] for case in known]
    assert (result["optimal"]["plans"], result["optimal"]["below_optimum"]) == (44, 0)
