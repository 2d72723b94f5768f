"""Scoring for TravelPlanner. The names below are the public interface; the modules are internal."""

from .core import RELEASE as __version__
from .core import InputError, TravelPlannerWarning
from .inputs import read_submission
from .parsing import parse_plan
from .reward import Reward
from .scoring import Verdict, judge, score

__all__ = [
    "InputError",
    "Reward",
    "TravelPlannerWarning",
    "Verdict",
    "__version__",
    "judge",
    "parse_plan",
    "read_submission",
    "score",
]
