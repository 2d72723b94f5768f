"""One agent's turn at one query: it carries out actions and applies the stop rules."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from travelplanner_metric.data import Request, Row, read_request
from travelplanner_metric.sandbox import DatabaseOption

from .costs import enquire
from .notebook import Notebook
from .outcomes import Outcome, Result
from .protocol import Action, Mode, read_action, read_call, tools_of
from .searches import database_for, search

MAX_STEPS = 30
_MAX_FAILURES = 3

Ending = Literal["plan", "invalid_actions", "argument_errors", "loop", "step_limit"]


class Step(NamedTuple):
    action: str
    tool: str | None  # None for an invalid action
    observation: str
    outcome: Outcome


class Episode:
    """Takes actions until `done`. No action raises, and none is executed as code.

    Args:
        row: The query's row, from any split. Its labels aren't read.
        database: As for `score`. Episodes share its tables, so making one costs next to nothing.
        mode: "two-stage" for the searches and the notebook, or "sole-planning" for the cost enquiry.

    Attributes:
        steps: Every step so far.
        notebook: What the agent has stored.
        ending: None until the episode is over.
        handed_in: The argument of `Planner` or `Finish`, if that ended the episode.
    """

    def __init__(self, row: Row | Request, *, database: DatabaseOption = "auto", mode: Mode = "two-stage") -> None:
        self._tools = tools_of(mode)
        self._is_two_stage = mode == "two-stage"
        self._request = read_request(row)
        self._database = database_for(self._request, database)
        self._failures: Counter[str | None] = Counter()
        self._last_search: tuple[str, str] | None = None  # its result and its tool
        self.steps: list[Step] = []
        self.notebook = Notebook()
        self.ending: Ending | None = None
        self.handed_in: str | None = None

    @property
    def done(self) -> bool:
        return self.ending is not None

    def step(self, action: str) -> Step:
        """Take an action in the text protocol, such as `RestaurantSearch[Dallas]`."""
        return self._take(read_action(action, self._tools, one_line=self._is_two_stage))

    def call(self, name: str | None, arguments: Mapping[str, Any] | str) -> Step:
        """Take an action given as a function call, with its arguments as a dict or as JSON.

        For a reply that calls no tool, which is an invalid action, pass None and the reply's text.
        """
        return self._take(read_call(name, arguments, self._tools))

    def _take(self, action: Action) -> Step:
        tool = action.tool.name if action.tool else None
        if self.done:  # one reply can hold several calls
            return Step(action.text, tool, "The episode has already ended.", "invalid_action")
        result = self._stop(action.text, tool) or self._carry_out(action, tool)
        if result.outcome == "ok":
            self._failures.clear()
        elif result.outcome != "missing_table":  # which is no fault of the agent's
            self._failures[tool] += 1
        self.steps.append(Step(action.text, tool, *result))
        if not self.done and len(self.steps) == MAX_STEPS:
            self.ending = "step_limit"
        return self.steps[-1]

    def _stop(self, text: str, tool: str | None) -> Result | None:
        if not self._is_two_stage:  # there, failed enquiries lead to a reflection instead
            return None
        if [step.action for step in self.steps[-2:]] == [text, text]:
            self.ending = "loop"
            return Result("The same action came three times in a row, so the episode ends.", "stop_repeated")
        if self._failures[tool] >= _MAX_FAILURES:
            self.ending = "argument_errors" if tool else "invalid_actions"
            failures = f"failed calls to {tool}" if tool else "invalid actions"
            return Result(f"There were too many {failures}, so the episode ends.", "stop_failures")
        return None

    def _carry_out(self, action: Action, tool: str | None) -> Result:
        if tool is None or action.problem:
            return Result(action.problem, "argument_error" if tool else "invalid_action")
        if tool in ("Planner", "Finish"):
            self.ending, self.handed_in = "plan", action.arguments[0]
            return Result("The search is over." if tool == "Planner" else "The plan is handed in.")
        if tool == "CostEnquiry":
            return enquire(action.arguments[0], self._request, self._database)
        if tool == "NotebookWrite":
            index = self.notebook.write(action.arguments[0], *self._last_search or ("", None))
            # The rules count a note before any search as a success.
            remark = "" if self._last_search else " It is empty, because no search result has come yet."
            return Result(f"Stored in the notebook at index {index}.{remark}")
        result = search(self._database, tool, action.arguments)
        if tool != "CitySearch" and result.outcome != "argument_error":
            self._last_search = result.observation, tool
        return result
