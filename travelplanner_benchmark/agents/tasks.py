"""The tasks that `inspect eval` runs by name. Inspect imports this module on every start, so it loads no data.

Its imports are absolute because Inspect loads it as a lone file where it doesn't see the package as installed.
"""

from collections.abc import Collection

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import HeadlineMetric
from inspect_ai.solver import Solver

from travelplanner_benchmark.agents.prompt_files import read_prompts
from travelplanner_benchmark.agents.samples import SETUP, load_requests, sample_metadata, settled_source
from travelplanner_benchmark.agents.scorer import travelplanner
from travelplanner_benchmark.agents.solvers import cost_enquiries, one_reply, search_then_plan
from travelplanner_benchmark.dataset.columns import SPLITS
from travelplanner_benchmark.environment.prompts import render
from travelplanner_benchmark.environment.tables import database_for, require_tables, settled_database
from travelplanner_metric.constraints import rule_set
from travelplanner_metric.core import InputError, listed, quoted
from travelplanner_metric.data import read_query

TASK_VERSION = 2  # raise it whenever a default prompt or an agent's loop changes


@task
def sole_planning(
    strategy: str = "direct",
    split: str = "validation",
    source: str | None = None,
    database: str = "auto",
    rules: str = "official",
    prompts: str | None = None,
) -> Task:
    """Plan a trip from the query's reference information.

    Args:
        strategy: "direct", "cot" (chain of thought), "react" or "reflexion".
        split: "train", "validation" or "test". Test plans are generated and not scored.
        source: A folder with upstream's CSV files, or "sample". Default: TRAVELPLANNER_SOURCE, else the Hub.
        database: "auto", "reference", a database folder or upstream's zip.
        rules: "official", "strict" or "paper".
        prompts: A YAML file of templates that replace the default prompts.
    """
    _require_one_of("strategy", strategy, ("direct", "cot", "react", "reflexion"))
    setup = _Setup(split, source, database, rules, prompts)
    if bare := [request.sample_id for request in setup.requests if not request.reference.entries]:
        raise InputError(f"The rows {listed(bare)} have no reference_information to plan from. Restore the source.")
    if strategy in ("direct", "cot"):
        return setup.task(strategy, one_reply())
    return setup.task("react", cost_enquiries(setup.prompts, setup.database, reflect=strategy == "reflexion"))


@task
def two_stage(
    protocol: str = "tools",
    split: str = "validation",
    source: str | None = None,
    database: str = "auto",
    rules: str = "official",
    prompts: str | None = None,
) -> Task:
    """Search the database and take notes, then plan a trip from the notes alone.

    `protocol` is "tools" for the model's native tool calls, or "text" for `Name[arguments]`. The other arguments are
    those of `sole_planning`, except that the database can't be "reference".
    """
    _require_one_of("protocol", protocol, ("tools", "text"))
    setup = _Setup(split, source, database, rules, prompts)
    require_tables(setup.tables)
    return setup.task(protocol, search_then_plan(setup.prompts, setup.database, protocol))


class _Setup:
    """Checks the arguments that the tasks share, before any model is paid for."""

    def __init__(self, split: str, source: str | None, database: str, rules: str, prompts: str | None) -> None:
        _require_one_of("split", split, SPLITS)
        chosen = rule_set(rules)
        self.split, self.rules, self.prompts = split, rules, read_prompts(prompts)
        self.source = settled_source(source)
        self.requests = list(load_requests(split, self.source).values())
        if bare := [request.sample_id for request in self.requests if not request.text]:
            raise InputError(f"The rows {listed(bare)} have no query text. Restore the source.")
        for request in self.requests if split != "test" else ():
            chosen.require_labels(read_query(request))

        self.tables = database_for(self.requests[0], database)
        self.database = settled_database(database, self.requests[0])
        self.tables.announce()
        for name in self.tables.files:  # a damaged table would otherwise fail the samples that look into it
            self.tables.load(name)

    def task(self, prompt: str, solver: Solver) -> Task:
        samples = [
            Sample(
                render(self.prompts, prompt, request),
                id=request.sample_id,
                metadata=sample_metadata(request, self.source),
            )
            for request in self.requests
        ]
        is_scored, is_sample = self.split != "test", self.requests[0].is_sample
        setup = {"split": self.split, "source": self.source, "database": self.database, "rules": self.rules}
        return Task(
            dataset=MemoryDataset(samples, name=f"travelplanner-{'sample-' * is_sample}{self.split}"),
            solver=solver,
            scorer=travelplanner(self.rules, self.database) if is_scored else None,
            score_on_error=True,  # or a sample that fails would drop out of the denominators
            headline_metric=HeadlineMetric(metric="final_pass_rate") if is_scored else None,
            version=TASK_VERSION,
            metadata={SETUP: {**setup, "is_sample": is_sample}},
        )


def _require_one_of(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"Unknown {name} {quoted(value)}. Choose one of: {', '.join(choices)}.")
