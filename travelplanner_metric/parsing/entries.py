"""Reads the lines of one day as labelled values and sentences."""

import re
from dataclasses import dataclass
from dataclasses import field as attribute

from ..core import Memo
from ..data import PLAN_FIELDS
from .labels import DETAIL, GROUP, LONGEST_LABEL, NAME, label_of
from .markup import is_price
from .names import Names

_TIME = r"\d{1,2}(?::\d\d(?: ?[AaPp]\.?[Mm]\.?)?| ?[AaPp][Mm])"
_BULLET = re.compile(
    rf"""(\s*)((?:[^\w\s"“'(\[$*]+ ?|\* +|\d{{1,2}}[.)] +| ){{0,6}})"""
    rf"(?:\*{{0,2}}{_TIME}(?: ?[-–] ?{_TIME})?[*:]{{0,3}}(?: [-–—|])? )?"
)
_DASH = re.compile(r" [-–—=→] |–|—| (?<=\w\*\* )")
_NEXT_LABEL = re.compile(
    r"(?:[;|,.]|<br>| -) ?"
    r"(?= ?\*{0,2}(?i:current city|transportation|breakfast|lunch|dinner|attractions?|accommodation)\*{0,2}:)"
    r"|(?<!\w) (?=\*\*[A-Z][a-z]{4,13}:)"
    r"|(?<=[a-z\d-]) (?=(?:Transportation|Breakfast|Attractions?|Lunch|Dinner|Accommodation): )"
)
_LABEL_END = re.compile(r":(?:(?<=(?i:ity|ion|ons|ast|nch|ner):)(?<![Dd]uration:)|(?<=\*:))")
_OPEN_ENDED = re.compile(r"[\d(]")  # a time or a bracket may go on past a colon
_PRICE_THEN_NAME = re.compile(r"[$€£][\d.,]{0,10}\d(?: at| [-–—]|:)? (?=[A-Z][a-z])")
_CLOSING = re.compile(
    r"\b(?:total|budget|costs?|expenses|breakdown|summary|notes?|tips|alternatives?|recommendations|verification"
    r"|constraints?|explanation|reasoning|justification|adjust\w*|query)\b",
    re.IGNORECASE,
)
_PRICE_FIRST = re.compile(r"[\s*~≈(]{0,6}(?i:(?:approx\w{0,8}|about|around|total|estimated)[.:]? )?[$€£] ?\d")
_PLAIN_VALUE = re.compile(r" (?:-$|(?!About|Approx|Around|Total|Estimated|USD)[A-Z])")
_USUAL_LABELS = {name.replace("_", " ").title(): name for name in PLAN_FIELDS}
_LONGEST_DAY = 150  # lines. After a model has lost its way, thousands may follow a heading


@dataclass(slots=True)
class Entry:
    """A labelled value, or with no `field` a sentence."""

    field: str | None
    text: str
    details: list[str] = attribute(default_factory=list)


def day_entries(lines: list[str], names: Names) -> list[Entry]:
    return _DayReader(names).read(lines)


