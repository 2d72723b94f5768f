"""A comparison's tables as Markdown, LaTeX and CSV. Names come from outside, so each format escapes them."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

from travelplanner_metric.core import printable
from travelplanner_metric.scoring import RATES

from .tables import Table, causes_table, differences_table, run_constraints_table, runs_table
from .wording import SAMPLE_NOTICE, conclusion

# An underscore between letters is plain text. The last alternatives would be made into links.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|&~$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S*//)|(?<=www)\.", re.IGNORECASE)
_LATEX_SIGNS = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # at the start of a row, \\ would take them as its arguments
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_CSV_COLUMNS = (
    *("run", "rate", "value", "low", "high", "passed", "total"),
    *("baseline", "difference", "difference_low", "difference_high", "test", "p_value", "p_holm", "signature"),
)


def as_markdown(compared: dict[str, Any], sample: bool) -> str:
    def row(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(_markdown, cells))} |"

    blocks = [SAMPLE_NOTICE] * sample
    for table in _tables(compared):
        rule = f"|{'|'.join(':--' if side == 'l' else '--:' for side in table.align)}|"
        blocks += [f"**{_markdown(table.title)}**", "\n".join([row(table.header), rule, *map(row, table.rows)])]
    blocks.append("\n".join(f"- {_markdown(note)}" for note in _notes(compared)))
    return "\n\n".join(blocks) + "\n"


def as_latex(compared: dict[str, Any], sample: bool) -> str:
    def row(cells: Iterable[str]) -> str:
        return " & ".join(map(_latex, cells)) + r" \\"

    lines = [r"% Needs \usepackage{booktabs}", *(f"% {printable(note)}" for note in _notes(compared))]
    for table in _tables(compared):
        caption = _latex(f"{table.title}. {SAMPLE_NOTICE * sample}".strip())
        lines += [
            "",
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{caption}}}",
            rf"\begin{{tabular}}{{{table.align}}}",
        ]
        lines += [r"\toprule", row(table.header), r"\midrule", *map(row, table.rows), r"\bottomrule"]
        lines += [r"\end{tabular}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def as_csv(compared: dict[str, Any]) -> str:
    """One row for each run and rate, with unrounded fractions."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_CSV_COLUMNS)
    for run, comparison in zip(compared["runs"], [None, *compared["comparisons"]], strict=True):
        for rate in RATES:
            paired: list[object] = [""] * 7
            if comparison:
                test = comparison["differences"][rate]
                paired = [_cell(comparison["baseline"]), test["difference"], *test["interval"]]
                paired += [test["test"], test["p_value"], test["p_holm"]]
            figures = [run[rate], *run["intervals"][rate], *run["counts"][rate]]
            writer.writerow([_cell(run["name"]), rate, *figures, *paired, _cell(run["signature"])])
    return text.getvalue()


def _tables(compared: dict[str, Any]) -> list[Table]:
    tables = [runs_table(compared), run_constraints_table(compared)]
    for comparison in compared["comparisons"]:
        tables += [differences_table(comparison, len(compared["runs"]) > 2), causes_table(comparison)]
    return [table for table in tables if table.rows]


def _notes(compared: dict[str, Any]) -> list[str]:
    return [
        *(conclusion(comparison, len(compared["runs"]) > 2) for comparison in compared["comparisons"]),
        *(f"Warning: {warning}" for warning in compared["warnings"]),
        *(f"Signature of {run['name']}: {run['signature']}" for run in compared["runs"]),
    ]


def _markdown(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", printable(text))


def _latex(text: str) -> str:
    return re.sub(r"(?<![\w-])-(?=\d)", "$-$", printable(text).translate(_LATEX_SIGNS))


def _cell(text: str) -> str:
    """A spreadsheet takes a leading apostrophe as "this is text". In some locales a semicolon starts a cell too."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", printable(text))
