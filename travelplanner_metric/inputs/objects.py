"""Reads other libraries' objects by their shape, so that none of the libraries is imported."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..core import encoding_of
from ..data import PLAN_FIELDS
from .arrow import out_of_arrow

ABSENT: Any = object()

_DAY_KEYS = ("day", "days", *PLAN_FIELDS)
_HAVE_NO_FIELDS = (str, type(None), list, bytes, int, float, type)


def field(value: Any, name: str, default: Any = None) -> Any:
    """A mapping's item or an object's attribute."""
    if isinstance(value, _HAVE_NO_FIELDS):
        return default
    if isinstance(value, (dict, Mapping)):  # the check for a dict alone is much faster
        return value.get(name, default)
    try:
        found = getattr(value, name, default)
    except Exception:  # a property may raise anything: Gemini's `text` does for a blocked reply
        return default
    return default if callable(found) and not isinstance(found, str) else found


def has(value: Any, *names: str) -> bool:
    """Whether any of those fields is there and not None."""
    return any(field(value, name) is not None for name in names)


def built_in(value: Any) -> Any:
    """Bytes as text, arrays as lists, a table's row as a dict, and missing values as None. Only the outside changes."""
    if value is None or isinstance(value, (str, list, dict, type)):
        return value
    if isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value).decode(encoding_of(bytes(value[:4])), errors="replace")
    if isinstance(value, tuple):
        if hasattr(value, "_asdict"):
            return value._asdict()
        return value[1].to_dict() if len(value) == 2 and _is_pandas_row(value[1]) else list(value)  # `iterrows`
    if (isinstance(value, float) and value != value) or type(value).__name__ in ("NAType", "NaTType"):
        return None
    return _out_of_array(value)


def _out_of_array(value: Any) -> Any:
    if _is_pandas_row(value):
        return value.to_dict()
    for method in ("as_py", "to_pylist"):  # an Arrow scalar, an Arrow array
        if hasattr(type(value), method):
            return built_in(out_of_arrow([getattr(value, method)()], "a prediction")[0])
    if hasattr(type(value), "tolist"):  # NumPy, pandas, torch
        columns = field(field(value, "dtype"), "names") if field(value, "ndim") == 0 else None  # of a NumPy record
        return dict(zip(columns, value.tolist(), strict=True)) if columns else built_in(value.tolist())
    if hasattr(type(value), "to_list"):  # polars
        return out_of_arrow([value.to_list()], "a prediction")[0]
    return list(value) if isinstance(value, Sequence) and not isinstance(value, range) else value


def _is_pandas_row(value: Any) -> bool:
    is_series = hasattr(type(value), "iloc") and getattr(value, "ndim", None) == 1
    return is_series and any(isinstance(label, str) for label in value.index)


def as_record(value: Any) -> Any:
    """The value, ready for `field`: a mapping's keys are in lower case."""
    value = built_in(value)
    if isinstance(value, Mapping):
        return {key.lower() if isinstance(key, str) else key: item for key, item in value.items()}
    return value


def is_empty(answer: Any) -> bool:
    """Tables can't always hold a null, and have an empty string or list for it."""
    return not answer.strip() if isinstance(answer, str) else answer is None or (type(answer) is list and not answer)


def is_day(value: Any) -> bool:
    if isinstance(value, dict):
        return not value.keys().isdisjoint(PLAN_FIELDS)
    return not isinstance(value, str) and any(field(value, name, ABSENT) is not ABSENT for name in PLAN_FIELDS)


def as_day(value: Any) -> Any:
    """Structured output gives days as pydantic models or dataclasses."""
    if isinstance(value, Mapping) or not is_day(value):
        return value
    return {name: item for name in _DAY_KEYS if (item := field(value, name, ABSENT)) is not ABSENT}
