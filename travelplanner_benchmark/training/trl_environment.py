"""The environment in the shape of TRL's `environment_factory`.

TRL makes a tool of every public method but `reset` and `get_reward`, from its name, type hints and docstring. So those
repeat `tool_schemas("single-stage")` word for word, and a trained model meets the same tools everywhere else.
"""

import os
import threading
from typing import Any, Literal

from travelplanner_metric import Reward
from travelplanner_metric.core import InputError, quoted, warn
from travelplanner_metric.data import read_query

from ..environment import MAX_STEPS, Episode
from .task import SINGLE_STAGE, Task, encodable

_ENOUGH_ROLLOUTS = 16  # to tell a limit that is too low from bad luck


class TravelEnv:
    """Pass the class as `environment_factory`, or `functools.partial(TravelEnv, max_steps=20)` to configure it.

    Args:
        reward: Default: `Reward("dense", answers="json")`. It always judges against the tables that the agent searched.
        database: "auto", a database folder or upstream's zip.
        max_steps: How many tool calls an episode may make.
        compact: Leave padding and unused columns out of the search results.
    """

    def __init__(
        self,
        *,
        reward: Reward | None = None,
        database: str | os.PathLike[str] = "auto",
        max_steps: int = MAX_STEPS,
        compact: bool = True,
    ) -> None:
        if reward is not None and not isinstance(reward, Reward):
            raise InputError(f'reward is {quoted(reward)}. Pass a Reward, such as Reward("dense", answers="json").')
        self._reward = reward or Reward("dense", answers="json", database="reference")
        self._task = Task(SINGLE_STAGE, database, max_steps, compact)
        self._episode: Episode | None = None

    @property
    def episode(self) -> Episode:
        """The current rollout's episode, for reward functions of your own, which TRL gives `environments`."""
        if self._episode is None:
            raise InputError("TravelEnv has no episode yet. Call reset(**row) first.")
        return self._episode

    def reset(self, **row: Any) -> str:
        """Start an episode for a labelled row, and give its prompt, which TRL adds to the row's `prompt`, if any."""
        self._episode = None  # a row that is refused must not leave the last rollout's reward behind
        if "org" not in row:
            raise InputError(
                "TravelEnv needs a query's columns. Give the trainer a train_dataset of `benchmark` rows, such as "
                'load_dataset(generate(1000), "benchmark", split="train"), and keep all of its columns.'
            )
        read_query(row)  # refuses a row that could not be rewarded
        self._episode = self._task.start(row)
        return _addition(self._episode.prompt(), row.get("prompt"))

    def get_reward(self) -> float:
        """The reward for the plan that was handed in with Finish, or 0 if there is none."""
        _ROLLOUTS.count(self.episode)
        return self.episode.reward(self._reward)

    def CitySearch(self, state: str) -> str:
        """List the cities of a state.

        Args:
            state: The state's full name.
        """
        return self._call("CitySearch", state=state)

    def FlightSearch(self, origin: str, destination: str, date: str) -> str:
        """List the flights from one city to another on a date.

        Args:
            origin: The city of departure.
            destination: The city of arrival.
            date: The date, as YYYY-MM-DD.
        """
        return self._call("FlightSearch", origin=origin, destination=destination, date=date)

    def GoogleDistanceMatrix(self, origin: str, destination: str, mode: Literal["self-driving", "taxi"]) -> str:
        """Give the duration, distance and cost of a journey by road.

        Args:
            origin: The city of departure.
            destination: The city of arrival.
            mode: Either self-driving or taxi.
        """
        return self._call("GoogleDistanceMatrix", origin=origin, destination=destination, mode=mode)

    def RestaurantSearch(self, city: str) -> str:
        """List a city's restaurants.

        Args:
            city: The city's name, without its state.
        """
        return self._call("RestaurantSearch", city=city)

    def AttractionSearch(self, city: str) -> str:
        """List a city's attractions.

        Args:
            city: The city's name, without its state.
        """
        return self._call("AttractionSearch", city=city)

    def AccommodationSearch(self, city: str) -> str:
        """List a city's accommodations.

        Args:
            city: The city's name, without its state.
        """
        return self._call("AccommodationSearch", city=city)

    def Finish(self, plan: str) -> str:
        """Hand in the plan, which ends the task.

        Args:
            plan: The whole plan, as a JSON list of days.
        """
        return self._call("Finish", plan=plan)

    def _call(self, tool: str, **arguments: object) -> str:
        return encodable(self.episode.call(tool, arguments).observation)


def _addition(task: str, prompt: Any) -> str:
    """TRL joins this to the last message of the row's own prompt, with nothing between them."""
    own = prompt[-1]["content"] if prompt and isinstance(prompt, list) else prompt
    if not own or not isinstance(own, str):
        return task
    return "" if task in own else f"\n\n{task}"


class _Rollouts:
    """Warns once if most rollouts stop in mid-episode. TRL cuts them off without a word, and they all earn 0."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._total = self._unfinished = 0
        self._has_warned = False

    def count(self, episode: Episode) -> None:
        with self._lock:
            self._total += 1
            self._unfinished += not episode.done
            if self._has_warned or self._total < _ENOUGH_ROLLOUTS or 2 * self._unfinished <= self._total:
                return
            self._has_warned = True
            warn(
                f"{self._unfinished} of {self._total} rollouts stopped before calling Finish, and earned 0. If they "
                "were cut off, raise max_completion_length, which covers every turn and search result (see "
                "docs/training.md). If the model can't use the tools yet, first train it on `travelplanner export "
                "--format sft --mode single-stage`."
            )


_ROLLOUTS = _Rollouts()  # one for the process, since TRL makes an instance for each rollout of a batch
