import hashlib
import json

import pytest
from loopback_hub import EXPIRED_TOKEN
from support import read_jsonl, rename_cities

from travelplanner_metric import score
from travelplanner_metric.data.upstream import DATASET, SPLIT_FILES, TABLE_FILES

FLIGHTS = TABLE_FILES["flights"]
FIRST, SECOND = FLIGHTS.repositories

# The stand-in serves the sample under other names, so the client is given those files' hashes.
PRELUDE = """
import json, sys, time
from travelplanner_metric import score, judge
from travelplanner_metric.data import upstream
time.sleep = lambda seconds: None
hashes = json.load(open("hashes.json"))
for files in (upstream.SPLIT_FILES, upstream.TABLE_FILES):
    files.update({name: file._replace(sha256=(hashes[file.path],)) for name, file in files.items()})
"""
FETCH = """
from travelplanner_metric.sandbox.downloads import download
sys.stdout.write(open(download(upstream.TABLE_FILES["cities"])).read())
"""
CLI = "from travelplanner_benchmark.cli import main; sys.exit(main(sys.argv[1:]))"
CITIES = TABLE_FILES["cities"].path


@pytest.fixture
def files(hub, sample):
    paths = [file.path for file in (*SPLIT_FILES.values(), *TABLE_FILES.values())]
    served = {path: rename_cities((sample / path).read_text("utf-8")).encode() for path in paths}
    hub.host(DATASET, served)
    hub.host(FIRST, dict(served))
    hashes = {path: hashlib.sha256(content).hexdigest() for path, content in served.items()}
    (hub.home / "hashes.json").write_text(json.dumps(hashes))
    return served


def run(hub, code, *arguments, **variables):
    return hub.run("-c", PRELUDE + code, *arguments, **variables)


@pytest.mark.parametrize("faults", [[], ["cut"], [429], [500, 503], ["corrupt"]], ids=str)
def test_a_passing_fault_is_retried(hub, files, faults):
    hub.faults[CITIES] = faults = list(faults)
    status, output, errors = run(hub, FETCH)
    assert (status, output, faults) == (0, files[CITIES].decode(), []), errors
    assert {path for _, path in hub.requests if "resolve" in path} == {
        f"/spaces/{FIRST.repo_id}/resolve/{FIRST.revision}/{CITIES}"
    }


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (401, "HTTP 401"),
        (404, "HTTP 404"),
        (429, "HTTP 429"),
        (502, "HTTP 502"),
        ("corrupt", "a corrupt file"),
        ("cut", "connection"),
    ],
)
def test_a_lasting_fault_names_the_file_the_cause_and_the_way_out(hub, files, fault, cause):
    hub.faults[CITIES] = [fault] * 500
    hub.host(SECOND, files)
    status, output, errors = run(hub, FETCH)
    message = errors.splitlines()[-1]
    assert (status, output) == (1, "")
    assert all(part in message for part in (f"Can't download {CITIES}", cause, "by hand", "TRAVELPLANNER_DATABASE"))
    hub.faults.clear()
    assert run(hub, FETCH)[1] == files[CITIES].decode()  # nothing half-written was kept


def test_the_second_space_stands_in_for_the_first(hub, files):
    del hub.repos["space", FIRST.repo_id]
    hub.host(SECOND, files)
    assert run(hub, FETCH)[1] == files[CITIES].decode()


def test_an_expired_token_is_left_out_with_a_notice(hub, files):
    status, output, errors = run(hub, FETCH, HF_TOKEN=EXPIRED_TOKEN)
    assert (status, output) == (0, files[CITIES].decode()), errors
    assert ("refused your Hugging Face token" in errors, EXPIRED_TOKEN in errors) == (True, False)


def test_a_full_disk(hub, files):
    fill = """
import errno, huggingface_hub.file_download
def write_until_full(url, file, **options):
    file.write(b"Quarr")
    raise OSError(errno.ENOSPC, "No space left on device")
huggingface_hub.file_download.http_get = write_until_full
"""
    assert "the disk is full" in run(hub, fill + FETCH)[2].splitlines()[-1]
    assert run(hub, FETCH)[1] == files[CITIES].decode()


def test_offline_mode_uses_the_cache_or_says_so(hub, files):
    assert "offline mode is on" in run(hub, FETCH, HF_HUB_OFFLINE="1")[2]
    assert hub.requests == []
    run(hub, FETCH)
    assert run(hub, FETCH, HF_HUB_OFFLINE="1")[1] == files[CITIES].decode()


