"""Splits JSON Lines or a JSON array into values, so that no single value can spoil the file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..core import InputError
from ..parsing import MAX_NESTING

# Set on a record from which values were cut for their depth.
TOO_DEEP = "\0too deep"

_GAP = re.compile(r"[\s\ufeff]*")  # files joined with `cat` have byte order marks inside
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[\]{}]', re.DOTALL)
_RECORD_ARRAY = re.compile(r"\s*\[")
_DECODER = json.JSONDecoder(strict=False, parse_int=lambda digits: int(digits) if len(digits) < 99 else float(digits))


def load_json(text: str) -> Any:
    """The text's one value. If it is a list of records, each is read on its own."""
    value, end = _value_at(text, _skip(text, 0))
    if text[end:].strip():
        raise json.JSONDecodeError("Extra data", text, end)
    return value


def json_values(text: str, name: str) -> Iterator[tuple[str, Any]]:
    """Each line's value, or each item of an array, with where it starts."""
    in_array = _RECORD_ARRAY.match(text)
    position, line, counted, item = _skip(text, in_array.end() if in_array else 0), 1, 0, 0
    try:
        while in_array or position < len(text):
            line += len(re.findall(r"\r\n?|\n", text[counted:position]))
            counted, item = position, item + 1
            if in_array and text.startswith("]", position):
                if _skip(text, position + 1) < len(text):
                    raise json.JSONDecodeError("more follows the end of the array", text, position)
                return
            value, end = _value_at(text, position)
            position = _skip(text, end)
            if in_array and text.startswith(",", position):
                position = _skip(text, position + 1)
            yield f"line {line}, item {item}" if in_array else f"line {line}", value
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {line}: not a JSON record ({error.msg.removesuffix(' at')}). Correct that line or remove it."
        ) from None


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _value_at(text: str, start: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except RecursionError:
        pass
    kept, depth, copied = [], 0, start
    for token in _STRING_OR_BRACKET.finditer(text, start):
        if token[0] in ("[", "{"):
            depth += 1
            if depth == MAX_NESTING:
                kept.append(text[copied : token.start()] + "null")
        elif token[0] in ("]", "}"):
            if depth == MAX_NESTING:
                copied = token.end()
            depth -= 1
            if depth == 0:
                value = _DECODER.decode("".join(kept) + text[copied : token.end()])
                for record in value if isinstance(value, list) else [value]:
                    if isinstance(record, dict):
                        record[TOO_DEEP] = True
                return value, token.end()
    raise json.JSONDecodeError("its brackets are never closed", text, start)
