import json
import os
from pathlib import Path

import datasets
import pyarrow.parquet as pq
import pytest
from support import REPOSITORY, edit_cell, read_csv, write_csv

from travelplanner_benchmark import TravelPlannerBuilder, prepare
from travelplanner_benchmark.dataset.splits import load_rows
from travelplanner_benchmark.sample import world
from travelplanner_metric import InputError, TravelPlannerWarning
from travelplanner_metric.data.known_queries import SAMPLE_CITIES
from travelplanner_metric.data.query import CONSTRAINT_VALUES

CONFIGS = ("benchmark", "reference_entries")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def statistics(folder):
    return json.loads(Path(folder, "metadata", "dataset_statistics.json").read_text())


def built(**options):
    builder = TravelPlannerBuilder(**options)
    builder.download_and_prepare()
    return builder.as_dataset()


def test_the_benchmark_config(sample):
    splits = datasets.load_dataset(prepare("sample"))
    assert splits.num_rows == {"train": 9, "validation": 9, "test": 3}
    assert splits["train"].column_names == [
        *("sample_id", "split", "org", "dest", "days", "visiting_city_number", "dates", "people_number"),
        *("local_constraint", "budget", "query", "level", "reference_information", "annotated_query_metadata"),
        *("annotated_plan_days", "raw_date", "raw_local_constraint", "raw_annotated_plan", "raw_reference_information"),
    ]
    row, cells = splits["train"][6], read_csv(sample / "train.csv")[6]
    assert (row["sample_id"], row["level"], row["dates"]) == (7, "hard", ["2031-05-07", "2031-05-08", "2031-05-09"])
    wishes = {"house_rule": "pets", "cuisine": None, "room_type": "entire room", "transportation": "no flight"}
    assert row["local_constraint"] == wishes
    assert row["annotated_query_metadata"]["local_constraint"]["house rule"] == "pets"
    assert [day["day"] for day in row["annotated_plan_days"]] == [1, 2, 3]
    assert all(row[name] == cells[name[4:]] for name in row if name.startswith("raw_"))

    annotated = {"annotated_query_metadata", "annotated_plan_days", "raw_annotated_plan"}
    withheld = {"visiting_city_number", "people_number", "local_constraint", "budget", "raw_local_constraint"}
    for split, nulls in {"validation": annotated, "test": annotated | withheld}.items():
        assert {name for name, value in splits[split][0].items() if value is None} == nulls


def test_the_reference_entries_are_the_world_s_records():
    entries = datasets.load_dataset(prepare("sample"), "reference_entries", split="validation").to_list()
    for entry in entries:
        kind = entry["entry_type"]
        if entry["city"]:
            assert entry[kind] == [record._asdict() for record in getattr(world, kind)(entry["city"])]
        elif kind == "flights":
            flights = world.flights_on(entry["origin"], entry["destination"], entry["date"])
            assert (entry[kind], entry["available"]) == ([flight._asdict() for flight in flights], bool(flights))
    taxi = next(entry for entry in entries if entry["description"] == "Taxi from Quillhaven to Vexley")
    assert taxi["road_trip"] == {"duration": "13 hours 58 mins", "distance_km": 1188, "cost": 1188}


@pytest.mark.parametrize("config", CONFIGS)
def test_the_builder_the_folder_and_streaming_agree(config):
    loaded, direct = datasets.load_dataset(prepare("sample"), config), built(config_name=config, source="sample")
    streamed = datasets.load_dataset(prepare("sample"), config, streaming=True)
    assert list(direct) == ["train", "validation", "test"]
    for split, rows in direct.items():
        assert rows.features == loaded[split].features
        assert rows.to_list() == loaded[split].to_list() == list(streamed[split])


def test_builder_py_is_a_loading_script_where_datasets_has_those(source):
    script = str(REPOSITORY / "travelplanner_benchmark" / "dataset" / "builder.py")
    options = {"source": str(source), "split": "validation", "trust_remote_code": True}
    if not datasets.__version__.startswith("3."):
        with pytest.raises(RuntimeError, match="scripts are no longer supported"):
            datasets.load_dataset(script, **options)
        return
    assert datasets.load_dataset(script, "benchmark", **options).to_list() == load_rows("validation", source)
    edit_cell(source / "validation.csv", 0, "budget", "1")
    assert datasets.load_dataset(script, **options)[0]["budget"] == 1
    assert datasets.load_dataset(script, "reference_entries", **options)[0]["entry_type"] == "attractions"


