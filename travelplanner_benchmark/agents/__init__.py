"""The agents as Inspect tasks, and their logs as submissions. The names below import without `inspect_ai`."""

from .analysis import format_episodes
from .logs import Log, is_log, read_log

__all__ = ["Log", "format_episodes", "is_log", "read_log"]
