"""What can come of one action."""

from typing import Literal, NamedTuple

Outcome = Literal["ok", "invalid_action", "argument_error", "missing_table", "stop_repeated", "stop_failures"]


class Result(NamedTuple):
    observation: str
    outcome: Outcome = "ok"


def bad_argument(problem: str) -> Result:
    return Result(problem, "argument_error")