def test_a_copy_damaged_in_the_cache_is_fetched_again(hub, files):
    run(hub, FETCH)
    next(hub.home.rglob("citySet_with_states.txt")).write_text("damaged")
    assert run(hub, FETCH)[1] == files[CITIES].decode()


@pytest.fixture
def job(hub, sample_rows, solutions):
    """Scores a plan whose flight is real but on another day, so that only the flights table has it."""
    row, plan = rename_cities([sample_rows["validation"][0], solutions["validation"][0]])
    number = plan[0]["transportation"].split()[2].rstrip(",")
    plan[0]["transportation"] = plan[0]["transportation"].replace(number, f"F{int(number[1:]) + 2}")
    (hub.home / "job.json").write_text(json.dumps([plan, {**row, "budget": 9999}]))
    return """
plan, row = json.load(open("job.json"))
verdicts = [judge(plan, row) for _ in range(3)]
result = score([plan] * 20, [row] * 20)
print(sum(verdict.passed for verdict in verdicts), result["final_pass_rate"], result["unverified_plans"])
"""


def test_processes_on_a_cold_cache_all_succeed_with_one_download_of_the_one_table_needed(hub, files, job):
    processes = [hub.start("-c", PRELUDE + job) for _ in range(4)]
    assert [process.communicate()[0] for process in processes] == ["3 1.0 0\n"] * 4
    assert [path.rpartition("/")[2] for method, path in hub.requests if method == "GET" and "resolve" in path] == [
        "clean_Flights_2022.csv"
    ]


def test_without_the_table_scoring_finishes_and_asks_once(hub, files, job):
    del hub.repos["space", FIRST.repo_id].files[FLIGHTS.path]
    status, output, errors = run(hub, job)
    assert (status, output) == (0, "0 0.0 20\n")
    assert errors.count("Can't download") == 1
    assert hub.count("HEAD", FLIGHTS.path) == 2  # once at each Space


def test_download_fills_a_folder_that_works_offline(hub, files, sample):
    folder = hub.home / "data"
    (folder / "train.csv").parent.mkdir()
    (folder / "train.csv").write_text("my edits")
    assert run(hub, CLI, "download", "--output", folder)[0] == 0
    assert {path: (folder / path).read_bytes() for path in files} == files
    assert [path.read_text() for path in folder.glob("*.bak")] == ["my edits"]

    hub.requests.clear()
    assert run(hub, CLI, "download", "--output", folder)[0] == 0
    plans = hub.home / "plans.jsonl"
    plans.write_text(rename_cities((sample / "solutions" / "validation.jsonl").read_text()))
    status, output, _ = run(hub, CLI, "score", plans, "--source", folder, "--database", folder, "--json")
    assert (status, json.loads(output)["final_pass_rate"], hub.requests) == (0, 1.0, [])


def test_download_keeps_what_it_could_get(hub, files):
    del hub.repos["space", FIRST.repo_id].files[CITIES]
    status, _, errors = run(hub, CLI, "download", "--output", "data")
    assert (status, f"still lacks {CITIES}" in errors) == (2, True)
    assert (hub.home / "data" / FLIGHTS.path).read_bytes() == files[FLIGHTS.path]


def test_real_files_pass_the_pinned_hashes(hub, real_data, real_rows, real_database):
    source = real_data / "travelplanner"
    served = {path.relative_to(source).as_posix(): path.read_bytes() for path in source.rglob("*") if path.is_file()}
    hub.host(DATASET, {**served, "test.csv": (real_data / "test_three_rows.csv").read_bytes()})
    hub.host(FIRST, served)
    status, output, errors = hub.cli("build")
    assert (status, "test.csv has SHA-256" in errors) == (0, True)  # that hash is unconfirmed, so it only warns
    assert len(list((hub.home / output.strip() / "data" / "benchmark").iterdir())) == 3

    submission = real_data / "cases" / "submissions" / "train_03_gpt-4-1106-preview_two-stage.jsonl"
    _, output, _ = hub.cli("score", submission, "--split", "train", "--json", "--details")
    plans = json.loads(output)["plans"]
    with pytest.warns(UserWarning, match="Not the official table"):
        exact = score(read_jsonl(submission), real_rows["train"], database=real_database, details=True)["plans"]
    assert all(plan["unverified"] or plan == right for plan, right in zip(plans, exact, strict=True))
    assert hub.count("GET", "clean_restaurant_2022.csv") == 1
