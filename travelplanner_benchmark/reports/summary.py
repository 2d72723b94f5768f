"""What a report is made from, whatever its format."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from .scored import Scored


class Summary(NamedTuple):
    runs: Sequence[Scored]  # on the same queries, under the same rules
    comparisons: Sequence[dict[str, Any]] = ()  # of each later run with the first
    published: dict[str, Any] | None = None
    warnings: Sequence[str] = ()

    @property
    def is_sample(self) -> bool:
        return self.runs[0].is_sample

    @property
    def adjusted(self) -> bool:
        """Whether there are several tests of each rate, whose p-values Holm's method adjusts."""
        return len(self.comparisons) > 1


@contextmanager
def recorded_warnings() -> Iterator[list[str]]:
    """A list that gains each warning once, as it is shown. Whoever reads a report never saw the terminal."""
    recorded: list[str] = []
    show = warnings.showwarning

    def record_and_show(message: Warning | str, *where: Any, **options: Any) -> None:
        if str(message) not in recorded:
            recorded.append(str(message))
        show(message, *where, **options)

    warnings.showwarning = record_and_show
    try:
        yield recorded
    finally:
        warnings.showwarning = show
