"""The benchmark's tool environment. The names below are the public interface; the modules are internal."""

from .costs import cost_enquiry
from .episode import Episode, Step
from .notebook import Notebook
from .prompts import PROMPTS, task_prompt
from .protocol import tool_schemas
from .searches import Searches

__all__ = ["PROMPTS", "Episode", "Notebook", "Searches", "Step", "cost_enquiry", "task_prompt", "tool_schemas"]
