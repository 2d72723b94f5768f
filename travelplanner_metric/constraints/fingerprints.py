"""Tells one check from another, so that a signature changes when a user edits theirs."""

import inspect
from contextlib import suppress
from functools import partial
from typing import Any

_PLAIN = (str, int, float, list, tuple, set, frozenset, dict)


def fingerprint(function: Any) -> object:
    """What tells one function from another: its source, and the plain values that are bound into it."""
    if isinstance(function, partial):
        return (
            fingerprint(function.func),
            list(map(fingerprint, function.args)),
            {k: fingerprint(v) for k, v in function.keywords.items()},
        )
    if isinstance(function, str | int | float | None):
        return function
    if isinstance(function, list | tuple | set | frozenset | dict):
        items = function.items() if isinstance(function, dict) else function
        return sorted(repr(fingerprint(item)) for item in items if isinstance(item, _PLAIN))
    name = getattr(function, "__qualname__", type(function).__qualname__)
    if not inspect.isfunction(function) or function.__module__.startswith(__package__):  # ours have a version
        return name
    closure = inspect.getclosurevars(function)
    bound = [*closure.nonlocals.values(), *closure.globals.values(), *(function.__defaults__ or ())]
    values = [fingerprint(value) for value in bound if isinstance(value, _PLAIN)]
    with suppress(OSError):  # a function that was typed at a prompt has no source
        return inspect.getsource(function), values
    return name, function.__code__.co_code, [c for c in function.__code__.co_consts if not inspect.iscode(c)], values
