"""The two public ways to score: a batch, and one plan."""

from typing import Any

from ..constraints import rule_set
from ..data import Row, read_query
from ..inputs import answer_in, as_sequence, check_pairing, claim_of, read_answer, read_queries
from ..sandbox import DatabaseOption, open_database
from .result import result_of
from .run import judge_all
from .verdict import Verdict, judge_reading


def score(
    predictions: Any,
    references: Any,
    *,
    rules: str = "official",
    database: DatabaseOption = "auto",
    details: bool = False,
) -> dict[str, Any]:
    """Score predictions against the rows at the same positions.

    Args:
        predictions: For each row, a list of days, None, a submission record or a model's answer as text.
        references: Rows of the `benchmark` config, of upstream's dataset, or your own queries.
        rules: "official", "strict" or "paper".
        database: "auto", "reference", a database folder or upstream's zip.
        details: Add each plan's verdict, the breakdowns and the intervals.

    Returns:
        The six rates as fractions, `counts`, `unverified_plans` and `signature`.
    """
    run = judge_all(as_sequence(predictions), read_queries(references), rules=rules, database=database)
    return result_of(run, details=details)


def judge(prediction: Any, reference: Row, *, rules: str = "official", database: DatabaseOption = "auto") -> Verdict:
    """Judge one prediction against one row. The arguments are those of `score`."""
    chosen, tables = rule_set(rules), open_database(database)
    answer = answer_in(prediction)
    query = read_query(reference, with_reference=isinstance(answer, str) or not tables.is_complete)
    if tables.for_request(query) is not tables:
        query = read_query(reference)
    chosen.require_labels(query)
    if not tables.announced:
        tables.announce()
    if type(prediction) is not list:
        check_pairing([claim_of(prediction)], [query])
    return judge_reading(read_answer(answer, query), query, chosen, tables)
