"""The paper's two analyses of a run with searches: how episodes ended, and what went into the notebook."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from travelplanner_metric.data import ACCOMMODATIONS, ATTRACTIONS, FLIGHTS, RESTAURANTS, SELF_DRIVING, TAXI, Request

ENDINGS = {
    "plan": "With an answer",
    "invalid_actions": "Invalid actions",
    "argument_errors": "Argument errors",
    "loop": "Loop of one action",
    "step_limit": "Step limit",
    "token_limit": "Cut at the token limit",
    "context_limit": "Context window full",
    "refusal": "Refused by the provider",
    "interrupted": "Error or Inspect limit",
}
_OUTCOMES = {
    "ok": "ok",
    "invalid_action": "invalid",
    "argument_error": "with an argument error",
    "missing_table": "on a missing table",
}
_TOOL_OF_ENTRY = {
    FLIGHTS: "FlightSearch",
    SELF_DRIVING: "GoogleDistanceMatrix",
    TAXI: "GoogleDistanceMatrix",
    RESTAURANTS: "RestaurantSearch",
    ATTRACTIONS: "AttractionSearch",
    ACCOMMODATIONS: "AccommodationSearch",
}

# An episode's `ending`, its steps' `outcomes` and, in two-stage mode, the tool behind each `notebook` entry.
Record = Mapping[str, Any]


def analyse_episodes(episodes: Sequence[tuple[Request, Record]]) -> dict[str, Any]:
    """Counts of endings and of steps, and the mean number of notebook entries, overall and by trip length."""
    endings = Counter(record["ending"] for _, record in episodes)
    outcomes = Counter(outcome for _, record in episodes for outcome in record["outcomes"])
    groups = {"all": episodes}
    for days in sorted({request.days for request, _ in episodes}):
        groups[f"{days} days"] = [episode for episode in episodes if episode[0].days == days]
    has_notebook = all("notebook" in record for _, record in episodes)
    return {
        "count": len(episodes),
        "endings": {ending: endings[ending] for ending in ENDINGS},
        "steps": {outcome: outcomes[outcome] for outcome in _OUTCOMES},
        "notebook_entries": {name: _mean_entries(group) for name, group in groups.items() if has_notebook},
    }


def _mean_entries(episodes: Sequence[tuple[Request, Record]]) -> dict[str, dict[str, float]]:
    listed = [[_TOOL_OF_ENTRY[subject.entry_type] for subject in request.reference.subjects] for request, _ in episodes]
    return {
        tool: {
            "agent": fmean(record["notebook"].count(tool) for _, record in episodes),
            "reference": fmean(tools.count(tool) for tools in listed),
        }
        for tool in dict.fromkeys(_TOOL_OF_ENTRY.values())
    }


def format_episodes(episodes: Mapping[str, Any]) -> str:
    """Both analyses as text for a terminal, ending in a line break. It holds no model text."""
    total, groups = episodes["count"], episodes["notebook_entries"]
    lines = [f"How the {total} episodes ended"]
    lines += [f"  {ENDINGS[name]:<24}{count:>6}{count / total:>8.1%}" for name, count in episodes["endings"].items()]
    steps = [f"{count} {_OUTCOMES[outcome]}" for outcome, count in episodes["steps"].items() if count]
    lines.append(f"  Steps: {', '.join(steps) or 'none'}")
    return "\n".join([*lines, *(_notebook_lines(groups) if groups else ()), ""])


def _notebook_lines(groups: Mapping[str, Any]) -> list[str]:
    lines = ["", "Notebook entries per episode (agent / reference)"]
    lines.append(" " * 22 + "".join(f"{name:>14}" for name in groups))
    for tool in groups["all"]:
        cells = ["{agent:.2f} / {reference:.2f}".format(**group[tool]) for group in groups.values()]
        lines.append(f"  {tool:<20}" + "".join(f"{cell:>14}" for cell in cells))
    return lines
