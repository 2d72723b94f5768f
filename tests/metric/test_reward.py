import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import datasets
import pytest
import trips
from support import rename_cities
from trips import BACK, CAFE, HOUSE, OUT, by_road, day, plan, row

from travelplanner_benchmark import planning_prompt, prepare
from travelplanner_metric import InputError, Reward, TravelPlannerWarning
from travelplanner_metric.sandbox import database

AT_HOME = plan(breakfast_1="Café Heron, Quillhaven")  # the row doesn't list the origin's restaurants


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ("sum", [5, 7 / 8 + 1 + 1, 1 + 1 + 1 / 2]),
        ("macro", [3, 1, 1]),
        ("final", [1, 0, 0]),
        ({"delivery_rate": 0.5, "hard_micro_pass_rate": 2}, [2.5, 2.5, 1.5]),
    ],
)
def test_weights(weights, expected):
    cases = [(plan(), row()), (plan(dinner_1=CAFE), row()), (plan(), row(house_rule="pets"))]
    assert [Reward(weights).score_answer(*case) for case in cases] == expected


def test_it_is_strict_by_default():
    assert [Reward("final", **o).score_answer(by_road("Drive"), row()) for o in ({}, {"rules": "official"})] == [0, 1]


def test_the_call_that_trl_makes():
    text = f"<think>So.</think>{json.dumps(plan())}"
    completions = [
        text,
        [{"role": "assistant", "content": text}],
        [{"role": "assistant", "content": "Let me look."}, {"role": "assistant", "content": [{"text": text}]}],
        [{"role": "assistant", "content": None, "tool_calls": []}, {"role": "tool", "content": text}],
        "",
    ]
    columns = {name: [value] * 5 for name, value in row().items()}
    reward = Reward()
    extras = {"prompts": ["p"] * 5, "completion_ids": [[1]] * 5, "trainer_state": object(), "log_metric": print}
    assert reward(completions=completions, **extras, **columns) == [5, 5, 5, 0, 0]
    assert (reward.__name__, reward.answers) == ("travelplanner_strict_sum", 5)
    with pytest.raises(InputError, match="remove_unused_columns"):
        reward(completions=completions, **extras)


def test_records_of_other_rows_warn(sample_rows, solutions):
    records = [{"idx": number, "plan": days} for number, days in enumerate(solutions["train"], 1)]
    columns = datasets.Dataset.from_list(sample_rows["train"])[:]
    with pytest.warns(TravelPlannerWarning, match="probably wrong.*idx 9 for sample_id 1"):
        Reward("final")(records[::-1], **columns)


SKELETON = [day(1, OUT), day(2, "Brindlemoor"), day(3, BACK)]


@pytest.mark.parametrize("rules", ["official", "strict"])
def test_junk_and_skeletons_get_nothing_and_near_misses_get_more(rules):
    reward = Reward({"delivery_rate": 1, "commonsense_micro_pass_rate": 1}, rules=rules)
    empty = [
        [day(1, "x", transportation="x")],
        plan()[:2],
        [plan()[0], {}, plan()[2]],
        plan(accommodation_3=None),
        SKELETON,
        [plan()[0], day(2, "Brindlemoor", accommodation=HOUSE), plan()[2]],
        [plan()[0], day(2, "Brindlemoor", attraction=f"{trips.MUSEUM};", accommodation=HOUSE), plan()[2]],
        plan(breakfast_2=" ", lunch_2=".", dinner_2=None, attraction_2="."),
        [plan()[0], day(2, "from Brindlemoor to Brindlemoor", transportation="x", accommodation=HOUSE), plan()[2]],
    ]
    assert [reward.score_answer(days, row()) for days in empty] == [0] * len(empty)
    near_misses = [plan(lunch_2="Invented, Brindlemoor"), plan(lunch_2="-"), trips.staying_at(trips.WEEKLY)]
    assert [reward.score_answer(days, row()) for days in near_misses] == [1 + 7 / 8] * 3


def test_the_database_is_settled_when_it_is_made(monkeypatch, sample, tmp_path):
    monkeypatch.setattr(database, "download", lambda file: pytest.fail(f"asked for {file.path}"))
    alone = Reward("final")
    monkeypatch.chdir(sample)
    monkeypatch.setenv("TRAVELPLANNER_DATABASE", "database")
    with_tables = pickle.dumps(Reward("final"))
    with pytest.warns(TravelPlannerWarning, match="unverified"):
        assert alone.score_answer(*rename_cities([AT_HOME, row()])) == 0
    assert (alone.answers, alone.unverified) == (1, 1)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TRAVELPLANNER_DATABASE")
    assert pickle.loads(with_tables).score_answer(AT_HOME, row()) == 1


def test_tables_that_change_during_training_are_refused(source):
    reward = Reward(database=source)
    (source / "database" / "attractions" / "attractions.csv").unlink()
    with pytest.raises(InputError, match="differs from when"):
        reward.score_answer(plan(), row())


def test_threads_and_spawned_processes(sample_database):
    answers = [plan(), AT_HOME, plan(dinner_1=CAFE), "no"] * 50
    alone, with_tables = Reward(), Reward(database=sample_database)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(alone.score_answer, answers, [row()] * 200)) == [5, 7 / 8, 2.875, 0] * 50
    assert (alone.answers, alone.unverified) == (200, 50)
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(with_tables.score_answer, answers[:4], [row()] * 4)) == [5, 5, 2.875, 0]


def test_dataset_map(sample_database):
    rows, reward = datasets.load_dataset(prepare("sample"), split="train"), Reward(database=sample_database)
    one_by_one = rows.map(lambda row: {"reward": reward.score_answer(row["annotated_plan_days"], row)}, num_proc=2)
    batched = rows.map(
        lambda batch: {"reward": reward(batch["annotated_plan_days"], **batch)}, batched=True, num_proc=2
    )
    assert list(one_by_one["reward"]) == list(batched["reward"]) == [5] * 9


@pytest.mark.parametrize("weights", ["all", {}, {"final": 1}, {"final_pass_rate": "1"}, {"final_pass_rate": 1e999}])
def test_bad_weights(weights):
    with pytest.raises(InputError, match="weight"):
        Reward(weights)


def test_the_prompt_has_the_query_and_the_reference_and_no_label_or_hint(sample_rows):
    labelled = sample_rows["train"][6]
    prompt = planning_prompt(labelled)
    shown = {key: labelled[key] for key in ("org", "dest", "days", "query", "reference_information")}
    assert prompt == planning_prompt(shown)
    for text in (labelled["query"], *(entry["content"] for entry in labelled["reference_information"])):
        assert text in prompt
        prompt = prompt.replace(text, "")
    assert not [hint for hint in ("repeat", "minimum", "budget", "different", "rule", "must") if hint in prompt.lower()]
    assert sample_rows["test"][0]["query"] in planning_prompt(sample_rows["test"][0])
