"""One self-contained HTML page for a run, or for a comparison of several."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from travelplanner_metric import __version__
from travelplanner_metric.core import printable
from travelplanner_metric.data import PLAN_FIELDS
from travelplanner_metric.scoring import Outcome, in_level_order, tally

from . import tables, wording
from .other_rules import under_each_rules
from .plan_data import query_data
from .scored import Scored
from .terminal import episode_lines


def render_page(runs: Sequence[Scored], compared: dict[str, Any] | None = None) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_inert
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    judged = [under_each_rules(scored) for scored in runs]
    comparisons = compared["comparisons"] if compared else []
    breakdowns = [scored.result["breakdown"] for scored in runs]
    data: dict[str, Any] = {
        "runs": [
            {"tag": wording.run_tag(number), "name": printable(scored.name)} for number, scored in enumerate(runs)
        ],
        "titles": wording.FAILURE_TITLES,
        "fields": PLAN_FIELDS,
        "changes": {
            f"{key}-{number}": [query["digest"] for query in comparison[key]]
            for number, comparison in enumerate(comparisons, 1)
            for key in ("won", "lost")
        },
        "queries": query_data(runs, [outcomes.get("strict", ()) for outcomes in judged]),
    }
    script = _asset("page.js")
    return environment.from_string(_asset("page.html")).render(
        runs=runs,
        tags=[run["tag"] for run in data["runs"]],
        comparisons=comparisons,
        warnings=compared["warnings"] if compared else [],
        by_rules=[{name: _summary(outcomes) for name, outcomes in by_name.items()} for by_name in judged],
        rule_names=list(dict.fromkeys(["official", "strict", runs[0].rules])),
        levels=in_level_order(level for breakdown in breakdowns for level in breakdown["by_level"]),
        lengths=sorted({days for breakdown in breakdowns for days in breakdown["by_days"]}, key=int),
        data=data,
        style=Markup(_asset("page.css")),
        script=Markup(script),
        script_hash=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
        version=__version__,
        episode_lines=episode_lines,
        tables=tables,
        w=wording,
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _inert(value: object) -> object:
    """Escaping takes care of markup, and this of control characters."""
    return printable(value) if type(value) is str else value


def _summary(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    counts = {rate: tally(outcomes, rate) for rate in wording.RATE_TITLES}
    return {
        "rates": {rate: passed / total for rate, (passed, total) in counts.items()},
        "unverified": sum(outcome.verdict.unverified for outcome in outcomes),
    }
