"""The benchmark's tool environment. `__all__` is its public interface, and the other names serve the adapters."""

from .costs import cost_enquiry
from .episode import Episode, Step
from .notebook import Notebook
from .prompts import PROMPTS, task_prompt
from .prompts import compiled_prompt as compiled_prompt
from .prompts import prompt_variables as prompt_variables
from .prompts import render_prompt as render_prompt
from .protocol import MAX_STEPS, Mode, tool_schemas
from .protocol import may_span_lines as may_span_lines
from .protocol import read_max_steps as read_max_steps
from .searches import Searches
from .tables import database_for as database_for
from .tables import require_tables as require_tables
from .tables import settled_database as settled_database

__all__ = [
    "MAX_STEPS",
    "PROMPTS",
    "Episode",
    "Mode",
    "Notebook",
    "Searches",
    "Step",
    "cost_enquiry",
    "task_prompt",
    "tool_schemas",
]
