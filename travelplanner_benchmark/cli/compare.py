"""`travelplanner compare`"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from travelplanner_metric.core import InputError, warn

from ..reports.comparison import compare_runs
from ..reports.exports import as_csv, as_latex, as_markdown
from ..reports.saved import read_saved
from ..reports.scored import Scored
from ..reports.terminal import format_comparison
from . import options
from .inputs import judge_submission, load_submission
from .score import check_destinations, name_of, scored_submission

_FORMATS = {".txt": "text", ".md": "markdown", ".tex": "latex", ".csv": "csv", ".json": "json"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("baseline", help="a submission, or a result saved by `score --details --output`")
    parser.add_argument("others", nargs="+", metavar="other", help="more of either, each compared with the baseline")
    options.add_submission_options(parser)
    options.add_database(parser)
    options.add_rules(parser)
    parser.set_defaults(rules=None)  # a saved result has its own, which only an explicit choice can contradict
    parser.add_argument("--details", action="store_true", help="list every query won or lost, with its constraints")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--format", choices=list(_FORMATS.values()), help="default: text")
    formats.add_argument("--json", dest="format", action="store_const", const="json", help="short for --format json")
    parser.add_argument("--output", help="also write to this file: in --format, else as its extension says, else JSON")
    parser.add_argument("--report", metavar="PAGE", help="also write an HTML page with charts and every plan")


def run(arguments: Namespace) -> None:
    paths = [arguments.baseline, *arguments.others]
    if paths.count("-") > 1:
        raise InputError("Standard input can be read only once. Give the other runs as files.")
    check_destinations(arguments, paths)
    runs = [_load(path, name, arguments) for path, name in zip(paths, _names(paths), strict=True)]
    _warn_of_unused_flags(runs, arguments)
    compared = compare_runs(runs)

    if arguments.output:
        kind = arguments.format or _FORMATS.get(Path(arguments.output).suffix.lower(), "json")
        options.write_output(arguments.output, _formatted(compared, kind, runs[0].is_sample, arguments.details))
    if arguments.report:
        from ..reports.page import render_page

        options.write_output(arguments.report, render_page(runs, compared))
    if "-" not in (arguments.output, arguments.report):
        print(_formatted(compared, arguments.format or "text", runs[0].is_sample, arguments.details), end="")


def _names(paths: Sequence[str]) -> list[str]:
    """The shortest way to tell the runs apart."""
    for names in (list(map(name_of, paths)), [Path(path).parent.name for path in paths], list(paths)):
        if all(names) and len(set(names)) == len(paths):
            return names
    return [f"{name_of(path)} ({number})" for number, path in enumerate(paths, 1)]


def _load(path: str, name: str, arguments: Namespace) -> Scored:
    if saved := read_saved(path, name):
        if arguments.rules not in (None, saved.rules):
            raise InputError(
                f"{path} was scored under the {saved.rules} rules, not {arguments.rules}, and has no plans to judge "
                "again. Give the submission itself, or leave --rules out."
            )
        return saved
    arguments = Namespace(**{**vars(arguments), "rules": arguments.rules or "official"})
    submission = load_submission(path, arguments, labelled=True)
    return scored_submission(name, submission, judge_submission(submission, arguments))


def _warn_of_unused_flags(runs: Sequence[Scored], arguments: Namespace) -> None:
    given = [f"--{flag}" for flag in ("split", "source", "run", "subset") if getattr(arguments, flag)]
    given += ["--database"] * (arguments.database != "auto")
    if given and not any(scored.run for scored in runs):
        warn(f"Saved results are compared as they were scored, so these have no effect: {', '.join(given)}.")


def _formatted(compared: dict[str, Any], kind: str, sample: bool, details: bool) -> str:
    if kind == "json":
        return json.dumps(compared, indent=2) + "\n"
    if kind == "text":
        return format_comparison(compared, sample=sample, details=details)
    return as_csv(compared) if kind == "csv" else {"markdown": as_markdown, "latex": as_latex}[kind](compared, sample)