def test_the_same_input_gives_the_same_bytes_and_is_built_once(source, tmp_path):
    first = prepare(source, tmp_path / "first")
    assert contents(first) == contents(prepare("sample", tmp_path / "second"))
    written = os.stat(Path(first, "README.md")).st_ino
    prepare(source, first)
    assert os.stat(Path(first, "README.md")).st_ino == written


def test_changed_input_never_gives_stale_rows(source, tmp_path):
    for budget in (111, 222):
        edit_cell(source / "validation.csv", 0, "budget", budget)
        for folder in (prepare(source), prepare(source, tmp_path / "out")):
            assert datasets.load_dataset(folder, split="validation")[0]["budget"] == budget
        assert built(source=source)["validation"][0]["budget"] == budget
    assert len(list((tmp_path / "out" / "data" / "benchmark").iterdir())) == 3


def test_a_damaged_build_is_made_again(tmp_path):
    whole = contents(prepare("sample", tmp_path))
    next(tmp_path.glob("data/*/*")).write_bytes(b"damaged")
    assert contents(prepare("sample", tmp_path)) == whole


def test_a_card_that_names_other_files_is_written_again(tmp_path):
    whole = contents(prepare("sample", tmp_path))
    card = tmp_path / "README.md"
    card.write_text(card.read_text().replace("split: train", "split: dev", 1))
    assert contents(prepare("sample", tmp_path)) == whole


def test_cached_rows_that_were_changed_are_not_used(real_data, real_rows, tmp_path, monkeypatch):
    monkeypatch.setenv("TRAVELPLANNER_CACHE", str(tmp_path))
    load_rows("train", real_data / "travelplanner")
    (cached,) = (tmp_path / "rows").iterdir()
    whole = cached.read_bytes()
    for damaged in (whole.replace(b"medium", b"simple"), whole[:100], b""):
        assert damaged != whole
        cached.write_bytes(damaged)
        assert load_rows("train", real_data / "travelplanner") == real_rows["train"]


def test_a_missing_split_is_said(source):
    (source / "test.csv").unlink()
    for load in (lambda: datasets.load_dataset(prepare(source)), lambda: built(source=source)):
        with pytest.warns(TravelPlannerWarning, match="no test.csv"):
            assert list(load()) == ["train", "validation"]


@pytest.mark.parametrize(
    ("column", "value", "typed", "cause"),
    [
        ("date", "['2031-05-01'", "dates", "not a Python literal"),
        ("date", "['May Day']", "dates", "May Day"),
        ("local_constraint", "__import__('os').abort()", "local_constraint", "not a Python literal"),
        ("local_constraint", "{'house rule': 'dragons'}", "local_constraint", "dragons"),
        ("budget", "2.000", "budget", "plain digits"),
        ("level", "", "level", "empty"),
        ("annotated_plan", lambda text: text.replace("'lunch'", "'brunch'"), "annotated_plan_days", "brunch"),
        ("reference_information", lambda text: (text * 9)[:32_767], "reference_information", "spreadsheet"),
    ],
)
def test_a_cell_that_can_t_be_parsed(source, column, value, typed, cause):
    edit_cell(source / "train.csv", 1, column, value)
    for _ in ("built", "cached"):
        with pytest.warns(TravelPlannerWarning, match=f"train.csv row 2, {column}"):
            folder = prepare(source)
    (error,) = pq.read_table(Path(folder, "metadata", "parse_errors.parquet")).to_pylist()
    assert cause in error.pop("cause")
    assert error == {"split": "train", "row": 2, "column": column}
    assert statistics(folder)["splits"]["train"]["parse_errors"] == 1
    row, text = datasets.load_dataset(folder, split="train")[1], read_csv(source / "train.csv")[1][column]
    assert (row[typed], row.get(f"raw_{column}", text)) == (None, text)


def test_a_damaged_reference_table_keeps_its_text(source):
    edit_cell(source / "train.csv", 0, "reference_information", lambda text: text.replace("Latitude", "Altitude"))
    with pytest.warns(TravelPlannerWarning, match="entry 0.*header"):
        entry = datasets.load_dataset(prepare(source), "reference_entries", split="train")[0]
    assert ("Altitude" in entry["content"], entry["attractions"], entry["available"]) == (True, None, None)


