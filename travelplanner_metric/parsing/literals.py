"""Reads one JSON or Python value, forgiving the slips that models make. It only ever moves forward."""

import re
from typing import Any

from .limits import MAX_NESTING

_GAP = re.compile(r"(?:[\s,]+|(?:#|//)[^\n]*|/\*[^*]*\*/|\.\.\.|…)*")
_KEY = re.compile(r"""(?:"([^"\n]{0,80})"|'([^'\n]{0,80})'|“([^”\n]{0,80})”|(\w{1,40}))[ \t]*:\s*""")
_BARE = re.compile(r"[^,\n\]}]*")
_JUNK = re.compile(r"[^,\n\]{}]*")
_NUMBER = re.compile(r"-?\d{1,18}(\.\d+)?([eE][-+]?\d+)?", re.ASCII)
_CONSTANTS = {"null": None, "None": None, "true": True, "True": True, "false": False, "False": False}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U000[0-9a-fA-F]{5}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\n": "", **{mark: mark for mark in "\"'\\/"}}

# A quote ends a string only where the structure goes on, so that 'Joe's Diner' is one string.
_GOES_ON = r"""(?=[ \t]*(?:[\n\]}]|\Z|//|\#\s|["'][\w ]{1,40}["']:|,\s*(?:["'“\[\]{}#/]|\Z|\.\.\.|\w{1,40}:|\d+\s*[,\]]|null|None)|,[ \t]*\n))"""  # noqa: E501
_LEFT_OPEN = r"""\n(?=[ \t]*(?:[\n\]}]|["'][\w ]{1,40}["']:))"""
_STRING_END = {
    opening: re.compile(rf"\\.|{closing}{_GOES_ON}|{_LEFT_OPEN}", re.DOTALL) for opening, closing in ('""', "''", "“”")
}


class OpenObject(dict[str, Any]):
    """An object that was cut off."""


class OpenList(list[Any]):
    """A list that was cut off."""


class LiteralReader:
    def __init__(self, text: str, position: int) -> None:
        self.text = text
        self.position = position

    def value(self, depth: int = 0) -> Any:
        first = self._next()
        if first in _STRING_END:
            return self._string(first)
        if first in ("[", "{") and depth < MAX_NESTING:
            self.position += 1
            return self._list(depth + 1) if first == "[" else self._object(depth + 1)
        word = self._take(_BARE).strip()
        if number := _NUMBER.fullmatch(word):
            return float(word) if number.lastindex else int(word)
        return _CONSTANTS.get(word, word)

    def _next(self) -> str:
        return self.text[self.position : self.position + 1]

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.position)
        taken = found[0] if found else ""
        self.position += len(taken)
        return taken

    def _string(self, quote: str) -> str:
        start, stop, self.position = self.position + 1, len(self.text), len(self.text)
        for found in _STRING_END[quote].finditer(self.text, start):
            if len(found[0]) == 1:  # not an escape
                stop, self.position = found.span()
                break
        return _unescaped(self.text[start:stop])

    def _list(self, depth: int) -> list[Any]:
        items: list[Any] = []
        while True:
            gap = self._take(_GAP)
            first = self._next()
            if first == "]":
                self.position += 1
                return items
            is_prose = "\n" in gap and first not in ("{", *_STRING_END) and not self._at_constant()
            if first in ("", "}", "`") or is_prose:
                return OpenList(items)
            items.append(self.value(depth))
            if isinstance(items[-1], (OpenObject, OpenList)):
                return OpenList(items)

    def _at_constant(self) -> bool:
        return self.text.startswith(tuple(_CONSTANTS), self.position)

    def _object(self, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        while True:
            gap = self._take(_GAP)
            first = self._next()
            key = _KEY.match(self.text, self.position)
            if first in ("}", "]"):
                self.position += first == "}"
                return members
            if first == "{":
                # Either the closing brace was forgotten, or the text broke off and starts again.
                return members if "," in gap and "\n\n" not in gap else OpenObject(members)
            if first in ("", "`", "[") or ("\n\n" in gap and first not in _STRING_END):
                return OpenObject(members)
            if key is None:
                self._take(_JUNK)
                continue
            self.position = key.end()
            members[key[key.lastindex or 0]] = value = self.value(depth)
            if isinstance(value, (OpenObject, OpenList)):
                return OpenObject(members)


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    text = _ESCAPE.sub(lambda found: _character(found[1]), text)
    # JSON writes a character beyond U+FFFF as two escapes.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _character(escape: str) -> str:
    return chr(int(escape[1:], 16)) if len(escape) > 1 else _ESCAPED.get(escape, "\\" + escape)
