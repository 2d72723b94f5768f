"""The words that answers use for a plan's days and fields."""

import re
from functools import lru_cache

# Labels that aren't fields. A detail says more about the line above, and a group only gathers other labels.
NAME, DETAIL, GROUP = "name", "detail", "group"
LONGEST_LABEL = 60

_SPELLINGS = {
    "current_city": r"(?:current ?)?(?:city|cities)|current location|route",
    "transportation": (
        r"(?:(?:mode of |intercity |return )?transport(?:ation)?(?: mode)?|travel|transit|getting there"
        r"|(?:(?:return|outbound|inbound|departure|departing) )?flight(?: number| no)?|self driv(?:ing|e)|taxi|drive)"
        r"(?: (?:from|to) .+)?"
    ),
    "breakfast": r"breakfast|brunch",
    "lunch": r"lunch",
    "dinner": r"dinner|supper",
    "attraction": (
        r"(?:(?:morning|afternoon|evening|tourist|main) )?(?:attractions?|activity|activities|sightseeing|visit)"
        r"|sights|things to do|places to visit"
    ),
    "accommodation": r"accomm?odations?|lodging|hotel|(?:overnight )?stay|overnight|check in|where to stay",
    NAME: r"name|(?:restaurant|hotel|property) name|restaurant|place|venue|option",
    GROUP: r"meals?|dining|food|restaurants|(?:early |late )?(?:morning|afternoon|evening)|night|midday|noon",
}
_LABEL = re.compile(
    "(?:(?:suggested|recommended|selected) )?(?:{})(?: options?| details| suggestions?)?(?: in (?!.* at ).+)?".format(
        "|".join(f"(?P<{label}>{spelling})" for label, spelling in _SPELLINGS.items())
    )
)
_DETAIL = re.compile(
    r"\b(?:costs?|prices?|fees?|total|subtotal|budget|rating|rate|reviews?|cuisines?|address|phone|website|location"
    r"|type|rules?|nights|occupancy|amenities|duration|distance|time|deptime|arrtime|date|notes?|tips?|description"
    r"|mode|admission|latitude|longitude|reason|why|alternatives?|alternatively|check out|departure|arrival)"
    r"(?:$| (?:for|of|per|in|to|from|number|and|so)\b)"
)
_REMARK = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE = re.compile(r" (?:at|to|[-–—]) |[a-z]{4}\. |[,!] ")

_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
DAY_NUMBER = rf"(?:\d{{1,2}}(?!\d)|(?:{'|'.join(_NUMBER_WORDS)})\b)"
_DAY_NAME = re.compile(rf"\W*(?:day[ _-]?)?({DAY_NUMBER})(?![-/]\d)", re.IGNORECASE | re.ASCII)


def label_of(words: str) -> str | None:
    """The field that `words` stand for, in any case and markup, or NAME, DETAIL or GROUP."""
    return _label_of(words) if len(words) <= LONGEST_LABEL else None


@lru_cache(maxsize=4096)
def _label_of(words: str) -> str | None:
    bare = " ".join(_WORD.findall(_REMARK.sub(" ", words))).lower()
    if found := _LABEL.fullmatch(bare):
        return found.lastgroup
    return DETAIL if bare.count(" ") < 5 and _DETAIL.search(bare) and not _SENTENCE.search(words) else None


def day_number(value: object) -> int | None:
    """2, "2", "two" and "Day 2: Friday" are all 2."""
    if isinstance(value, int):
        return value
    if not isinstance(value, str) or not (found := _DAY_NAME.match(value[:LONGEST_LABEL])):
        return None
    word = found[1].lower()
    return int(word) if word.isdecimal() else _NUMBER_WORDS.index(word) + 1