def test_a_failed_build_leaves_the_previous_one_whole(source, tmp_path, monkeypatch):
    before = contents(prepare(source, tmp_path / "out"))
    rows = read_csv(source / "validation.csv")
    write_csv(source / "validation.csv", [{k: v for k, v in row.items() if k != "budget"} for row in rows])
    with pytest.raises(InputError, match=r"validation\.csv lacks the column budget"):
        prepare(source, tmp_path / "out")

    def fill_the_disk(path, content, write=Path.write_bytes):
        if content.startswith(b"---"):
            raise OSError(28, "No space left on device")
        write(path, content)

    write_csv(source / "validation.csv", rows[:2])
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        prepare(source, tmp_path / "out")
    assert contents(tmp_path / "out") == before


def test_other_files_in_the_output_are_safe(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    prepare("sample", tmp_path)
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="would overwrite"):
        prepare("sample", tmp_path)
    assert {(tmp_path / name).read_text() for name in ("notes.txt", "README.md")} == {"mine"}


def test_metadata_is_replaced_only_beside_a_build_s_data_files(tmp_path):
    (statistics := tmp_path / "metadata/dataset_statistics.json").parent.mkdir()
    statistics.write_text("mine")
    with pytest.raises(InputError, match=r"would overwrite .*dataset_statistics"):
        prepare("sample", tmp_path)
    assert statistics.read_text() == "mine"
    statistics.unlink()
    whole = contents(prepare("sample", tmp_path))
    (tmp_path / "README.md").unlink()
    assert contents(prepare("sample", tmp_path)) == whole


def test_the_sample_never_stands_in_for_a_source_that_is_not_there(tmp_path, monkeypatch):
    with pytest.raises(OSError, match=r"Can't download train\.csv: offline"):
        prepare()
    with pytest.raises(FileNotFoundError, match=r"has no train\.csv"):
        prepare(tmp_path)
    monkeypatch.setenv("TRAVELPLANNER_SOURCE", str(tmp_path / "gone"))
    with pytest.raises(FileNotFoundError, match="TRAVELPLANNER_SOURCE"):
        prepare()


@pytest.mark.parametrize(
    "saving", [{"encoding": "utf-8-sig"}, {"encoding": "utf-16", "delimiter": "\t"}, {"delimiter": ";"}], ids=str
)
def test_a_source_saved_again_by_a_spreadsheet(source, sample_rows, saving):
    rows = [{"": "0", **{key.upper(): value for key, value in row.items()}} for row in read_csv(source / "train.csv")]
    rows[0]["BUDGET"] += ".0"
    rows[2]["BUDGET"] = f"${int(rows[2]['BUDGET']):,}"
    write_csv(source / "train.csv", [*rows, dict.fromkeys(rows[0], "")], **saving)
    assert load_rows("train", source) == sample_rows["train"]


def test_a_source_that_was_sorted_is_refused(source):
    write_csv(source / "validation.csv", sorted(read_csv(source / "validation.csv"), key=lambda row: row["dest"]))
    edit_cell(source / "validation.csv", 0, "reference_information", "[{'Description': 'cut off")
    with pytest.raises(InputError, match="in another order"):
        prepare(source)


def test_a_source_in_a_legacy_encoding_or_cut_off(source):
    whole = (source / "train.csv").read_bytes()
    for data, message in {whole.decode().encode("cp1252"): "line 2.*UTF-8", whole[:-50]: "line 10.*cut off"}.items():
        (source / "train.csv").write_bytes(data)
        with pytest.raises(InputError, match=message):
            load_rows("train", source)


def test_the_sample_is_labelled_and_has_every_kind_of_query(cli, tmp_path):
    status, output, _ = cli("build", "--source", "sample", "--output", tmp_path)
    assert (status, output) == (0, f"{tmp_path}\n")
    assert "invented sample" in (tmp_path / "README.md").read_text()
    figures = statistics(tmp_path)
    assert figures["is_sample"]
    assert set(world.CITIES) == SAMPLE_CITIES
    train, validation = figures["splits"]["train"], figures["splits"]["validation"]
    assert list(train["level_by_days"].values()) == [{"3": 1, "5": 1, "7": 1}] * 3
    for name, values in CONSTRAINT_VALUES.items():
        assert {*train["constraints"][name]["values"], *validation["constraints"][name]["values"]} == set(values)
    assert validation["denominators"]["hard_micro_pass_rate"] == 21
    assert figures["splits"]["test"]["denominators"]["hard_micro_pass_rate"] is None
