"""A generated set goes to the Hub under its user's name, and never passes for the benchmark."""

import json
import shutil

import pytest
from loopback_hub import Repo
from pushed import push

from travelplanner_benchmark import generate
from travelplanner_benchmark.dataset import load_rows
from travelplanner_benchmark.publishing import TAG
from travelplanner_metric import score

MINE = ("dataset", "someone/hard-trips")
STRANGER = """
import json, sys
import datasets, evaluate
datasets.config.USE_PARQUET_EXPORT = False
sys.modules["travelplanner_metric"] = sys.modules["travelplanner_benchmark"] = None
rows = datasets.load_dataset("someone/hard-trips", "benchmark")
result = evaluate.load("someone/travelplanner").compute(rows["train"]["solution_days"], rows["train"], rules="strict")
print(json.dumps([{name: split.to_list() for name, split in rows.items()}, result]))
"""


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(generate(9, source="sample", held_out=3), tmp_path / "set")


def test_it_loads_without_the_project_and_its_scores_say_generated(hub, folder, pytestconfig):
    (folder / "secret.txt").write_text("mine")
    status, _, errors = push(hub, "--name", "hard-trips", source=folder)
    assert (status, list(hub.repos)) == (0, [MINE]), errors
    repo = hub.repos[MINE]
    assert (len(repo.commits), repo.tags) == (2, {TAG: repo.head})
    others = {path for path in repo.files if not path.startswith("data/benchmark/")}
    assert others == {".gitattributes", "README.md", "metadata/generation.json"}
    assert b'load_dataset("someone/hard-trips"' in repo.files["README.md"]
    assert b"not the TravelPlanner benchmark" in repo.files["README.md"]

    assert push(hub)[0] == 0
    status, output, errors = hub.run("-c", STRANGER, python=pytestconfig.getoption("--bare-python"))
    assert status == 0, errors
    rows, result = json.loads(output)
    assert rows == {split: load_rows(split, folder) for split in ("train", "validation")}
    assert result == score([row["solution_days"] for row in rows["train"]], rows["train"], rules="strict")
    assert (result["final_pass_rate"], "generated-" in result["signature"]) == (1, True)


def test_a_second_push_writes_nothing_and_another_set_replaces_the_first(hub, folder):
    push(hub, "--name", "hard-trips", source=folder)
    assert "already up to date" in push(hub, "--name", "hard-trips", source=folder)[1]
    repo = hub.repos[MINE]
    first = repo.head
    status, output, errors = push(hub, "--name", "hard-trips", source=generate(9, seed=1, source="sample"))
    assert (status, "3 files written, 2 removed" in output, "--retag" in errors) == (0, True, True), errors
    assert repo.tags == {TAG: first}


def test_a_dataset_of_another_kind_is_left_alone(hub, folder):
    hub.repos[MINE] = repo = Repo()
    repo.commit({"README.md": b"mine", "data/train.parquet": b"mine"})
    status, _, errors = push(hub, "--name", "hard-trips", source=folder)
    assert (status, len(repo.commits), repo.tags) == (2, 1, {})
    assert "Choose another --name" in errors


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--allow-sample"], "needs a name of its own"),
        (["--name", "mine"], "--allow-sample"),
        (["--allow-sample", "--name", "travelplanner-benchmark"], "would pass for the benchmark"),
        (["--allow-sample", "--name", "Travel_Planner"], "would pass for the benchmark"),
        *((["--allow-sample", "--name", name], "can't name") for name in ("", "a/b", "a--b", "a.git", "é", "a" * 97)),
    ],
)
def test_refusals(flags, message, cli, folder):
    status, output, errors = cli("push", "someone", "--dry-run", "--source", folder, *flags)
    assert (status, output, message in errors) == (2, "", True), errors


def test_a_dry_run_lists_the_files_unless_one_was_changed(cli, folder):
    arguments = ("push", "someone", "--dry-run", "--source", folder, "--allow-sample", "--name", "mine")
    (data,) = folder.glob("data/benchmark/train-*")
    assert f"{data.stat().st_size:,}  data/benchmark/{data.name}" in cli(*arguments)[1]
    data.write_bytes(data.read_bytes()[:-1])
    status, _, errors = cli(*arguments)
    assert (status, "was changed after it was generated" in errors) == (2, True)


def test_the_benchmark_takes_no_other_name(cli):
    status, _, errors = cli("push", "someone", "--dry-run", "--source", "sample", "--allow-sample", "--name", "mine")
    assert (status, "--name is for a generated set" in errors) == (2, True)
