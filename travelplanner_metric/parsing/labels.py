"""Reads the words that stand for a day or a field, and splits a line into its label and value."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ..core import Memo
from ..data import FIELDS, PLAN_FIELDS
from .absence import starts_with_price
from .vocabulary import (
    DETAIL_LABEL,
    FIELD_LABELS,
    GROUP_LABEL,
    NAME_LABEL,
    NOT_THE_FIELD_ITSELF,
    NUMBER_WORDS,
    USUAL_LABEL,
    one_of,
)

# Labels that aren't fields. A detail says more about the line above, and a group only gathers other labels.
NAME, DETAIL, GROUP = "name", "detail", "group"
LONGEST_LABEL = 60
_MOST_WORDS_OF_A_DETAIL = 5
_TAB_WIDTH = 4

_SPELLINGS = {**FIELD_LABELS, NAME: NAME_LABEL, GROUP: GROUP_LABEL}
_LABEL = re.compile(
    rf"""(?:(?:suggested|recommended|selected)\ )?
    (?: {"|".join(f"(?P<{label}>{spelling})" for label, spelling in _SPELLINGS.items())} )
    (?:\ options? | \ details | \ suggestions?)?
    (?:\ in\ (?!.*\ at\ ) .+)?      # "lunch in Vexley", but "lunch in Vexley at Café Anchor" is a sentence
    """,
    re.VERBOSE,
)
_DETAIL = re.compile(rf"\b{DETAIL_LABEL}(?:$| (?:for|of|per|in|to|from|number|and|so)\b)")  # average cost for two
_QUALIFIED_FIELD = re.compile(
    rf"""[*_ ]{{0,3}} (?!{NOT_THE_FIELD_ITSELF}\b) \w{{1,12}} (?:-\w{{1,12}})?     # Late-night
    \ (breakfast|lunch|dinner|supper|transport(?:ation)?) [*_ ]{{0,3}}           # dinner
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BRACKETS = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[^\W\d_]+")
_SIGN_OF_A_SENTENCE = re.compile(r" (?:at|to|[-–—]) |[a-z]{4}\. |[,!] ")  # Eat at noon, in good time

DAY_NUMBER = rf"(?:\d{{1,2}}(?!\d)|{one_of(*NUMBER_WORDS)}\b)"
_DAY_NAME = re.compile(rf"\W*(?:day[ _-]?)?({DAY_NUMBER})(?![-/]\d)", re.IGNORECASE | re.ASCII)  # Day 2, but not 2/5

_TIME = r"\d{1,2} (?: :\d\d (?:\ ?[AaPp]\.?[Mm]\.?)? | \ ?[AaPp][Mm] )"
_LINE_START = re.compile(
    rf"""(?P<indent>\s*)
    (?P<bullet> (?: [^\w\s"“'(\[$*]+\ ? | \*\ + | \d{{1,2}}[.)]\ + | \  ){{0,6}} )      # "- ", "* ", "3. " or "## "
    (?: \*{{0,2}} {_TIME} (?:\ ?[-–]\ ?{_TIME})? [*:]{{0,3}} (?:\ [-–—|])? \  )?        # "**9:00-10 AM** - "
    """,
    re.VERBOSE,
)
_NEXT_LABEL = re.compile(
    rf"""(?: [;|,.] | <br> | \ - ) \ ? (?= \ ?\*{{0,2}} (?i:{USUAL_LABEL}) \*{{0,2}}: )   # Café Anchor; Dinner:
    | (?<!\w) \  (?= \*\*[A-Z][a-z]{{4,13}}: )                                            # ($23) **Dinner:
    | (?<=[a-z\d-]) \  (?= (?:Transportation|Breakfast|Attractions?|Lunch|Dinner|Accommodation):\  )  # Anchor Dinner:
    """,
    re.VERBOSE,
)
# The colon of a label in bold or of a usual one. It is far quicker to look for than `_NEXT_LABEL`.
_LATER_LABEL = re.compile(
    ":" + one_of(*(f"(?<={re.escape(label)}:)" for label in ("*", "city", *FIELDS, "attractions"))), re.IGNORECASE
)
_DASH = re.compile(r" [-–—=→] |–|—| (?<=\w\*\* )")  # in place of a colon: "Lunch - Café", "**Lunch** Café"


