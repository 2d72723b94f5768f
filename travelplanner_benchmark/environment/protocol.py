"""Each mode's tools, and the two ways to call one: a line of text, or a function call."""

import json
import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from travelplanner_metric.core import InputError, plain, quoted, whole_number
from travelplanner_metric.data import SELF_DRIVING, TAXI

Mode = Literal["two-stage", "sole-planning", "single-stage"]

MAX_STEPS = 30

_ACTION = re.compile(r"(\w+)\[(.*)\]", re.DOTALL)


class Tool(NamedTuple):
    name: str
    description: str
    parameters: dict[str, str]  # each one's description

    @property
    def usage(self) -> str:
        return f"{self.name}[{', '.join(self.parameters)}]"


_CITY = {"city": "The city's name, without its state."}
_LEG = {"origin": "The city of departure.", "destination": "The city of arrival."}
_SEARCHES = (
    Tool("CitySearch", "List the cities of a state.", {"state": "The state's full name."}),
    Tool(
        "FlightSearch",
        "List the flights from one city to another on a date.",
        {**_LEG, "date": "The date, as YYYY-MM-DD."},
    ),
    Tool(
        "GoogleDistanceMatrix",
        "Give the duration, distance and cost of a journey by road.",
        {**_LEG, "mode": "Either self-driving or taxi."},
    ),
    Tool("RestaurantSearch", "List a city's restaurants.", _CITY),
    Tool("AttractionSearch", "List a city's attractions.", _CITY),
    Tool("AccommodationSearch", "List a city's accommodations.", _CITY),
)
_TOOLS = {
    "two-stage": (
        *_SEARCHES,
        Tool(
            "NotebookWrite",
            "Store the whole result of the last search, other than a list of cities, in the notebook.",
            {"description": "A short heading for the entry."},
        ),
        Tool(
            "Planner",
            "End the search and have the plan written. The planner sees only this query and the notebook.",
            {"query": "The traveller's request, in full."},
        ),
    ),
    "sole-planning": (
        Tool(
            "CostEnquiry",
            "Give the cost of one day of a plan.",
            {"day": 'One day as a JSON object, with the size of the party under "people_number".'},
        ),
        Tool("Finish", "Hand in the plan, which ends the task.", {"plan": "The whole plan."}),
    ),
    "single-stage": (
        *_SEARCHES,
        Tool("Finish", "Hand in the plan, which ends the task.", {"plan": "The whole plan, as a JSON list of days."}),
    ),
}


def tools_of(mode: Mode) -> dict[str, Tool]:
    if not isinstance(mode, str) or mode not in _TOOLS:
        raise InputError(f"Unknown mode {quoted(mode)}. Choose one of: {', '.join(_TOOLS)}.")
    return {tool.name: tool for tool in _TOOLS[mode]}


def read_max_steps(max_steps: object) -> int:
    count = whole_number(max_steps)
    if count is None or count < 1:
        raise InputError(f"max_steps must be a whole number from 1, not {quoted(max_steps)}.")
    return count


def tool_schemas(mode: Mode = "two-stage") -> list[dict[str, Any]]:
    """The mode's tools for function calling, in the form that chat APIs and chat templates take."""
    return [{"type": "function", "function": _schema(tool)} for tool in tools_of(mode).values()]


def _schema(tool: Tool) -> dict[str, Any]:
    properties: dict[str, Any] = {
        name: {"type": "string", "description": text} for name, text in tool.parameters.items()
    }
    if "mode" in properties:
        properties["mode"]["enum"] = [SELF_DRIVING, TAXI]
    parameters = {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
    return {"name": tool.name, "description": tool.description, "parameters": parameters}


class Action(NamedTuple):
    text: str  # equal for identical actions
    tool: Tool | None  # None for an invalid action
    arguments: tuple[str, ...] = ()
    problem: str = ""  # why it can't be carried out

    @property
    def name(self) -> str | None:
        return self.tool.name if self.tool else None


def may_span_lines(action: str, mode: Mode) -> bool:
    """Beside the searches, which take one line each, only a plan may."""
    return mode == "sole-planning" or (mode == "single-stage" and action.startswith("Finish["))


def read_action(text: object, mode: Mode) -> Action:
    tools = tools_of(mode)
    text = text.strip() if isinstance(text, str) else quoted(text)
    found, one_line = _ACTION.fullmatch(text), not may_span_lines(text, mode)
    if not found or (one_line and "\n" in text):
        form = f"Write one action as Name[arguments]{', on one line' if one_line else ''}, with nothing around it."
        return _invalid(text, form, tools)
    if found[1] not in tools:
        return _invalid(text, f"There is no tool named {quoted(found[1])}.", tools)
    tool, count = tools[found[1]], len(tools[found[1]].parameters)
    arguments = found[2].split(", ") if count > 1 else [found[2]]
    if len(arguments) < count or not found[2]:
        separator = ", with a comma and a space between them" if count > 1 else ""
        return Action(text, tool, problem=f"Too few arguments. Write {tool.usage}{separator}.")
    return Action(text, tool, tuple(arguments[:count]))  # only too few are an error


def read_call(name: object, arguments: object, mode: Mode) -> Action:
    tools = tools_of(mode)
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except (ValueError, RecursionError):
            arguments = str(arguments)
    shown = _as_json(arguments, sort_keys=True)
    text = f"{name if isinstance(name, str) else quoted(name)}({quoted(arguments) if shown is None else shown})"
    if name is None:
        return _invalid(text, "The reply calls no tool.", tools)
    if not isinstance(name, str) or name not in tools:
        return _invalid(text, f"There is no tool named {quoted(name)}.", tools)
    tool = tools[name]
    if not isinstance(arguments, Mapping):
        return Action(text, tool, problem=f"The arguments must be a JSON object with {', '.join(tool.parameters)}.")
    if missing := [parameter for parameter in tool.parameters if _is_missing(arguments.get(parameter))]:
        return Action(text, tool, problem=f"Too few arguments: {name} also needs {', '.join(missing)}.")
    # Models often pass a day or a plan as JSON itself, not as a string of it.
    values = [arguments[parameter] for parameter in tool.parameters]
    if name in ("CostEnquiry", "Finish"):
        if (written := _as_json(values[0])) is None:
            return Action(text, tool, problem=f"The argument of {name} must be text or JSON, not {quoted(values[0])}.")
        values = [written]
    elif wrong := [value for value in values if not isinstance(value, str)]:
        return Action(text, tool, problem=f"The arguments of {name} must be text, and {quoted(wrong[0])} is not.")
    return Action(text, tool, tuple(values))


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value)


def _as_json(value: object, *, sort_keys: bool = False) -> str | None:
    """Text stays as it is. None if the value has no JSON form."""
    if isinstance(value, str):
        return value
    try:
        return json.dumps(plain(value), ensure_ascii=False, sort_keys=sort_keys)
    except (TypeError, ValueError, RecursionError):
        return None


def _invalid(text: str, problem: str, tools: Mapping[str, Tool]) -> Action:
    usages = ", ".join(tool.usage for tool in tools.values())
    return Action(text, None, problem=f"Invalid action. {problem} The tools are {usages}.")
