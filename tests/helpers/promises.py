"""Compares what a program sees today with what it saw under an earlier release."""

import json
import re
import runpy
from types import SimpleNamespace

from support import REPOSITORY

program = SimpleNamespace(**runpy.run_path(str(REPOSITORY / "tests" / "promises" / "release_0_1_0" / "program.py")))

_RISING_VERSIONS = re.compile(r"(?<=rules:strict-v)\d+|(?<=parser:v)\d+")


def broken(then, now):
    """What was lost or changed. Keys may be added, reasons reworded, and `strict` and the parser given new versions."""
    return list(_changes(then, json.loads(json.dumps(now)), ""))


def _changes(then, now, path):
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key not in now:
                yield f"{path}/{key} is gone"
            else:
                yield from _changes(value, now[key], f"{path}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for position, pair in enumerate(zip(then, now, strict=True)):
            yield from _changes(*pair, f"{path}/{position}")
    elif isinstance(then, str) and isinstance(now, str):
        is_a_reason = re.search(r"/reasons/(\w+|\d+/reason)$", path) and now
        if not is_a_reason and _RISING_VERSIONS.sub("", then) != _RISING_VERSIONS.sub("", now):
            yield f"{path} was {then!r}, and is {now!r}"
    elif then != now:
        yield f"{path} was {then!r}, and is {now!r}"
