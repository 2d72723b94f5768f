"""Scoring for TravelPlanner. The names below are the public interface; the modules are internal."""

from .errors import InputError, TravelPlannerWarning
from .parsing import parse_plan
from .reward import Reward
from .scoring import judge, score
from .submission import read_submission
from .verdict import Verdict
from .versions import RELEASE as __version__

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
