"""The `evaluate` metric: a thin adapter over `score`."""

from typing import Any

import datasets
import evaluate

from .batches import as_sequence, require_equal_lengths
from .database import DatabaseOption, open_database
from .errors import InputError
from .result import result_of
from .rows import iter_rows
from .rules import rule_set
from .run import judge_all
from .scoring import score
from .transport import DecodedPredictions, RowEncoder, decode_rows, encode_prediction
from .upstream import CITATION

# evaluate's loader copies only the modules that this file names, so it also names those used indirectly.
# isort: split
from .attempts import __name__ as _
from .bill import __name__ as _
from .breakdown import __name__ as _
from .commonsense import __name__ as _
from .downloads import __name__ as _
from .flight_index import __name__ as _
from .hard import __name__ as _
from .intervals import __name__ as _
from .known_queries import __name__ as _
from .literals import __name__ as _
from .memo import __name__ as _
from .outcomes import __name__ as _
from .pairing import __name__ as _
from .paper import __name__ as _
from .parse_dates import __name__ as _
from .parse_days import __name__ as _
from .parse_drafts import __name__ as _
from .parse_entries import __name__ as _
from .parse_json import __name__ as _
from .parse_labels import __name__ as _
from .parse_literals import __name__ as _
from .parse_markup import __name__ as _
from .parse_names import __name__ as _
from .parse_outline import __name__ as _
from .parse_places import __name__ as _
from .parse_prose import __name__ as _
from .parse_shapes import __name__ as _
from .parse_tables import __name__ as _
from .parse_travel import __name__ as _
from .parsing import __name__ as _
from .predictions import __name__ as _
from .query import __name__ as _
from .rates import __name__ as _
from .records import __name__ as _
from .reference import __name__ as _
from .sandbox import __name__ as _
from .signature import __name__ as _
from .storage import __name__ as _
from .strict import __name__ as _
from .tables import __name__ as _
from .terms import __name__ as _
from .text_files import __name__ as _
from .trip import __name__ as _
from .verdict import __name__ as _
from .versions import __name__ as _

_WRITTEN_AT_ONCE = 1000


class TravelPlanner(evaluate.Metric):  # type: ignore[misc]
    """Checks travel plans against TravelPlanner's 8 commonsense and 5 hard constraints."""

    def _info(self) -> Any:
        return evaluate.MetricInfo(
            description=TravelPlanner.__doc__,
            citation=CITATION,
            inputs_description=f"\n\n{score.__doc__}",
            features=datasets.Features(predictions=datasets.Value("string"), references=datasets.Value("string")),
            reference_urls=["https://arxiv.org/abs/2402.01622"],
            license="Apache-2.0",
        )

    def compute(
        self,
        predictions: Any = None,
        references: Any = None,
        *,
        rules: str = "official",
        database: DatabaseOption = "auto",
        details: bool = False,
    ) -> dict[str, Any] | None:
        """Score these predictions, with any added before. Processes other than the first get None."""
        is_given = predictions is not None or references is not None
        if is_given and self.writer is None and self.num_process == 1:
            # With nothing to gather, two more copies of every prediction can be spared.
            return score(predictions, references, rules=rules, database=database, details=details)
        # Options are checked first, so that a typing mistake doesn't cost what was added.
        rule_set(rules)
        open_database(database)
        if is_given:
            self.add_batch(predictions, references)
        elif self.writer is None:
            self.add_batch([], [])  # a process with no share still has to meet the others
        result: dict[str, Any] | InputError | None = super().compute(rules=rules, database=database, details=details)
        if isinstance(result, InputError):
            raise result
        return result

    def add_batch(self, predictions: Any = None, references: Any = None) -> None:
        """Add predictions and their rows, for a later `compute`."""
        if self.writer is None:
            self._rows = RowEncoder()
        predictions = as_sequence(predictions)
        rows, new_keys = self._rows.encode(iter_rows(references))
        require_equal_lengths(len(predictions), len(rows))
        for start in range(0, len(rows) or 1, _WRITTEN_AT_ONCE):
            part = slice(start, start + _WRITTEN_AT_ONCE)
            super().add_batch(predictions=list(map(encode_prediction, predictions[part])), references=rows[part])
        self._rows.remember(new_keys)

    def add(
        self, prediction: Any = None, reference: Any = None, *, predictions: Any = None, references: Any = None
    ) -> None:
        """Add one prediction and its row, for a later `compute`."""
        # evaluate.combine passes a single pair under the plural names.
        self.add_batch(
            [predictions if prediction is None else prediction], [references if reference is None else reference]
        )

    def _compute(self, predictions: list[str], references: list[str], details: bool, **options: Any) -> Any:
        try:
            return result_of(
                judge_all(DecodedPredictions(predictions), decode_rows(references), **options), details=details
            )
        except InputError as error:
            return error  # raised in `compute`, once evaluate has released its files and locks
