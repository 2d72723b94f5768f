"""A scored run as the reports take it, whether it was judged just now or read from a saved result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from travelplanner_metric.scoring import DIGEST_LENGTH, Outcome, Run, analysis_of, outcomes_of, result_of


@dataclass
class Scored:
    name: str
    result: dict[str, Any]  # as with details, less `plans` and `queries`
    outcomes: list[Outcome]
    run: Run | None = None  # a saved result has neither the plans nor the database
    answers: Sequence[object] = ()  # as submitted, before any text was parsed

    @cached_property
    def signature(self) -> dict[str, str]:
        fields = (field.partition(":") for field in self.result["signature"].split("|")[1:])
        return {key: value for key, _, value in fields}

    @property
    def rules(self) -> str:
        return self.signature["rules"].rsplit("-", 1)[0]

    @property
    def is_sample(self) -> bool:
        return self.signature["queries"].startswith("sample")

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """Where the attempts at each query are, under the digest that saved results keep."""
        positions: dict[str, list[int]] = {}
        for position, outcome in enumerate(self.outcomes):
            positions.setdefault(outcome.query.digest[:DIGEST_LENGTH], []).append(position)
        return positions

    def attempts(self, digest: str) -> list[Outcome]:
        return [self.outcomes[position] for position in self.positions[digest]]


def scored_run(name: str, run: Run, answers: Sequence[object] = ()) -> Scored:
    outcomes = outcomes_of(run.queries, run.verdicts)
    return Scored(name, {**result_of(run), **analysis_of(outcomes, run.rules.headings)}, outcomes, run, answers)