@dataclass(slots=True)
class Line:
    """`  - **Lunch:** Café Anchor` has the label "lunch", the words `**Lunch` and the value `Café Anchor`."""

    depth: int  # twice the indent, and one more for an item of a list
    is_heading: bool
    body: str  # all that follows the bullet and any time of day
    label: str | None
    words: str
    value: str  # empty if the line is only a label
    starts_with_price: bool

    @property
    def is_bulleted(self) -> bool:
        return self.depth % 2 == 1


def label_of(words: str) -> str | None:
    """The field that `words` stand for, in any case and markup, or NAME, DETAIL or GROUP."""
    return _label_of(words) if len(words) <= LONGEST_LABEL else None


@lru_cache(maxsize=4096)
def _label_of(words: str) -> str | None:
    bare = " ".join(_WORD.findall(_BRACKETS.sub(" ", words))).lower()
    if found := _LABEL.fullmatch(bare):
        return found.lastgroup
    is_short = bare.count(" ") < _MOST_WORDS_OF_A_DETAIL
    return DETAIL if is_short and _DETAIL.search(bare) and not _SIGN_OF_A_SENTENCE.search(words) else None


def day_number(value: object) -> int | None:
    """2, "2", "two" and "Day 2: Friday" are all 2."""
    if isinstance(value, int):
        return value
    if not isinstance(value, str) or not (found := _DAY_NAME.match(value[:LONGEST_LABEL])):
        return None
    word = found[1].lower()
    return int(word) if word.isdecimal() else NUMBER_WORDS.index(word) + 1


def has_later_label(text: str) -> bool:
    """Whether a label may follow the line's first one."""
    return text.count(":") > 1 and bool(_LATER_LABEL.search(text, text.index(":") + 1))


def _split_lines(text: str) -> tuple[Line, ...]:
    """One for each label that shares the line, and none for a blank line or a rule."""
    if not text.strip(" \t-*_=`"):
        return ()
    if has_later_label(text):
        return tuple(_split_line(part.rstrip()) for part in _NEXT_LABEL.split(text))
    return (_split_line(text.rstrip()),)


def _split_line(text: str) -> Line:
    start = _LINE_START.match(text)
    assert start  # every part of the pattern is optional
    indent, bullet = start.groups()
    is_heading = bullet.startswith("#")
    is_bulleted = bool(bullet.strip()) and not is_heading
    body = text[start.end() :]
    label, words, value = split_label(body)
    depth = 2 * len(indent.expandtabs(_TAB_WIDTH)) + is_bulleted
    return Line(depth, is_heading, body, label, words, value, label in PLAN_FIELDS and starts_with_price(value))


LINES = Memo(_split_lines)  # answers to one query repeat most of their lines


def split_label(body: str) -> tuple[str | None, str, str]:
    """The label, its words and the value."""
    words, colon, value = _split_at_colon(body)
    label = label_of(words) or (_qualified_field(words) if colon else None)
    dash = _DASH.search(body, 0, LONGEST_LABEL) if label is None or " - " in words else None
    if dash and (before_dash := label_of(body[: dash.start()])) in (*PLAN_FIELDS, GROUP):
        label, words, value = before_dash, body[: dash.start()], body[dash.end() :]
    if not colon and not value and (label == DETAIL or words.lstrip("*").startswith(("Stay in", "Check in"))):
        label = None  # a short sentence
    return label, words, _without_emphasis_of_label(words, value).strip()


def _qualified_field(words: str) -> str | None:
    found = _QUALIFIED_FIELD.fullmatch(words)
    return label_of(found[1]) if found else None


def _split_at_colon(body: str) -> tuple[str, str, str]:
    """At the first colon outside brackets, as in `Lunch (12:30): Café Anchor`."""
    words, colon, value = body.partition(":")
    if "(" not in words or words.count("(") <= words.count(")"):
        return words, colon, value
    end = body.find(":", body.find(")"))
    return (body[:end], ":", body[end + 1 :]) if end > 0 else (body, "", "")


def _without_emphasis_of_label(words: str, value: str) -> str:
    """Emphasis that opens before a label may close after the colon, or after the value."""
    if value.startswith(("*", "_")) and value.lstrip("*_")[:1] in ("", " "):
        return value.lstrip("*_")  # whether or not it matches what was opened
    for mark in ("**", "__", "*", "_") if "*" in words or "_" in words else ():
        if mark in words[:6]:
            if words.count(mark) % 2 == 0:
                return value
            return value.removeprefix(mark) if value.startswith(mark) else value.removesuffix(mark)
    return value
