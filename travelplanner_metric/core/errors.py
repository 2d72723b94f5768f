"""How mistakes of the caller are reported. Model output never causes any of these errors."""

import json
import reprlib
import warnings
from collections.abc import Sequence

_SHOWN_LENGTH = 160
_SHOWN_ITEMS = 8


class InputError(ValueError):
    """An argument or a file can't be used. The message names the cause and the way out."""


class MissingPathError(InputError, FileNotFoundError):
    """A file or folder isn't there."""


class DownloadError(OSError):
    """A file could not be had from the Hub."""


class TravelPlannerWarning(UserWarning):
    """Something that whoever reads the score should know."""


def warn(message: str) -> None:
    warnings.warn(message, TravelPlannerWarning, stacklevel=3)


def printable(text: str) -> str:
    """Spell out control characters, so that the text can't steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quoted(value: object) -> str:
    """Any value as one short, inert line for a message."""
    if isinstance(value, str):
        return '"' + printable(value[:_SHOWN_LENGTH]) + ('..."' if len(value) > _SHOWN_LENGTH else '"')
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    try:
        return printable(reprlib.repr(value)[:_SHOWN_LENGTH])
    except ValueError:  # an integer with more digits than Python will print
        return f"<{type(value).__name__}>"


def listed(items: Sequence[object]) -> str:
    """The first few items, and how many more there are."""
    rest = len(items) - _SHOWN_ITEMS
    return ", ".join(map(str, items[:_SHOWN_ITEMS])) + (f" and {rest} more" if rest > 0 else "")
