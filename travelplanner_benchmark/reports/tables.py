"""The tables of a result and of a comparison, as plain text cells for any format to lay out."""

from collections import Counter
from typing import Any, NamedTuple

from travelplanner_metric.scoring import FINAL

from .wording import CONSTRAINT_TITLES, FAILURE_TITLES, RATE_TITLES, p_value, percent, points, signed_span, span

_COMMONEST = 8
_FIRST_KS = 10
_TESTS = {"mcnemar": "exact McNemar", "permutation": "permutation", "wald": "adjusted Wald"}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    align: str  # l or r for each column


def rates_table(result: dict[str, Any]) -> Table:
    rows = [
        [
            f"{rate.replace('_', ' ').capitalize()}",
            f"{percent(result[rate])}%",
            span(result["intervals"][rate]),
            "{}/{}".format(*result["counts"][rate]),
        ]
        for rate in RATE_TITLES
    ]
    return Table("", ["", "Rate", "95% interval", "Passed"], rows, "lrrr")


def attempts_table(result: dict[str, Any]) -> Table:
    """Long series are thinned out to the first few, the powers of two and the last."""
    most = len(result.get("pass_at_k", ()))
    shown = [str(k) for k in range(1, most + 1) if k <= _FIRST_KS or k.bit_count() == 1 or k == most]
    rows = [[k, percent(result["pass_at_k"][k]), percent(result["pass_hat_k"][k])] for k in shown]
    return Table("Final passes in k attempts (%)", ["k", "pass@k (any)", "pass^k (all)"], rows, "rrr")


def constraints_table(result: dict[str, Any]) -> Table:
    breakdown = result["breakdown"]
    lengths = [(f"{days}-day", group) for days, group in breakdown["by_days"].items()]
    labels, groups = zip(("all", breakdown["overall"]), *breakdown["by_level"].items(), *lengths, strict=True)
    rows = [
        [title, *(percent(group["constraints"][name]["pass_rate"]) for group in groups)]
        for name, title in CONSTRAINT_TITLES.items()
    ]
    finals = [group["counts"][FINAL] for group in groups]
    rows.append(["Final pass", *(percent(passed / total) for passed, total in finals)])
    rows.append(["Plans", *(str(total) for _, total in finals)])
    rows.append(["Never reached the hard checks", *(str(group["hard_not_judged"]) for group in groups)])
    return Table("Pass rate by constraint (%)", ["", *labels], rows, "l" + "r" * len(groups))


def reasons_table(result: dict[str, Any]) -> Table:
    rows = [
        [str(reason["plans"]), FAILURE_TITLES.get(reason["constraint"], reason["constraint"]), reason["reason"]]
        for reason in result["breakdown"]["reasons"][:_COMMONEST]
    ]
    return Table("Commonest reasons", ["Plans", "Constraint", "Reason"], rows, "rll")


def runs_table(compared: dict[str, Any]) -> Table:
    runs = compared["runs"]
    rows = [
        [title, *(f"{percent(run[rate])} {span(run['intervals'][rate])}" for run in runs)]
        for rate, title in RATE_TITLES.items()
    ]
    if (k := min(len(run.get("pass_at_k", ())) for run in runs)) > 1:
        for key, sign in (("pass_at_k", "@"), ("pass_hat_k", "^")):
            rows.append([f"pass{sign}{k}", *(percent(run[key][str(k)]) for run in runs)])
    return Table("Rates (%) with 95% intervals", ["Rate", *(run["name"] for run in runs)], rows, "l" + "r" * len(runs))


def run_constraints_table(compared: dict[str, Any]) -> Table:
    groups = [run["breakdown"]["overall"] for run in compared["runs"]]
    rows = [
        [title, *(percent(group["constraints"][name]["pass_rate"]) for group in groups)]
        for name, title in CONSTRAINT_TITLES.items()
    ]
    rows.append(["Never reached the hard checks", *(str(group["hard_not_judged"]) for group in groups)])
    header = ["Constraint", *(run["name"] for run in compared["runs"])]
    return Table("Pass rate by constraint (%)", header, rows, "l" + "r" * len(groups))


def differences_table(comparison: dict[str, Any], adjusted: bool) -> Table:
    keys = ["p_value", "p_holm"] if adjusted else ["p_value"]
    rows = [
        [
            RATE_TITLES[rate],
            points(test["difference"]),
            signed_span(test["interval"]),
            *(p_value(test[key]) for key in keys),
            _TESTS[test["test"]],
        ]
        for rate, test in comparison["differences"].items()
    ]
    header = ["Rate", "Points", "95% interval", *["p", "p (Holm)"][: len(keys)], "Test"]
    return Table(
        f"Difference: {comparison['run']} minus {comparison['baseline']}", header, rows, f"lrr{'r' * len(keys)}l"
    )


def causes_table(comparison: dict[str, Any]) -> Table:
    won, lost = (Counter(name for query in comparison[key] for name in query["constraints"]) for key in ("won", "lost"))
    names = sorted((name for name in FAILURE_TITLES if won[name] or lost[name]), key=lambda n: -won[n] - lost[n])
    rows = [[FAILURE_TITLES[name], str(won[name]), str(lost[name])] for name in names]
    title = f"Constraints behind the queries that {comparison['run']} won and lost"
    return Table(
        title, ["Constraint", f"Won ({len(comparison['won'])})", f"Lost ({len(comparison['lost'])})"], rows, "lrr"
    )
