"""Reads a model's answer as a plan. It knows neither the sandbox nor the constraints."""

from .answers import parse_answer, parse_plan
from .json_answers import parse_json_answer
from .limits import MAX_ANSWER_LENGTH, MAX_NESTING, Parsed

__all__ = ["MAX_ANSWER_LENGTH", "MAX_NESTING", "Parsed", "parse_answer", "parse_json_answer", "parse_plan"]
