"""Reads a model's answer as a plan. It knows neither the sandbox nor the constraints."""

from .answers import MAX_ANSWER_LENGTH, parse_answer, parse_plan
from .literals import MAX_NESTING

__all__ = ["MAX_ANSWER_LENGTH", "MAX_NESTING", "parse_answer", "parse_plan"]
