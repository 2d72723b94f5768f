"""From a command's arguments to a submission's answers, and to their verdicts."""

import os
from argparse import Namespace
from typing import Any, NamedTuple

from travelplanner_metric.query import Request, read_query, read_request
from travelplanner_metric.run import Run, judge_all
from travelplanner_metric.submission import Answer, line_up
from travelplanner_metric.submission_files import SubmissionFile, read_submission_file

from ..dataset.splits import load_rows
from .options import split_of


class Submission(NamedTuple):
    file: SubmissionFile
    requests: list[Request]  # the whole split
    answers: list[Answer]
    episodes: dict[str, Any] | None = None  # the two analyses, if it is the log of a two-stage run


def load_submission(path: str, arguments: Namespace, *, labelled: bool = False) -> Submission:
    """Takes the flags of `add_submission_options`."""
    file = read_submission_file(path, arguments.run)
    requests = list(map(read_query if labelled else read_request, load_rows(split_of(arguments), arguments.source)))
    return Submission(file, requests, line_up(file, requests, subset=arguments.subset))


def database_of(arguments: Namespace) -> str:
    """With `--source sample`, the default is the sample's own database."""
    if arguments.database == "auto" and (arguments.source or os.environ.get("TRAVELPLANNER_SOURCE")) == "sample":
        from ..sample import sample_folder

        return sample_folder()
    return str(arguments.database)


def judge_submission(submission: Submission, arguments: Namespace) -> Run:
    queries = [read_query(answer.request) for answer in submission.answers]
    predictions = [answer.prediction for answer in submission.answers]
    run = judge_all(predictions, queries, rules=arguments.rules, database=database_of(arguments), keep_plans=True)
    if len(set(queries)) < len(submission.requests):
        run.signature["subset"] = f"{len(set(queries))}of{len(submission.requests)}"
    return run
