"""The agents' prompts, as Jinja templates. They give the task and the answer's form, and no hint about the checks."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from travelplanner_metric.core import InputError, MissingPathError, decode, listed, quoted
from travelplanner_metric.data import Request

from ..environment.episode import MAX_STEPS
from ..environment.protocol import Mode, tools_of
from ..prompts import PLAN_FORMAT, reference_text

if TYPE_CHECKING:
    from jinja2 import Template

_TASK = "Plan the trip that the request below asks for, using the information given here.\n\n"
_GIVEN = "# Information\n\n{{ information }}\n\n# Request\n\n{{ query }}\n\n"
_SEARCH = (
    "Gather the information needed to plan the trip that the request below asks for. Search with the tools, and "
    "store each result worth keeping with NotebookWrite before the next search. When you have enough, call Planner. "
    "You have {{ max_steps }} steps, and each use of a tool is one.\n\n"
)
_TURNS = (
    "# Tools\n\n{{ tools }}\n\n"
    "Reply with one thought and one action, in this form, and then wait for the observation:\n\n"
    "Thought: <your reasoning>\nAction: <Name>[<arguments>]\n\n"
)

DEFAULTS = {
    "direct": _TASK + _GIVEN + "# Answer\n\n{{ plan_format }}",
    "cot": _TASK + _GIVEN + "# Answer\n\nFirst reason step by step, and then end with the plan. {{ plan_format }}",
    "react": _TASK + _GIVEN + _TURNS + "You have {{ max_steps }} steps. Hand in the plan with Finish.\n\n"
    "# Answer\n\n{{ plan_format }}",
    "reflection": "Your last three cost enquiries failed. Take no action in this reply. Write a few sentences on why "
    "they failed and what you will do differently.",
    "resume": "Keep that reflection in mind, and go on with your next thought and action.",
    "tools": _SEARCH + "# Request\n\n{{ query }}",
    "text": _SEARCH + _TURNS + "Keep the action on one line, with a comma and a space between its arguments.\n\n"
    "# Request\n\n{{ query }}",
    "planner": _TASK + "# Information\n\n{{ notebook }}\n\n# Request\n\n{{ planner_query }}\n\n"
    "# Answer\n\n{{ plan_format }}",
}

_SHARED = {"query", "plan_format", "tools", "max_steps"}
# A two-stage agent has to find the reference information itself.
_TWO_STAGE = {"tools": _SHARED, "text": _SHARED, "planner": _SHARED | {"notebook", "planner_query"}}
_VARIABLES = {name: _TWO_STAGE.get(name, _SHARED | {"information"}) for name in DEFAULTS}


def read_prompts(path: str | None) -> dict[str, str]:
    """The defaults, with those that a YAML file names replaced."""
    if path is None:
        return dict(DEFAULTS)
    import yaml

    file = Path(str(path)).expanduser()
    if not file.is_file():
        raise MissingPathError(f"The prompts file {path} doesn't exist. Check the path.")
    form = f"It should be YAML that gives a template for any of: {', '.join(DEFAULTS)}."
    try:
        replaced = yaml.safe_load(decode(file.read_bytes(), str(path)))
    except yaml.YAMLError as error:
        raise InputError(f"{path} can't be read ({' '.join(str(error).split())}). {form}") from None
    if not isinstance(replaced, dict) or not replaced:
        raise InputError(f"{path} names no prompt. {form}")
    for name, template in replaced.items():
        if name not in DEFAULTS:
            raise InputError(f"{path} names the unknown prompt {quoted(name)}. {form}")
        _check(template, _VARIABLES[name], f"{path}, {name}")
    return {**DEFAULTS, **replaced}


def _check(template: object, allowed: set[str], where: str) -> None:
    from jinja2 import Environment, TemplateError, meta

    if not isinstance(template, str) or not template.strip():
        raise InputError(f"{where}: {quoted(template)} is not a template. Write it as a block of text, after a |.")
    try:
        if unknown := sorted(meta.find_undeclared_variables(Environment().parse(template)) - allowed):
            raise InputError(f"{where}: unknown variables: {listed(unknown)}. It can use {', '.join(sorted(allowed))}.")
        # The planner's prompt would otherwise fail only after a whole search.
        _compiled(template).render({**dict.fromkeys(allowed, "text"), "max_steps": MAX_STEPS})
    except (TemplateError, TypeError) as error:
        raise InputError(f"{where}: {str(error).rstrip('.')}. Correct the Jinja template.") from None


def render(prompts: Mapping[str, str], name: str, request: Request, **values: str) -> str:
    mode: Mode = "two-stage" if name in _TWO_STAGE else "sole-planning"
    if mode == "sole-planning":
        values["information"] = reference_text(request)
    tools = "\n".join(
        f"- {tool.usage}: {tool.description} " + " ".join(f"{key}: {text}" for key, text in tool.parameters.items())
        for tool in tools_of(mode).values()
    )
    shared = {"query": request.text, "plan_format": PLAN_FORMAT, "tools": tools, "max_steps": MAX_STEPS}
    return _compiled(prompts[name]).render(shared, **values)


@lru_cache(maxsize=32)
def _compiled(template: str) -> "Template":
    from jinja2 import StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    return SandboxedEnvironment(undefined=StrictUndefined).from_string(template)
