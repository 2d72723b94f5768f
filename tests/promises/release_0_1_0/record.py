"""Writes `seen.json` and `stored.zip` beside itself. Run it with only release 0.1.0, commit 3a03da1, on PYTHONPATH."""

import contextlib
import json
import os
import pickle
import shutil
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = Path(tempfile.mkdtemp())
os.environ.update(HF_HOME=str(HOME), HF_HUB_OFFLINE="1", HF_EVALUATE_OFFLINE="1", XDG_DATA_HOME=str(HOME))

import inspect_ai  # noqa: E402
import program  # noqa: E402
from inspect_ai.log import write_eval_log  # noqa: E402
from inspect_ai.model import ModelOutput, ModelUsage, get_model  # noqa: E402

from travelplanner_benchmark import prepare  # noqa: E402
from travelplanner_benchmark.agents.tasks import sole_planning, two_stage  # noqa: E402
from travelplanner_benchmark.sample import sample_folder  # noqa: E402
from travelplanner_metric import Reward  # noqa: E402
from travelplanner_metric.versions import RELEASE  # noqa: E402  # no later commit has this module


def store_log(name, task, replies, **options):
    outputs = [ModelOutput.from_content("mockllm", reply) for reply in replies]
    for output in outputs:
        output.usage = ModelUsage()  # or the mock fetches a tokenizer to count them
    model = get_model("mockllm/model", custom_outputs=outputs)
    (log,) = inspect_ai.eval(task, model=model, max_samples=1, display="none", log_dir=str(HOME / "logs"), **options)
    assert log.status == "success", log.error
    log.eval.model_args = {}
    write_eval_log(log, name)
    return json.loads(program.command("score", name, "--subset", "--json")[1])


def store():
    shutil.copytree(sample_folder(), "sample")
    prepare("sample", "built")
    run = "sample/example_submission.jsonl"
    for rules in ("official", "strict"):
        for name, path in (("mistakes", run), ("solutions", "sample/solutions/validation.jsonl")):
            flags = ("--source", "sample", "--rules", rules, "--details", "--output", f"{rules}-{name}.json")
            program.command("score", path, *flags)

    rewards = {"default": Reward(), "tables": Reward({"final_pass_rate": 2}, rules="official", database="sample")}
    rewards["default"].score_answer("No plan.", program.rows_of()[0])
    rewards["tables"].database = "sample"  # it holds an absolute path, which is of no use on another machine
    Path("rewards.pickle").write_bytes(pickle.dumps(rewards))

    program.command("register")
    shutil.copytree(HOME / "modules" / "evaluate_modules" / "metrics" / "evaluate-metric--travelplanner", "registered")
    index = next((HOME / "travelplanner" / "flights").glob("*.index"))
    shutil.copyfile(index, f"flights-{index.name.partition('-')[2]}")  # its name starts with a digest of a path

    answers = [json.dumps(record["plan"]) for record in program.read_jsonl(run)]
    actions = ["RestaurantSearch[Tansy Ferry]", "NotebookWrite[Meals]", "Dance[]", "Planner[A trip]"]
    episode = [*(f"Action: {action}" for action in actions), answers[0]]
    return {
        "direct.eval": store_log("direct.eval", sole_planning(source="sample"), answers[:3], limit=3),
        "two_stage.json": store_log("two_stage.json", two_stage("text", source="sample"), episode, limit=1),
    }


def in_a_new_folder(name):
    (HOME / name).mkdir()
    return contextlib.chdir(HOME / name)


if __name__ == "__main__":
    assert RELEASE == "0.1.0"
    seen = {}
    for name, part in program.PARTS.items():
        with in_a_new_folder(name):
            seen[name] = part(Path(sample_folder()))
    with in_a_new_folder("stored"), zipfile.ZipFile(HERE / "stored.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        seen["logs"] = store()
        for path in sorted(Path().rglob("*.*")):
            archive.write(path)
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in seen.items())
    (HERE / "seen.json").write_text(f"{{\n{lines}\n}}\n")
    shutil.rmtree(HOME)
