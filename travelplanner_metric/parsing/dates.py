"""Numbers the days of an itinerary whose headings are dates, ordinals or "On day 2"."""

import re
from collections.abc import Sequence

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_HEADING = re.compile(
    r"\W{0,8}(?:\d\d?\. \W{0,4})?(?:date:\W{0,4}|on (?:the )?)?(?:[a-z]{3,6}day,? )?"
    rf"(?:(?P<month>{_MONTH}) (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? \d{{4}})?|\d{{4}}-(?P<iso>\d\d-\d\d)"
    rf"|(?P<ordinal>{'|'.join(_ORDINALS)}) day\b|day (?P<number>\d\d?)\b)",
    re.IGNORECASE | re.ASCII,
)


def numbered(lines: list[str], dates: Sequence[str]) -> list[str]:
    """The lines, with `Day 2` in place of the trip's second date. With no dates given, the text's own count."""
    numbers = {date[5:]: number for number, date in enumerate(dates, 1)}
    result = []
    for line in lines:
        if line and (found := _HEADING.match(line)):
            if found["number"]:
                number = int(found["number"])
            elif found["ordinal"]:
                number = _ORDINALS.index(found["ordinal"].lower()) + 1
            else:
                date = found["iso"] or f"{_MONTHS.index(found['month'][:3].lower()) + 1:02}-{int(found['day']):02}"
                number = numbers.setdefault(date, len(numbers) + 1)
            line = f"Day {number}: {line[found.end() :]}"
        result.append(line)
    return result
