"""One agent's turn at one query: it carries out actions and applies the stop rules."""

import copy
import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from travelplanner_metric import Reward
from travelplanner_metric.constraints import rule_set
from travelplanner_metric.core import InputError, plain, quoted
from travelplanner_metric.data import Query, Reference, Request, Row, read_request
from travelplanner_metric.sandbox import DatabaseOption

from ..dataset import BENCHMARK
from .costs import enquire
from .notebook import Notebook
from .outcomes import Outcome, Result, bad_argument
from .prompts import OPENING_PROMPTS, task_prompt
from .protocol import MAX_STEPS, Action, Mode, read_action, read_call, read_max_steps, tools_of
from .searches import search
from .tables import Tables
from .unstored import Found, result_for, why_no_result

_MAX_FAILURES = 3
_PICKLE_VERSION = 1

Ending = Literal["plan", "invalid_actions", "argument_errors", "loop", "step_limit"]
Call = tuple[str | None, Mapping[str, Any] | str]  # a tool's name and its arguments


class Step(NamedTuple):
    action: str
    tool: str | None  # None for an invalid action
    observation: str
    outcome: Outcome


class Episode:
    """Takes actions until `done`. No action raises, and none is executed as code. It can be pickled and copied.

    Args:
        row: The query's row, from any split. Only `reward` reads its labels.
        database: As for `score`. Episodes share its tables, so making one costs next to nothing.
        mode: "two-stage" for the searches and the notebook, "single-stage" for the searches and `Finish`, or
            "sole-planning" for the cost enquiry and `Finish`.
        max_steps: How many actions the agent has, `Finish` or `Planner` included.
        compact: Write tables without their padding, and without the columns that no plan or check needs.

    Attributes:
        steps: Every step so far.
        notebook: What the agent has stored.
        ending: None until the episode is over.
        handed_in: The argument of `Planner` or `Finish`, if that ended the episode. A list of days becomes its JSON.
    """

    def __init__(
        self,
        row: Row | Request,
        *,
        database: DatabaseOption = "auto",
        mode: Mode = "two-stage",
        max_steps: int = MAX_STEPS,
        compact: bool = False,
    ) -> None:
        tools_of(mode)  # refuses an unknown one
        self._mode, self._max_steps, self._compact = mode, read_max_steps(max_steps), compact
        self._request = read_request(row)
        # A user's own rules may read these. Which ones is known only when the reward is asked for.
        self._own_columns = {key: row[key] for key in row if key not in BENCHMARK} if isinstance(row, Mapping) else {}
        self._tables = Tables(database, self._request)
        self._failures: Counter[str | None] = Counter()
        self._replies = 0
        self._last_found: Found | None = None
        self._unstored: list[Found] = []
        self.steps: list[Step] = []
        self.notebook = Notebook()
        self.ending: Ending | None = None
        self.handed_in: str | None = None

    @property
    def done(self) -> bool:
        return self.ending is not None

    @property
    def has_reward(self) -> bool:
        """False for a test row, whose labels are withheld, and in two-stage mode, where no plan is handed in."""
        return isinstance(self._request, Query) and self._mode != "two-stage"

    def prompt(self, protocol: Literal["tools", "text"] | None = None) -> str:
        """The first message of the mode's Inspect task, for function calls or for the text protocol.

        The default is "tools", except in sole-planning, whose task speaks only text.
        """
        names = OPENING_PROMPTS[self._mode]
        if protocol not in (None, *names):
            raise InputError(f"{self._mode} has no protocol {quoted(protocol)}. Choose one of: {', '.join(names)}.")
        name = names[protocol] if protocol else names.get("tools", names["text"])
        return task_prompt(name, self._request, compact=self._compact, max_steps=self._max_steps)

    def step(self, action: str) -> Step:
        """Take an action in the text protocol, such as `RestaurantSearch[Dallas]`."""
        self._replies += 1
        return self._take(read_action(action, self._mode), notes_to_come=None)

    def call(self, name: str | None, arguments: Mapping[str, Any] | str) -> Step:
        """Take an action given as a function call, with its arguments as a dict or as JSON.

        For a reply that calls no tool, which is an invalid action, pass None and the reply's text.
        """
        return self.call_all([(name, arguments)])[0]

    def call_all(self, calls: Iterable[Call]) -> list[Step]:
        """Take the parallel function calls of one reply, as (name, arguments) pairs. Each is a step."""
        self._replies += 1
        actions = [read_call(name, arguments, self._mode) for name, arguments in calls]
        notes = [(at, action.arguments[0]) for at, action in enumerate(actions) if _is_note(action)][: self._max_steps]
        return [
            self._take(action, [description for later, description in notes if later > at])
            for at, action in enumerate(actions)
        ]

    def reward(self, reward: Reward | None = None) -> float:
        """What the plan that was handed in earns, or 0 if there is none.

        Args:
            reward: Default: `Reward("dense", answers="json")`. Its database plays no part: the plan is judged against
                the episode's tables.
        """
        if self._mode == "two-stage":
            raise InputError(
                "A two-stage episode ends before the plan is written, so it has no reward. "
                'Use mode="single-stage", or pass the planner\'s answer to Reward.score_answer.'
            )
        if not isinstance(self._request, Query):
            raise InputError(
                "The row has no labels, as in the test split, so its episode has no reward. "
                "Use a train, validation or generated row, or ask `has_reward` first."
            )
        if reward is None:
            reward = Reward("dense", answers="json", database="reference")
        elif not isinstance(reward, Reward):
            raise InputError(f'reward must be a Reward, such as Reward("final"), not {quoted(reward)}.')
        if self.handed_in is None:
            return 0.0
        query = self._request
        if wanted := rule_set(reward.rules).labels:
            own = {label: plain(value) for label, value in self._own_columns.items() if label in wanted}
            query = dataclasses.replace(query, labels={**query.labels, **own})
        return reward.score_answer(self.handed_in, query, database=self._tables.database)

    def _take(self, action: Action, notes_to_come: Sequence[str] | None) -> Step:
        """`notes_to_come` is None in the text protocol, which has no parallel calls."""
        if self.done:  # one reply can hold several calls
            return Step(action.text, action.name, "The episode has already ended.", "invalid_action")
        result = self._stop(action, notes_to_come is not None) or self._carry_out(action, notes_to_come)
        if result.outcome == "ok":
            self._failures.clear()
        # A missing table is no fault of the agent's, and a parallel note fails before it can read why the last did.
        elif result.outcome != "missing_table" and not _is_note(action):
            self._failures[action.name] += 1
        self.steps.append(Step(action.text, action.name, *result))
        if not self.done and len(self.steps) == self._max_steps:
            self.ending = "step_limit"
        return self.steps[-1]

    def _stop(self, action: Action, is_call: bool) -> Result | None:
        if self._mode == "sole-planning":  # there, failed enquiries lead to a reflection instead
            return None
        is_third = [step.action for step in self.steps[-2:]] == [action.text, action.text]
        # Parallel searches can be stored under one description, and each of those notes stores another result.
        if is_third and not (is_call and _is_note(action) and self._unstored and self.steps[-1].outcome == "ok"):
            self.ending = "loop"
            return Result("The same action came three times in a row, so the episode ends.", "stop_repeated")
        if self._failures[action.name] >= _MAX_FAILURES:
            self.ending = "argument_errors" if action.name else "invalid_actions"
            failures = f"failed calls to {action.name}" if action.name else "invalid actions"
            return Result(f"There were too many {failures}, so the episode ends.", "stop_failures")
        return None

    def _carry_out(self, action: Action, notes_to_come: Sequence[str] | None) -> Result:
        tool = action.name
        if tool is None or action.problem:
            return Result(action.problem, "argument_error" if tool else "invalid_action")
        if tool in ("Planner", "Finish"):
            self.ending, self.handed_in = "plan", action.arguments[0]
            return Result("The search is over." if tool == "Planner" else "The plan is handed in.")
        if tool == "CostEnquiry":
            return enquire(action.arguments[0], self._request, self._tables.database)
        if tool == "NotebookWrite":
            return self._write_note(action.arguments[0], notes_to_come)
        result = search(self._tables.database, tool, action.arguments, compact=self._compact)
        if self._mode == "two-stage" and tool != "CitySearch" and result.outcome != "argument_error":
            self._last_found = Found(tool, action.arguments, result.observation, self._replies)
            self._unstored = [*self._unstored_but(self._last_found), self._last_found]
        return result

    def _write_note(self, description: str, notes_to_come: Sequence[str] | None) -> Result:
        found = last = self._last_found
        if last is None:  # the rules count this as a success
            index = self.notebook.write(description, "")
            return Result(
                f"Stored in the notebook at index {index}. It is empty, because no search result has come yet."
            )
        if notes_to_come is not None:
            found = result_for(description, self._unstored, last.reply, notes_to_come)
        if found is None:
            return bad_argument(why_no_result(self._unstored))
        was_a_choice = notes_to_come is not None and (len(self._unstored) > 1 or found != last)
        self._unstored = self._unstored_but(found)
        index = self.notebook.write(description, found.observation, found.tool)
        remark = f" It holds {found.action}." if was_a_choice else ""
        return Result(f"Stored in the notebook at index {index}.{remark}")

    def _unstored_but(self, found: Found) -> list[Found]:
        return [other for other in self._unstored if other.action != found.action]

    def __copy__(self) -> "Episode":
        return copy.deepcopy(self)  # a copy that shared its steps would be no use

    def __deepcopy__(self, memo: dict[int, Any]) -> "Episode":
        memo[id(self._request)] = self._request  # it never changes
        twin = object.__new__(type(self))
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        # A new Reference leaves behind the records that the old one has read from the row.
        request = dataclasses.replace(self._request, reference=Reference(self._request.reference.entries))
        return {**vars(self), "_request": request, "_version": _PICKLE_VERSION}


def _is_note(action: Action) -> bool:
    return action.name == "NotebookWrite" and not action.problem
