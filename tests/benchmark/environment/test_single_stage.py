"""The mode in which the agent searches and then hands in its plan, with its step limit, reward and prompts."""

import json
import shutil

import numpy
import pytest
from support import edit_cell

from travelplanner_benchmark import planning_prompt
from travelplanner_benchmark.environment import PROMPTS, Episode, task_prompt, tool_schemas
from travelplanner_benchmark.generator import QueryGenerator
from travelplanner_metric import Constraint, InputError, Reward, RuleSet


@pytest.fixture
def row(sample_rows):
    return sample_rows["validation"][0]


@pytest.fixture
def plan(solutions):
    return solutions["validation"][0]


def finished(row, plan, **options):
    episode = Episode(row, mode="single-stage", **options)
    episode.call("Finish", {"plan": plan})
    return episode


def test_its_tools_are_the_searches_and_finish(row):
    schemas = tool_schemas("single-stage")
    assert schemas[:-1] == tool_schemas()[:6]
    assert (schemas[-1]["function"]["name"], schemas[-1]["function"]["parameters"]["required"]) == ("Finish", ["plan"])
    episode = Episode(row, mode="single-stage")
    actions = "NotebookWrite[a]", "CostEnquiry[{}]", "RestaurantSearch[Vexley]", "RestaurantSearch[Vex\nley]"
    assert [episode.step(action).outcome for action in actions] == [*["invalid_action"] * 2, "ok", "invalid_action"]


@pytest.mark.parametrize(
    "finish",
    [
        lambda episode, plan: episode.step(f"Finish[{json.dumps(plan, indent=2)}]"),
        lambda episode, plan: episode.call("Finish", {"plan": plan}),
        lambda episode, plan: episode.call("Finish", {"plan": json.dumps(plan)}),
        lambda episode, plan: episode.call("Finish", json.dumps({"plan": plan})),
        lambda episode, plan: episode.call("Finish", {"plan": numpy.array(plan)}),
    ],
)
def test_every_way_of_handing_in_earns_the_same(row, plan, finish):
    episode = Episode(row, mode="single-stage")
    assert finish(episode, plan).observation == "The plan is handed in."
    assert (episode.ending, json.loads(episode.handed_in)) == ("plan", plan)
    assert (episode.reward(), episode.reward(Reward("sum"))) == (1, 5)


def test_a_plan_with_no_json_form_is_an_argument_error_and_not_a_lost_plan(row):
    episode = finished(row, [{"day": object()}])
    assert (episode.steps[0].outcome, episode.done) == ("argument_error", False)


def test_the_reward_is_the_rewards_own_and_the_agent_learns_nothing_of_it(row, plan, sample_database):
    good = finished(row, plan)
    plan[1]["lunch"] = plan[1]["dinner"]
    bad = finished(row, plan)
    assert 0 < bad.reward() == Reward("dense", database=sample_database).score_answer(plan, row) < good.reward()
    assert bad.steps[-1][1:] == good.steps[-1][1:]


def test_the_default_reward_takes_only_json(row, plan):
    chatty = finished(row, f"Here is the plan: {json.dumps(plan)}")
    assert (chatty.reward(), chatty.reward(Reward("dense"))) == (0, 1)


def test_own_rules_read_the_rows_own_label(row, plan):
    def short_enough(trip):
        if len(trip.days) > trip.query.labels["most_days"]:
            yield "The trip is too long."

    constraint = Constraint("short_enough", "Short Enough", short_enough, labels=["most_days"])
    reward = Reward("final", rules=RuleSet.named("strict").extend("mine", hard=[constraint]))
    assert [finished({**row, "most_days": days}, plan).reward(reward) for days in (2, 3)] == [0, 1]
    with pytest.raises(InputError, match="most_days"):
        finished(row, plan).reward(reward)


@pytest.mark.parametrize("compact", [False, True])
@pytest.mark.parametrize("mode", ["single-stage", "two-stage", "sole-planning"])
def test_an_agent_sees_the_same_with_or_without_a_generated_rows_labels(mode, compact):
    def seen(row, solution):
        city, episode = solution[1]["current_city"], Episode(row, mode=mode, compact=compact)
        day = {**solution[0], "people_number": 1}
        arguments = {"state": row["dest"], "origin": row["org"], "destination": city, "date": row["dates"][0]}
        arguments |= {"city": city, "mode": "taxi", "description": "Beds", "query": "Go", "day": day, "plan": solution}
        steps = [episode.call(schema["function"]["name"], arguments) for schema in tool_schemas(mode)]
        assert ({step.outcome for step in steps}, episode.ending) == ({"ok"}, "plan")
        return episode.prompt("text"), steps, str(episode.notebook)

    for row in QueryGenerator(source="sample").rows(0, 9):
        public = {column: row[column] for column in ("org", "dest", "days", "dates", "query", "reference_information")}
        assert seen(row, row["solution_days"]) == seen(public, row["solution_days"])


