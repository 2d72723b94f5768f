"""The names and number formats that all reports share."""

from collections.abc import Sequence
from typing import Any

from travelplanner_metric.scoring import FINAL

SAMPLE_NOTICE = "This is the invented sample, not the real benchmark."

RATE_TITLES = {
    "delivery_rate": "Delivery",
    "commonsense_micro_pass_rate": "Commonsense micro",
    "commonsense_macro_pass_rate": "Commonsense macro",
    "hard_micro_pass_rate": "Hard micro",
    "hard_macro_pass_rate": "Hard macro",
    "final_pass_rate": "Final pass",
}

# The paper's names, in its order.
COMMONSENSE_TITLES = {
    "within_sandbox": "Within Sandbox",
    "complete_information": "Complete Information",
    "within_current_city": "Within Current City",
    "reasonable_city_route": "Reasonable City Route",
    "diverse_restaurants": "Diverse Restaurants",
    "diverse_attractions": "Diverse Attractions",
    "non_conflicting_transportation": "Non-conflicting Transportation",
    "minimum_nights_stay": "Minimum Nights Stay",
}
HARD_TITLES = {
    "budget": "Budget",
    "room_rule": "Room Rule",
    "cuisine": "Cuisine",
    "room_type": "Room Type",
    "transportation": "Transportation",
}
CONSTRAINT_TITLES = {**COMMONSENSE_TITLES, **HARD_TITLES}
FAILURE_TITLES = {"delivery": "Delivery", **CONSTRAINT_TITLES}

_SIGNIFICANCE = 0.05


def percent(rate: float | None) -> str:
    """Only none and all are shown as 0.0 and 100.0."""
    if rate is None:
        return "-"
    text = f"{100 * rate:.1f}"
    return text if rate in (0, 1) else {"0.0": "<0.1", "100.0": ">99.9"}.get(text, text)


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}" if difference else "0.0"


def span(interval: Sequence[float]) -> str:
    return f"[{100 * interval[0]:.1f}, {100 * interval[1]:.1f}]"


def signed_span(interval: Sequence[float]) -> str:
    return f"[{points(interval[0])}, {points(interval[1])}]"


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def run_tag(number: int) -> str:
    return chr(ord("A") + number) if number < 26 else str(number + 1)


def query_label(sample_id: int | None, digest: str) -> str:
    return digest[:8] if sample_id is None else str(sample_id)


def hard_checks_missed(result: dict[str, Any]) -> str:
    missed, plans = result["breakdown"]["overall"]["hard_not_judged"], result["counts"][FINAL][1]
    return (
        f"{missed} of {plans} plans never reached the hard checks, which need Within Sandbox and Complete Information. "
        "A check that isn't judged counts as not passed."
    )


def conclusion(comparison: dict[str, Any], adjusted: bool) -> str:
    """What the test says of the final pass rate."""
    test, run, baseline = comparison["differences"][FINAL], comparison["run"], comparison["baseline"]
    p = p_value(test["p_holm"])
    evidence = (
        f"{points(test['difference'])} points, {'adjusted ' * adjusted}p {'< ' + p[1:] if '<' in p else '= ' + p}"
    )
    if test["p_holm"] >= _SIGNIFICANCE:
        return f"The final pass rates of {run} and {baseline} don't differ significantly ({evidence})."
    direction = "higher" if test["difference"] > 0 else "lower"
    return f"The final pass rate of {run} is significantly {direction} than that of {baseline} ({evidence})."
