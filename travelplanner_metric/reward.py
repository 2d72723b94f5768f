"""A reward for reinforcement learning, computed from the same verdicts as the rates."""

import math
import os
import re
import threading
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from .constraints import Trip, rule_set
from .core import InputError, quoted, warn
from .data import COLUMNS, MEALS, Query, Row, read_query
from .inputs import BatchReader, Reading, as_sequence, iter_rows, read_prediction, require_equal_lengths
from .sandbox import ROW_ALONE, Database, open_database
from .scoring import RATES, judge_reading, plan_counts, read_trip, shape_faults

PRESETS = {
    "sum": dict.fromkeys(RATES[1:], 1.0),
    "macro": dict.fromkeys(("commonsense_macro_pass_rate", "hard_macro_pass_rate", "final_pass_rate"), 1.0),
    "final": {"final_pass_rate": 1.0},
}

_PLACE_FIELDS = (*MEALS, "attraction", "accommodation")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_COUNTING = threading.Lock()


class Reward:
    """A weighted sum of one plan's rates. Put it in TRL's `reward_funcs`, or call `score_answer`.

    Args:
        weights: "sum", "macro", "final", or a weight for each rate that should count, by its name.
        rules: "strict", "official" or "paper".
        database: A folder, upstream's zip or "reference". Default: `TRAVELPLANNER_DATABASE`, else the row alone.
            It is settled here, and nothing is ever downloaded.

    Attributes:
        answers: How many answers this object has scored in this process.
        unverified: How many of them had a look-up that nothing at hand could settle.
    """

    def __init__(
        self,
        weights: str | Mapping[str, float] = "sum",
        *,
        rules: str = "strict",
        database: str | os.PathLike[str] | None = None,
    ) -> None:
        self.weights = _read_weights(weights)
        self.rules = rule_set(rules).name
        # TRL logs each reward under this name.
        self.__name__ = f"travelplanner_{rules}_{weights if isinstance(weights, str) else 'weighted'}"
        self._implicit = database is None or database == "auto"
        if self._implicit or database is None:
            database = os.environ.get("TRAVELPLANNER_DATABASE") or "reference"
        tables = ROW_ALONE if database in ("auto", "reference") else open_database(database)
        self.database = "reference" if tables is ROW_ALONE else os.path.abspath(os.path.expanduser(database))
        for name in tables.files:  # a damaged table shows now, and workers find the flights indexed
            tables.load(name)
        tables.announce()
        self._fingerprint = sorted(tables.files), tables.fingerprint
        self.answers = self.unverified = 0

    def __call__(self, completions: Sequence[Any], prompts: object = None, **columns: Any) -> list[float]:
        """One reward for each completion. The dataset's columns come as keywords, with one item a completion."""
        if "org" not in columns:
            raise InputError(
                "Reward needs the benchmark's columns as keyword arguments: reward(completions, **rows[:8]). "
                "In TRL, keep them in the dataset and leave remove_unused_columns=False."
            )
        rows = list(iter_rows({name: columns[name] for name in COLUMNS if name in columns}))
        completions = as_sequence(completions)
        require_equal_lengths(len(completions), len(rows))
        tables, reader = self._tables(), BatchReader()
        pairs = zip(completions, map(read_query, rows), strict=True)
        rewards = [self._score(reader.read(answer, query), query, tables) for answer, query in pairs]
        reader.warn()
        return rewards

    def score_answer(self, answer: Any, row: Row) -> float:
        """The reward for one answer: text, chat messages or a list of days."""
        query = read_query(row)
        return self._score(read_prediction(answer, query), query, self._tables())

    def _tables(self) -> Database:
        tables = open_database(self.database, implicit=self._implicit)
        if (sorted(tables.files), tables.fingerprint) != self._fingerprint:
            raise InputError(
                f"The database {self.database} differs from when this Reward was made, so workers would disagree. "
                "Put the same tables there, or make a new Reward."
            )
        return tables

    def _score(self, reading: Reading, query: Query, tables: Database) -> float:
        rules = rule_set(self.rules)
        rules.require_labels(query)
        counts = not shape_faults(reading.plan, query) and _is_an_attempt(read_trip(reading.plan, query, rules, tables))
        verdict = judge_reading(reading, query, rules, tables) if counts else None
        self._count(verdict is not None and verdict.unverified)
        if verdict is None:
            return 0.0
        rates = zip(RATES, plan_counts(verdict), strict=True)
        return sum(self.weights.get(rate, 0.0) * (passed / out_of) for rate, (passed, out_of) in rates)

    def _count(self, unverified: bool) -> None:
        with _COUNTING:
            self.answers += 1
            self.unverified += unverified
            is_the_first = unverified and self.unverified == 1
        if is_the_first:
            warn(
                "An answer is unverified: it names something that nothing at hand can confirm, which counts as not "
                "found. Reward.unverified counts these. For exact rewards, pass the folder from "
                "`travelplanner download` as the database."
            )


def _read_weights(weights: object) -> dict[str, float]:
    if isinstance(weights, str) and weights in PRESETS:
        return dict(PRESETS[weights])
    if not isinstance(weights, Mapping) or not weights:
        raise InputError(f"weights is {quoted(weights)}. Use {', '.join(PRESETS)}, or a dict of rate name to weight.")
    for rate, weight in weights.items():
        if rate not in RATES:
            raise InputError(f"weights names the unknown rate {quoted(rate)}. The rates are {', '.join(RATES)}.")
        if not isinstance(weight, Real) or not math.isfinite(weight):
            raise InputError(f"The weight of {rate} is {quoted(weight)}. Give a finite number.")
    return {rate: float(weight) for rate, weight in weights.items()}


def _is_an_attempt(trip: Trip) -> bool:
    """Whether the plan has `days` readable days and is more than a skeleton. Most checks pass on nothing at all."""
    query = trip.query
    if len(trip.days) < query.days or any(any(day.unreadable_fields()) for day in trip.days):
        return False
    days_in_town = max(query.days - query.visiting_city_number - 1, 0)
    called_for = 4 * days_in_town + query.days - 1  # three meals and an attraction, and a bed for each night
    filled = 0
    for day in trip.days:
        for field in _PLACE_FIELDS:
            if isinstance(text := day.values.get(field), str) and _LETTER_OR_DIGIT.search(text):
                filled += 1
        if 2 * filled > called_for:
            return True
    return False
