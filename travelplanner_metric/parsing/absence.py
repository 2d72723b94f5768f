"""Tells whether a value names nothing: it says that there is none, or is only a price."""

import re

from .markup import BRACKETS
from .vocabulary import ELSEWHERE, LACKING_THING, NEEDED, NONE, PRICE_WORD

_NOTHING = re.compile(
    rf"""[\s"'(\[*_]{{0,6}}
    (?: [-–—−/.]{{0,3}} [\s"'*_]{{0,4}} (?: $ | [(\[\]),;] | \.$ )                 # - (at home)
      | (?i:{NONE}) (?: \s? (?: $ | [-–—(\[\]),;:.*_"] | '(?!s) ) | \ [a-z] )      # N/A, but not Skip's Place
      | (?i: not\ {NEEDED} )\b                                                     # Not needed
      | (?i: no\ (?:(?:specific|more|further|additional)\ )? {LACKING_THING} )     # No more meals
    )""",
    re.VERBOSE,
)
_ELSEWHERE = re.compile(
    rf"""(?i: (?:(?:quick|breakfast|lunch|dinner|meals?|snacks?)\ ){{0,2}} {ELSEWHERE} )
      (?: $ | [,.]?\ [a-z(] | \.$ )       # Quick lunch on the road
    | (?i: check(?:ed|ing)?[ -]?out\b )   # Check out by noon
    """,
    re.VERBOSE,
)
_AT_A_NAME = re.compile(r"\b(?:at|into) (?:the )?[A-Z\"“*]")  # at the Anchor
_DIGIT = re.compile(r"\d")
_AROUND_AN_AMOUNT = rf"[\s*~≈()$€£x×=+/@.,:-]|{PRICE_WORD}"
_PRICE = re.compile(rf"(?:{_AROUND_AN_AMOUNT}){{0,12}}\d(?:\d|{_AROUND_AN_AMOUNT}){{0,80}}", re.IGNORECASE)


def is_price(text: str) -> bool:
    """`12`, `about $12`, `2 nights x 40 USD` and the like, with no name."""
    return bool(_DIGIT.search(text) and _PRICE.fullmatch(text))


def says_nothing(text: str) -> bool:
    """`-`, `N/A`, `None (flying home)` and the like."""
    if text == "-":
        return True
    if text.startswith(("(", "[")) and BRACKETS.sub("", text).strip(" .") and not _NOTHING.match(text[1:]):
        return False  # a remark, and then a name
    return bool(_NOTHING.match(text))


def says_no_place(text: str) -> bool:
    """As `says_nothing`, and also `On the road` and the like."""
    return says_nothing(text) or bool(_ELSEWHERE.match(text) and not _AT_A_NAME.search(text))
