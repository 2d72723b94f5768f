"""Splits plain text or Markdown into drafts, and a draft into days."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from dataclasses import field as attribute
from itertools import pairwise

from ..data import PLAN_FIELDS
from .dates import numbered
from .entries import Entry, day_entries
from .labels import DAY_NUMBER, LONGEST_LABEL, day_number, label_of
from .names import Names
from .tables import without_tables

_DAY = re.compile(
    rf"""(?:\W{{0,12}}(?:(?:Action[ ]?\d*:[ ])?Finish\[|(?:travel[ ])?(?:plan|itinerary):))?
    [\W\d_]{{0,16}}?(?:[a-z]{{3,9}}\.?,?[ ](?:[a-z]{{3,9}}[ ])?\d[\w, ]{{0,10}}[ ][-–—(|]\ ?)?
    days?[*: \#_-]{{0,5}}(?:(?<=:[ ])["'])?(?P<first>{DAY_NUMBER})
    (?:(?:[-–]|[ ](?:to|through|and|&)[ ]|[ ][-–][ ](?=day|\d\d?[:*]))(?:day[ ])?(?P<last>\d\d?)(?![\d/-]|:\d))?
    (?!['’]s|,[ ]?\d\d?\b|[ ](?:is|has|we|will|would|should|needs?|includes?)\b)""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_NEXT_DAY = re.compile(r" (?=Day \d\d?:)(?:(?<=[.;] )|(?=Day \d\d?: Current City:))")
_BILL_HEADING = re.compile(
    r"\W*(?:(?:daily|estimated|total|detailed|trip|travel) ){0,2}(?:costs?|budget|expenses?)"
    r"(?: (?:breakdown|summary|calculation|estimates?|check))?(?: (?:by|per|for each) day)?\W*",
    re.IGNORECASE,
)
_DAY_ONE_INSIDE = re.compile(r"[:>\]!.][ *#]{0,5}(?=day (?:1|one)\b)", re.IGNORECASE)
# Tags inside a line, and then those that end one, as do the special tokens that a decoder may leave in.
_TAG = re.compile(
    r"</?(?:b|i|u|em|strong|span|ul|ol)>|(<(?:p|li|div|h\d|/\w{1,20}|[|｜][\w▁]{1,30}[|｜]|eos|pad|end_of_turn)>)"
)
_ENTITY = re.compile(r"&(?:amp|quot|nbsp|#39);")
_STAND_INS = {"\n": "\ue000", "|": "\ue001"}
_HIDE = str.maketrans(_STAND_INS)
_LONGEST_RANGE = 10
_DAYS = 100


@dataclass
class Section:
    number: int
    title: str = ""
    entries: list[Entry] = attribute(default_factory=list)
    opens_a_bill: bool = False  # it comes right under a heading such as "Cost breakdown"


def text_drafts(text: str, names: Names, dates: Sequence[str], fewest_days: int = 0) -> list[list[Section]]:
    """Each run of days, in order. A draft ends where the days' numbers start again.

    Nothing is read if all the headings together name fewer days than `fewest_days`.
    """
    all_lines = _lines(text, names)
    blocks = list(_blocks(all_lines)) or list(_blocks(numbered(all_lines, dates)))
    if fewest_days and sum(max(last - first, 0) + 1 for first, last, *_ in blocks) < fewest_days:
        return []
    drafts: list[list[Section]] = []
    for first, last, title, lines, opens_a_bill in blocks:
        section = Section(first, title, day_entries(lines, names), opens_a_bill)
        if not section.entries and not title:
            continue
        previous = drafts[-1][-1] if drafts else None
        if previous is None or first < previous.number or len(drafts[-1]) > _DAYS or _repeats(previous, section):
            drafts.append([section])
        elif first == previous.number:
            previous.entries += section.entries
        else:
            drafts[-1].append(section)
        if first < last <= first + _LONGEST_RANGE:
            staying = [entry for entry in section.entries if entry.field != "transportation"]
            drafts[-1] += [Section(number, "", list(staying)) for number in range(first + 1, last + 1)]
    return drafts


def _repeats(previous: Section, section: Section) -> bool:
    """Whether a second day 1 starts again, rather than going on with the first."""
    if not section.number == previous.number == 1:
        return False
    fields = {entry.field for entry in previous.entries[:40]} - {None, "attraction"}
    return not fields or any(entry.field in fields for entry in section.entries)


def _blocks(lines: list[str]) -> Iterator[tuple[int, int, str, list[str], bool]]:
    """The first and last number, the title and the lines of each day, and whether it opens a bill."""
    headings = {
        at: found
        for at, line in enumerate(lines)
        if ("ay" in line or "AY" in line) and (found := _DAY.match(line.lstrip()))
    }
    headings |= _first_days_inside_lines(lines, headings)
    for at, end in pairwise([*sorted(headings), len(lines)]):
        found = headings[at]
        first = _number(found)
        title = found.string[found.end() :].lstrip(" \t*_:#.,–—-").rstrip(" \t*_#")
        below = lines[at + 1 : end]
        # A title may hold the whole day.
        below = [title, *below] if _says_more(title) else below
        yield first, int(found["last"] or first), title, below, first == 1 and _is_under_a_bill_heading(lines, at)


def _number(heading: re.Match[str]) -> int:
    return int(heading["first"]) if heading["first"].isdecimal() else day_number(heading["first"]) or 0


def _first_days_inside_lines(lines: list[str], headings: dict[int, re.Match[str]]) -> dict[int, re.Match[str]]:
    """Where day 2 follows no day 1, that may share its line with a lead-in, as in `Answer: Day 1`."""
    found = {}
    previous, start = 0, 0
    for at, heading in headings.items():
        number = _number(heading)
        for above in reversed(range(start, at)) if number == 2 and previous not in (1, 2) else ():
            lead_in = _DAY_ONE_INSIDE.search(lines[above])
            if lead_in and (first := _DAY.match(lines[above], lead_in.end())):
                found[above] = first
                break
        previous, start = number, at + 1
    return found


def _is_under_a_bill_heading(lines: list[str], at: int) -> bool:
    above = next((line for line in reversed(lines[max(at - 4, 0) : at]) if line.strip(" -=")), "")
    return len(above) <= LONGEST_LABEL and bool(_BILL_HEADING.fullmatch(above))


def _says_more(title: str) -> bool:
    words, colon, _ = title.partition(":")
    return bool(colon and label_of(words) in PLAN_FIELDS) or len(title) > 70 or " at " in title or " F" in title


def _lines(text: str, names: Names) -> list[str]:
    if "<" in text:
        text = _TAG.sub(lambda tag: "\n" if tag[1] else "", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if not text.isascii():
        text = text.replace("\u00a0", " ").replace("\u202f", " ").replace("：", ": ")
    for name in names.fragile:
        if "|" in name and "|" not in text:
            continue
        # The reference's tables show a line break as a backslash and an n.
        for spelling in (name, name.replace("\n", "\\n")):
            if spelling in text:
                text = text.replace(spelling, name.translate(_HIDE))
    if ". Day " in text or "; Day " in text or ": Current City:" in text:
        text = _NEXT_DAY.sub("\n", text)
    lines = (text.replace("\\n", "\n") if "\\" in text else text).split("\n")
    if "|" in text:
        lines = list(without_tables(lines))
    if "\ue000" not in text and "\ue001" not in text:
        return lines
    return [line.replace("\ue000", "\n").replace("\ue001", "|") for line in lines]
