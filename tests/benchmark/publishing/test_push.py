import evaluate
import pytest
from loopback_hub import TOKEN, Repo
from manual import ON_THE_HUB, PAGES, blocks
from pushed import assert_a_stranger_gets_our_scores, push
from support import edit_cell

from travelplanner_benchmark.publishing import TAG

DATASET, SPACE = ("dataset", "someone/travelplanner-benchmark"), ("space", "someone/travelplanner")


def test_a_push_is_one_commit_each_and_loads_without_the_project(hub, sample, pytestconfig):
    status, output, errors = push(hub)
    assert status == 0, errors
    assert TOKEN not in output + errors
    for repo in (hub.repos[DATASET], hub.repos[SPACE]):
        assert len(repo.commits) == 2  # the Hub's own first commit, and ours
        assert repo.tags == {TAG: repo.head}
        assert not repo.private
        assert b"NAMESPACE" not in repo.files["README.md"]
    assert hub.repos[SPACE].sdk == "static"
    assert set(hub.repos[SPACE].files) == {".gitattributes", "README.md", "index.html", "travelplanner.py"}
    others = {path for path in hub.repos[DATASET].files if not path.startswith("data/")}
    assert others == {
        ".gitattributes",
        "README.md",
        "metadata/dataset_statistics.json",
        "metadata/parse_errors.parquet",
    }
    assert_a_stranger_gets_our_scores(hub, sample, python=pytestconfig.getoption("--bare-python"))


def test_the_manuals_examples_run_after_a_push(hub, pytestconfig):
    examples = [code for page in PAGES for code in blocks(page, "python") if ON_THE_HUB in code]
    assert len(examples) >= 2
    push(hub)
    code = "\n".join(["import datasets; datasets.config.USE_PARQUET_EXPORT = False", *examples])
    status, output, errors = hub.run(
        "-c", code.replace("NAMESPACE", "someone"), python=pytestconfig.getoption("--bare-python")
    )
    assert (status, "queries:sample-train" in output) == (0, True), errors


def test_a_second_push_writes_nothing(hub):
    push(hub)
    hub.requests.clear()
    status, output, _ = push(hub)
    assert (status, output.count("already up to date")) == (0, 2)
    assert {path for method, path in hub.requests if method != "GET"} == {"/api/repos/create"}


def test_new_data_replaces_only_our_files_and_the_tag_keeps_the_old(hub, sample, source):
    push(hub)
    repo = hub.repos[DATASET]
    theirs = {"notes.md": b"mine", "data/benchmark/extra.parquet": b"mine"}
    before = repo.files
    repo.commit({**before, **theirs})
    edit_cell(source / "validation.csv", 0, "budget", "1")

    status, _, errors = push(hub, source=source)
    assert status == 0
    assert "--retag" in errors
    assert [path.split("-")[0] for path in before.keys() - repo.files.keys()] == ["data/benchmark/validation"]
    assert theirs.items() <= repo.files.items()
    assert_a_stranger_gets_our_scores(hub, sample, revision=TAG)

    assert push(hub, "--retag", source=source)[0] == 0
    assert repo.tags == {TAG: repo.head}


def test_the_modules_of_an_earlier_push_are_removed_and_no_other_file(hub):
    earlier = {"travelplanner.py": b"from .bill import __name__ as _\nfrom .run import judge_all\n"}
    hub.repos[SPACE] = space = Repo()
    space.commit({**earlier, "bill.py": b"", "run.py": b"", "app.py": b"mine"})
    status, output, errors = push(hub)
    assert (status, "3 files written, 2 removed" in output) == (0, True), errors
    assert set(space.files) == {"README.md", "app.py", "index.html", "travelplanner.py"}


def test_private_repositories(hub):
    assert push(hub, "--private")[0] == 0
    assert hub.repos[DATASET].private
    assert hub.repos[SPACE].private


def test_private_never_sends_to_a_public_repository(hub, source):
    push(hub)
    edit_cell(source / "validation.csv", 0, "budget", "1")
    status, _, errors = push(hub, "--private", source=source)
    assert (status, len(hub.repos[DATASET].commits)) == (2, 2)
    assert "is public" in errors


def test_a_dry_run_needs_no_token_and_sends_nothing(hub):
    status, output, _ = push(hub, "--dry-run", token="")
    assert (status, hub.requests) == (0, [])
    assert "travelplanner.py" in output
    assert "data/benchmark/test-" in output
    assert ".csv" not in output


@pytest.mark.parametrize("token", ["", "hf_aTokenThatTheHubRefuses"])
def test_a_missing_or_refused_token(hub, token):
    status, output, errors = push(hub, token=token)
    assert (status, hub.repos) == (2, {})
    assert "HF_TOKEN" in errors
    assert "hf_a" not in output + errors


def test_the_stored_token_is_used(hub):
    (hub.home / "hf").mkdir()
    (hub.home / "hf" / "token").write_text(TOKEN)
    assert push(hub, token="")[0] == 0


def test_a_push_that_broke_off_is_completed_by_the_next(hub):
    hub.faults["someone/travelplanner/commit/main"] = [400]
    status, _, errors = push(hub)
    assert status == 2
    assert "Can't push someone/travelplanner:" in errors
    assert TOKEN not in errors
    assert push(hub)[0] == 0
    assert [(len(repo.commits), list(repo.tags)) for repo in hub.repos.values()] == [(2, [TAG])] * 2


def test_the_sample_and_missing_splits_need_a_flag(cli, source):
    status, _, errors = cli("push", "someone", "--dry-run", "--source", source)  # a copy is still the sample
    assert (status, "--allow-sample" in errors) == (2, True)
    (source / "test.csv").unlink()
    flags = ("push", "someone", "--dry-run", "--source", source, "--allow-sample")
    status, _, errors = cli(*flags)
    assert (status, "--allow-incomplete" in errors) == (2, True)
    assert cli(*flags, "--allow-incomplete")[0] == 0


def test_a_repository_name_is_not_a_namespace(cli):
    status, _, errors = cli("push", "someone/travelplanner", "--source", "sample", "--dry-run")
    assert (status, "not a namespace" in errors) == (2, True)


def test_the_tag_is_not_the_one_that_evaluate_asks_for_by_default():
    assert f"v{evaluate.__version__}" != TAG