def test_the_plan_is_judged_against_the_tables_that_were_searched(row, plan, sample_database, tmp_path):
    dearer = shutil.copytree(sample_database, tmp_path / "database")
    table = next(dearer.glob("restaurants/*.csv"))
    lunch = plan[1]["lunch"].rpartition(",")[0]
    lines = table.read_text().splitlines()[1:]
    position = next(at for at, line in enumerate(lines) if lunch in line and "Tansy Ferry" in line)
    edit_cell(table, position, "Average Cost", "99999")
    assert finished(row, plan, database=dearer).reward(Reward("final", database=sample_database)) == 0
    assert finished({**row, "reference_information": []}, plan).reward(Reward("final")) == 1


def test_an_episode_without_a_plan_earns_nothing(row, plan):
    episode = Episode(row, mode="single-stage", max_steps=2)
    episode.step(json.dumps(plan))
    assert (episode.done, episode.reward()) == (False, 0)
    episode.step("CitySearch[Verrow]")
    episode.call("Finish", {"plan": plan})
    assert (episode.ending, episode.reward()) == ("step_limit", 0)
    assert finished(row, plan, max_steps=1).reward() == 1


def test_the_stop_rules_apply(row):
    episode = Episode(row, mode="single-stage")
    assert [episode.step("CitySearch[Verrow]").outcome for _ in range(3)] == ["ok", "ok", "stop_repeated"]


def test_episodes_that_have_no_reward_say_why(sample_rows, row, plan):
    withheld, two_stage = finished(sample_rows["test"][0], plan), Episode(row)
    assert (withheld.has_reward, two_stage.has_reward, finished(row, plan).has_reward) == (False, False, True)
    with pytest.raises(InputError, match="test split, so its episode has no reward"):
        withheld.reward()
    with pytest.raises(InputError, match="test split"):
        Episode(sample_rows["test"][0], mode="single-stage").reward()
    with pytest.raises(InputError, match="single-stage"):
        two_stage.reward()
    with pytest.raises(InputError, match="must be a Reward"):
        finished(row, plan).reward("dense")


@pytest.mark.parametrize("max_steps", [0, -1, 2.5, None, True, "many"])
def test_a_bad_step_limit(row, max_steps):
    with pytest.raises(InputError, match="max_steps must be"):
        Episode(row, max_steps=max_steps)


def test_an_episode_gives_its_tasks_prompt(row):
    episode = Episode(row, mode="single-stage", max_steps=12)
    assert episode.prompt() == task_prompt("single_stage_tools", row, max_steps=12)
    assert all(part in episode.prompt() for part in (row["query"], "12 steps", '"current_city"'))
    assert "Finish[plan]" in episode.prompt("text")
    assert Episode(row).prompt("text") == task_prompt("text", row)
    assert Episode(row, mode="sole-planning", compact=True).prompt() == task_prompt("react", row, compact=True)
    assert task_prompt("direct", row, compact=True) == planning_prompt(row, compact=True)


@pytest.mark.parametrize("compact", [False, True])
@pytest.mark.parametrize("name", PROMPTS)
def test_no_prompt_depends_on_labels_or_solutions(row, plan, name, compact):
    secrets = {"budget": 987654, "people_number": 7, "level": "hard", "solution_days": plan, "optimal_cost": 4321}
    other = {**row, **secrets, "local_constraint": {"cuisine": ["Martian"]}}
    if name in ("tools", "text", "planner") or name.startswith("single_stage"):
        other["reference_information"] = []
    assert task_prompt(name, other, compact=compact, notebook="") == task_prompt(
        name, row, compact=compact, notebook=""
    )


def test_prompts_that_cant_be_made(row):
    for name, other, told in [
        ("drect", row, "Choose one of: direct"),
        ("planner", row, "notebook=episode.notebook"),
        ("tools", {**row, "query": None}, "needs the row's query"),
        ("cot", {**row, "reference_information": []}, "reference_information"),
    ]:
        with pytest.raises(InputError, match=told):
            task_prompt(name, other)
    with pytest.raises(InputError, match="Choose one of: text"):
        Episode(row, mode="sole-planning").prompt("tools")
