"""`travelplanner score`"""

import json
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from travelplanner_metric.core import InputError
from travelplanner_metric.data import TABLE_FILES
from travelplanner_metric.scoring import Run, result_of

from ..reports.scored import Scored, scored_run
from ..reports.terminal import format_result
from . import options
from .inputs import Submission, judge_submission, load_submission


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("submission", help=options.SUBMISSION_HELP)
    options.add_submission_options(parser)
    options.add_database(parser)
    options.add_rules(parser)
    parser.add_argument(
        "--details", action="store_true", help="add each plan's reasons; in JSON, also intervals and breakdowns"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--output", help="also write the result to this file, as JSON")
    parser.add_argument("--report", metavar="PAGE", help="also write an HTML page with charts and every plan")


def run(arguments: Namespace) -> None:
    check_destinations(arguments, [arguments.submission])
    submission = load_submission(arguments.submission, arguments, labelled=True)
    judged = judge_submission(submission, arguments)
    as_json = ""
    if arguments.json or arguments.output:
        result = result_of(judged, details=arguments.details)
        if submission.episodes is not None:
            result["episodes"] = submission.episodes
        as_json = json.dumps(result, indent=2) + "\n"
    if arguments.output:
        options.write_output(arguments.output, as_json)

    shown = as_json
    if arguments.report or not arguments.json:
        scored = scored_submission(name_of(arguments.submission), submission, judged)
        if arguments.report:
            from ..reports.page import render_page

            options.write_output(arguments.report, render_page([scored]))
        if not arguments.json:
            shown = format_result(scored, details=arguments.details)
    if "-" not in (arguments.output, arguments.report):
        print(shown, end="")


def name_of(path: str) -> str:
    file = Path(os.path.abspath(path))
    return "standard input" if path == "-" else file.name if file.is_dir() else file.stem


def scored_submission(name: str, submission: Submission, judged: Run) -> Scored:
    scored = scored_run(name, judged, [answer.prediction for answer in submission.answers])
    if submission.episodes is not None:
        scored.result["episodes"] = submission.episodes
    return scored


def check_destinations(arguments: Namespace, submissions: Sequence[str]) -> None:
    """Neither --output nor --report may replace the other, or anything that is read."""
    output, report = arguments.output, arguments.report
    if output and report and os.path.realpath(output) == os.path.realpath(report):
        raise InputError(f"--output and --report both name {output}. Give each its own path.")
    if not (output or report):
        return
    source = arguments.source or os.environ.get("TRAVELPLANNER_SOURCE")
    database = os.environ.get("TRAVELPLANNER_DATABASE") if arguments.database == "auto" else arguments.database
    patterns: list[tuple[str | None, str]] = [(path, "generated_plan_*.json") for path in submissions]
    patterns.append((source, f"{options.split_of(arguments)}.csv"))
    for table in TABLE_FILES.values():
        patterns += [(database, table.path), (database, table.path.removeprefix("database/"))]
    inputs = []
    for path, pattern in patterns:
        if path:
            inputs += [Path(path).expanduser(), *Path(path).expanduser().glob(pattern)]
    options.refuse_to_overwrite([output, report], list(map(str, inputs)))
