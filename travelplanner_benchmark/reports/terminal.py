"""Results as text for a terminal."""

from typing import Any

from travelplanner_metric.rates import RATES


def format_result(result: dict[str, Any]) -> str:
    lines = [
        f"{rate.replace('_', ' ').capitalize():<28} {result[rate]:>7.1%} {'{}/{}'.format(*result['counts'][rate]):>11}"
        for rate in RATES
    ]
    for plan in result.get("plans", ()):
        lines += [f"Query {plan['sample_id']}, {check}: {reason}" for check, reason in plan["reasons"].items()]
    return "\n".join([*lines, "", result["signature"], ""])
