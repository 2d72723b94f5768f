"""The benchmark's tool environment. The names below are the public interface; the modules are internal."""

from .costs import cost_enquiry
from .episode import Episode, Step
from .notebook import Notebook
from .prompts import PROMPTS, task_prompt
from .protocol import MAX_STEPS, tool_schemas
from .searches import Searches
from .tables import database_for, require_tables, settled_database

__all__ = [
    "MAX_STEPS",
    "PROMPTS",
    "Episode",
    "Notebook",
    "Searches",
    "Step",
    "cost_enquiry",
    "database_for",
    "require_tables",
    "settled_database",
    "task_prompt",
    "tool_schemas",
]
