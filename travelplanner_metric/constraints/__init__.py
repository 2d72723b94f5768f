"""The checks, the bill and the rule sets."""

from .bill import Bill, official_bill
from .commonsense import COMMONSENSE_CHECKS, within_sandbox
from .hard import HARD_CHECKS
from .rules import OFFICIAL, RULE_SETS, STRICT, RuleSet, rule_set
from .trip import NO_LEG, Day, Failure, NotText, Trip

__all__ = [
    "COMMONSENSE_CHECKS",
    "HARD_CHECKS",
    "NO_LEG",
    "OFFICIAL",
    "RULE_SETS",
    "STRICT",
    "Bill",
    "Day",
    "Failure",
    "NotText",
    "RuleSet",
    "Trip",
    "official_bill",
    "rule_set",
    "within_sandbox",
]
