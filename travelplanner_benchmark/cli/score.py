"""`travelplanner score`"""

import json
from argparse import ArgumentParser, Namespace

from travelplanner_metric.result import result_of

from ..reports.terminal import format_result
from . import options
from .inputs import judge_submission, load_submission


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("submission", help=options.SUBMISSION_HELP)
    options.add_submission_options(parser)
    options.add_database(parser)
    options.add_rules(parser)
    parser.add_argument("--details", action="store_true", help="add each plan's verdict and reasons")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--output", help="also write the result to this file, as JSON")


def run(arguments: Namespace) -> None:
    options.refuse_to_overwrite([arguments.output], [arguments.submission])
    submission = load_submission(arguments.submission, arguments, labelled=True)
    result = result_of(judge_submission(submission, arguments), details=arguments.details)
    as_json = json.dumps(result, indent=2) + "\n"
    if arguments.output:
        options.write_output(arguments.output, as_json)
    print(as_json if arguments.json else format_result(result), end="")
