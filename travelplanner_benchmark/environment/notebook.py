"""The notes that the planner of a two-stage episode works from."""

from typing import NamedTuple


class Note(NamedTuple):
    description: str
    content: str
    tool: str | None  # the search that gave the content


class Notebook:
    """Search results under the agent's own descriptions. `str(notebook)` is what the planner reads."""

    def __init__(self) -> None:
        self.entries: list[Note] = []

    def write(self, description: str, content: str, tool: str | None = None) -> int:
        """Store an entry, and give its index, from 0."""
        self.entries.append(Note(description, content, tool))
        return len(self.entries) - 1

    def __str__(self) -> str:
        return "\n\n".join(f"## {note.description}\n{note.content}" for note in self.entries)
