"""Runs an Inspect task on a scripted model, and reads the outcome."""

import json

import inspect_ai
from inspect_ai.model import ModelOutput
from scripted_models import Scripted

from travelplanner_benchmark.agents.tasks import single_stage, sole_planning, two_stage
from travelplanner_metric.scoring import RATES

AGENTS = [
    *((sole_planning, strategy) for strategy in ("direct", "cot", "react", "reflexion")),
    *((task, protocol) for task in (two_stage, single_stage) for protocol in ("tools", "text")),
]
QUIET = {"display": "none", "ctl_server": False, "log_realtime": False}
FULL = ModelOutput.from_content("scripted", "Day 1: the prompt is too long", stop_reason="model_length")


def run(task, model, **options):
    (log,) = inspect_ai.eval(task, model=model.name, **QUIET, **options)
    return log


def metrics_of(log):
    return {name: metric.value for name, metric in log.results.scores[-1].metrics.items()}


def as_metrics(result, subset=""):
    """What Inspect should show for a result of `score`."""
    figures = {name: result[name] for name in (*RATES, "unverified_plans")}
    return {**figures, result["signature"] + subset: result["counts"]["delivery_rate"][1]}


def explanations(log):
    return [sample.scores["travelplanner"].explanation for sample in log.samples]


def scored(cli, log, *flags):
    status, output, errors = cli("score", getattr(log, "location", log), "--json", *flags)
    assert status == 0, errors
    return json.loads(output), errors


def number_of(answers, messages):
    """The sample_id of the query that a conversation is about."""
    (number,) = [number for number, query in enumerate(answers, 1) if query in messages[0].text]
    return number


def answering(answers, form="%s", failing=()):
    def script(messages, tools):
        number = number_of(answers, messages)
        if number in failing:
            raise RuntimeError("the provider is down")
        return form % list(answers.values())[number - 1]

    return Scripted(script)