class _DayReader:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.entries: list[Entry] = []
        self.parent: Entry | None = None  # the label that the next lines may belong to
        self.depth = 0
        self.item_depth: int | None = None
        self.sum_depth: int | None = None  # of a heading such as "Costs:" in the middle of a day
        self.takes_items = False
        self.is_past_prose = False

    def read(self, lines: list[str]) -> list[Entry]:
        after_gap = False
        for line in lines[:_LONGEST_DAY]:
            head, colon, rest = line.rstrip().partition(":")
            if not colon and not line.strip(" \t-*_=`"):
                after_gap = True
                continue
            has_two_labels = ":" in rest and _LABEL_END.search(rest)
            start = _FIELD_STARTS[head] if colon and not has_two_labels and self.sum_depth is None else None
            if start is None:
                for part in _NEXT_LABEL.split(line) if has_two_labels else (line,):
                    if not self._line(part.rstrip(), after_gap):
                        return self.entries
            elif head in _USUAL_LABELS and _PLAIN_VALUE.match(rest):
                self._field(_USUAL_LABELS[head], head, rest[1:], 0, False)
            else:
                label, words, depth = start
                self._field_unless_price(label, words, _value_after(words, rest), depth)
            after_gap = False
        return self.entries

    def _line(self, line: str, after_gap: bool) -> bool:
        """Reads one line. False means that the day is over, and a budget or the like begins."""
        depth, bullet, body = _split_bullet(line)
        is_bulleted = depth % 2 == 1
        label, words, value = _split_label(body)
        is_below = self.parent is not None and depth > self.depth

        if self.sum_depth is not None:
            if after_gap and label not in PLAN_FIELDS:
                return False
            if label not in PLAN_FIELDS or depth > self.sum_depth or "$" in value:
                return True
            self.sum_depth = None

        if label in PLAN_FIELDS:
            self._field_unless_price(label, words, value, depth)
        elif depth <= 1 and (after_gap or not is_bulleted) and _is_closing(body, words, value):
            if not value or value.endswith(":"):
                self.parent, self.sum_depth = None, depth
                return not (after_gap or bullet.startswith("#"))
            self.parent, self.is_past_prose = None, self.is_past_prose or not is_bulleted
        elif label == GROUP:
            self.parent = None
            inner, words_inside, value_inside = _split_label(value)
            if inner in PLAN_FIELDS:
                self._field(inner, words_inside, value_inside, depth, False)
            elif value:
                self._sentence(f"Dine at {value}" if "dining" in words.lower() else value)
        elif self.parent and (is_below or self._is_next_item(label, depth, after_gap)):
            self._below(self.parent, label, body, value, depth)
        elif label != DETAIL or _is_departure(words):
            self.parent = None
            # A paragraph after a list of labels is a closing remark.
            if after_gap and not depth and sum(entry.field is not None for entry in self.entries[:20]) > 2:
                self.is_past_prose = True
            self._sentence(body)
        return True

    def _is_next_item(self, label: str | None, depth: int, after_gap: bool) -> bool:
        if label == DETAIL:
            return not after_gap
        return self.takes_items and depth == self.depth == 0 and (self.item_depth is None or not after_gap)

    def _sentence(self, text: str) -> None:
        if not self.is_past_prose:
            self.entries.append(Entry(None, text))

    def _field_unless_price(self, name: str, words: str, value: str, depth: int) -> None:
        if (_PRICE_FIRST.match(value) or is_price(value)) and not self.names.at(value, 0):
            if not (price := _PRICE_THEN_NAME.match(value)):
                return
            value = value[price.end() :]
        self._field(name, words, value, depth, self.parent is not None and depth > self.depth)

    def _field(self, name: str, words: str, value: str, depth: int, is_below: bool) -> None:
        if value.startswith(("'", '"')) and not self.names.at(value, 0):
            inside, closed, after = value[1:].partition(value[0])
            value = inside if closed and after in ("", ",") else value
        if name == "transportation" and not words.strip("*_ ").lower().startswith(("transport", "mode", "travel:")):
            value = f"{words}: {value}" if value else words  # the label is the mode, or holds the route
        if is_below and self.parent and self.parent.field == name == "transportation":
            self.parent.details.append(value)
            return
        if is_below and self.parent and name == "current_city":  # the city of the place above
            self.parent.details.append(f"City: {value}")
            return
        self.parent, self.depth, self.item_depth = Entry(name, value), depth, None
        self.takes_items = not value
        self.entries.append(self.parent)

    def _below(self, parent: Entry, label: str | None, body: str, value: str, depth: int) -> None:
        if label == DETAIL and parent.field != "transportation" and self.takes_items and self.names.at(body, 0):
            label = None
        is_item = label == NAME or (label != DETAIL and (self.item_depth is None or depth <= self.item_depth))
        if parent.field == "transportation" or not is_item:
            parent.details.append(body)
            if label is None and parent.field == "transportation" and " at " in body:
                self._sentence(body)
        elif self.takes_items:
            self.item_depth = depth
            self.parent = Entry(parent.field, value if label == NAME else body)
            self.entries.append(self.parent)
        elif parent.field == "attraction" and body[:1].isupper() and not _is_description(body):
            self.entries.append(Entry(parent.field, body))
        elif parent.field == "current_city" or depth == 1:  # a bullet that isn't indented stands on its own
            self._sentence(body)
        else:
            parent.details.append(body)


def _is_departure(words: str) -> bool:
    return words.strip("*_ ").lower() in ("departure", "arrival")


def _is_description(body: str) -> bool:
    words = body.split(None, 4)
    return len(words) < 2 or ":" in body or sum(word[0].islower() for word in words[:4]) > 1


def _is_closing(body: str, words: str, value: str) -> bool:
    is_heading = not value and (len(body) < 50 or body.rstrip("* ").endswith(":"))
    return bool(_CLOSING.search(body if is_heading else words[:30] if value else ""))


def _split_bullet(line: str) -> tuple[int, str, str]:
    """The depth, which is odd for an item of a list, the bullet, and what follows it and any time of day."""
    start = _BULLET.match(line)
    assert start
    indent, bullet = start.groups()
    is_bulleted = bool(bullet.strip()) and bullet[0] != "#"
    return 2 * len(indent.expandtabs(4)) + is_bulleted, bullet, line[start.end() :]


def _field_start(head: str) -> tuple[str, str, int] | None:
    """The field, words and depth of any line that has `head` before its first colon, if the rest can't change them."""
    if len(head) > LONGEST_LABEL or _OPEN_ENDED.search(head):
        return None
    depth, _, words = _split_bullet(head)
    label = label_of(words)
    return (label, words, depth) if label in PLAN_FIELDS and " - " not in words else None


_FIELD_STARTS = Memo(_field_start)  # most lines start in one of a few ways


def _split_label(body: str) -> tuple[str | None, str, str]:
    """The label, its words and the value. A line that is only a label has an empty value."""
    words, colon, value = body.partition(":")
    if "(" in words and words.count("(") > words.count(")"):  # as in "Lunch (12:30): ..."
        end = body.find(":", body.find(")"))
        words, colon, value = (body[:end], ":", body[end + 1 :]) if end > 0 else (body, "", "")
    label = label_of(words)
    dash = _DASH.search(body, 0, LONGEST_LABEL) if label is None or " - " in words else None
    if dash and (before_dash := label_of(body[: dash.start()])) in (*PLAN_FIELDS, GROUP):
        label, words, value = before_dash, body[: dash.start()], body[dash.end() :]
    if not colon and not value and (label == DETAIL or words.lstrip("*").startswith(("Stay in", "Check in"))):
        label = None
    return label, words, _value_after(words, value)


def _value_after(words: str, value: str) -> str:
    if "*" in words or "_" in words:
        for mark in ("**", "__", "*", "_"):
            if mark in words[:6]:
                if words.count(mark) % 2:  # the emphasis closes after the colon, or after the value
                    value = value[len(mark) :] if value.startswith(mark) else value.removesuffix(mark)
                break
    return value.strip()
