"""Writes a meal, an attraction or an accommodation as `Name, City`.

A name is always a piece of the text. Listed names only keep their own commas, brackets and full stops from being
taken for the start of a remark.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..data import ACCOMMODATIONS, ATTRACTIONS
from .absence import LEADING_PRICE, opens_with_no_place, opens_with_none, says_none_was_found
from .markup import BRACKETS, unmarked, without_brackets
from .names import Names
from .remarks import (
    ADDRESS,
    FIGURE,
    LEAD_IN,
    OPENING_PHRASE,
    TRAILING_REMARK,
    ZIP_CODE,
    split_city,
    without_bracketed_remarks,
    without_food_remarks,
)
from .vocabulary import AFTERWARDS, CUISINE, DATE, FOUND, MEAL_WORD, STATE, STREET_IN_SHORT, TRIP_WORD, VENUE_NOUN

OPENING_MARKS = "*_`\"'“‘ "
MOST_OPENING_MARKS = 4
_CLOSING_MARKS = "*_`\"'”’"
_OPENING_QUOTES = '"“'
_QUOTES = {'"': '"', "“": "”", "'": "'", "‘": "’"}

_PROPER_NAME = re.compile(r"[A-Z][\w'’]*(?: (?:(?:of|the|and|&) ){0,2}[A-Z][\w'’]*){1,8}")  # Inn of the Anchor
_CAPITALS = re.compile(r"[A-Z][\w'’]*(?: [A-Z][\w'’]*){0,8}")
_ANOTHER_NAME = re.compile(
    rf"""(?: (?P<afterwards> \b(?i:{AFTERWARDS}) \  | \b(?= (?:second|another)\ {MEAL_WORD} ) )
           (?: (?:[a-z]{{1,10}}\ ){{0,3}} {MEAL_WORD}\ at\  | at\  )?         # then a late dinner at
         | (?: ; | \ or | \ and | \ [&+/] | (?P<pause>[,.]|\ [-–—|]) ) \ (?:at\ )?    # or at
    ) (?!{CUISINE}) (?P<name>{_PROPER_NAME.pattern.replace(" ", "[ ]")})      # Anchor Grill
    """,
    re.VERBOSE,
)
_NO_NAME = re.compile(rf"^(?:{CUISINE}|{STATE}|{DATE}|I|F\d+)$|\b{TRIP_WORD}\b")  # Ohio, or Return Flight
_ONLY_NOT_FOUND = re.compile(rf"(?:No|Not|None)(?: \w+){{0,4}} {FOUND}\.?", re.IGNORECASE)  # No Suitable Hotel Found
_AFTER_A_PRICE = re.compile(r"^[ ,:;–—-]*(?:(?:[a-z]+ ){0,3}?(?:at|from|in) (?:the )?)?")  # $20| set menu at the
_WORD_START = re.compile(r"(?<![\w'’])\w")
_CAPITAL_BEFORE = re.compile(r"(?<= )[A-Z][\w'’]* $")
_AT_A_NAME = re.compile(r"\b(?:at|into) (?:the )?[A-Z\"“*]")  # at the Anchor
_PLACE_LEFT = re.compile(r"\b(?:out (?:of|from)|than at|instead of) [^,;.]*")  # check out of Anchor Hostel
_SIGN_OF_AN_ADDRESS = re.compile(
    rf" (?:\d\w* [A-Z\d]|\d{{5}}|{STREET_IN_SHORT}\b)"
)  # far quicker to find than `ADDRESS`
_LONGEST_WORD = 20
_VENUE = re.compile(rf"\b{VENUE_NOUN}$")
_DESCRIPTION_AFTER_MARKS = re.compile(r"""[*"”]{1,3}(?::| [-–—]) [^,]*$""")  # **: Fresh Bread Daily


@dataclass(slots=True)
class Place:
    name: str
    city: str | None = None


def joined_places(field: str, places: list[str]) -> str:
    if not places:
        return "-"
    if field == "attraction":
        return ";".join(places) + ";"
    # Two places for one meal or night both stay, and fail: choosing one would improve the plan.
    return places[0] if len(places) == 1 else "; ".join(dict.fromkeys(places))


class PlaceReader:
    """In its methods, `listed` is the listed name that a value starts with, or empty, and `rest` is what follows."""

    def __init__(self, names: Names, cities: Sequence[str]) -> None:
        self.names = names
        self.cities = cities

    def written(self, place: Place, kind: str, today: Sequence[str]) -> str:
        """`Name, City`. A city that the text leaves out is one of that day's."""
        city = place.city or self._likely_city(place.name, kind, today)
        return f"{place.name}, {city}" if city else place.name

    def _likely_city(self, name: str, kind: str, today: Sequence[str]) -> str | None:
        if len(today) < 2:
            return today[0] if today else None
        start, end = today
        for city in (end, start):
            if self.names.has(kind, city, name):
                return city
        if kind == ACCOMMODATIONS or self.names.has_part(kind, end, name):
            return end
        is_way_home = self.names.lists_city(start) and not self.names.lists_city(end)
        return start if is_way_home or self.names.has_part(kind, start, name) else end

    def place(self, value: str, kind: str) -> Place | None:
        """The one place that a value names, or None if it says that there is none."""
        name, _, city = value.rpartition(", ")
        if self.names.has(kind, city, name) or ("*" in name[1:-1] and self.names.has_part(kind, city, name)):
            return Place(name, city)
        listed, rest = self._split_listed(value, kind)
        if not listed:
            named = rest if self.is_name_and_city(rest) else self._from_its_name(rest, kind)
            if named is None:
                return None
            if named != rest:
                listed, rest = self._split_listed(named, kind)
        if not listed:
            listed, rest = self._after_lead_in(rest, kind)
        if rest:
            rest = without_food_remarks(self.without_addresses(without_bracketed_remarks(rest), kind, listed))
        return self._place(listed, rest, kind)

    def _from_its_name(self, text: str, kind: str) -> str | None:
        """The text without a price or a phrase before the name. None if it plainly says that there is no place."""
        if price := LEADING_PRICE.match(text):
            rest = _AFTER_A_PRICE.sub("", text[price.end() :], count=1)
            return rest if rest[:1].isupper() or self.names.at(rest, 0, kind) or LEAD_IN.match(rest) else text
        if opens_with_no_place(text):
            return self._name_after_none(text, kind)
        if says_none_was_found(text) and not self._may_name_a_place(text, kind):
            return None
        return self._after_opening_phrase(text, kind)

    def _may_name_a_place(self, text: str, kind: str) -> bool:
        """A stay's name can be any sentence, so a city at the end counts."""
        if _ONLY_NOT_FOUND.fullmatch(text):
            return False
        has_city = self._is_city(text.rpartition(", ")[2])
        return has_city or bool(_PROPER_NAME.match(text)) or self._name_after_none(text, kind) is not None

    def _after_opening_phrase(self, text: str, kind: str) -> str:
        phrase = OPENING_PHRASE.match(text)
        if not phrase or self._is_city(rest := text[phrase.end() :]):
            return text
        # "In the old town, Bright Loft" may be a stay's name, and "Bright Loft" alone may match a real one.
        may_be_in_name = (
            phrase["of_space"]
            and " way" not in phrase[0]
            and kind == ACCOMMODATIONS
            and not self.names.at(rest, 0, kind)
        )
        return text if may_be_in_name else rest

    def _name_after_none(self, text: str, kind: str) -> str | None:
        """As in `None nearby, so Café Anchor`. A place in brackets or one that is being left doesn't count."""
        bare = without_brackets(text)
        if kind == ACCOMMODATIONS and bare.lower().startswith("check") and not _AT_A_NAME.search(bare):
            return None
        for word in _WORD_START.finditer(bare := _PLACE_LEFT.sub("", bare), 1):
            if self._is_name_at(bare, word.start(), kind):
                return bare[len(bare[: word.start()].rstrip(_OPENING_QUOTES)) :]
        phrase, _, city = bare.rstrip(";.").rpartition(", ")
        return text if city in self.cities and ", " in phrase else None  # a name in small letters

    def _is_name_at(self, text: str, start: int, kind: str) -> bool:
        listed = self.names.at(text, start, kind)
        if listed and " " in listed[1]:
            return True
        run = _CAPITALS.match(text, start)
        if not run or self._is_city(run[0]) or _NO_NAME.search(run[0]) or text[start - 1] not in f" {_OPENING_QUOTES}":
            return False
        is_in_a_run = _CAPITAL_BEFORE.search(text, max(start - _LONGEST_WORD, 0), start)
        has_city = self._has_city_at(text, run.end())
        return not is_in_a_run and (" " in run[0] or has_city or text.endswith(" at ", 0, start))

    def _is_city(self, words: str) -> bool:
        words = without_brackets(words).rstrip(".;").removesuffix("'s").removesuffix(" City")
        return any(words in (city, city.removesuffix(" City"), city.rpartition(". ")[2]) for city in self.cities)

    def without_addresses(self, text: str, kind: str, listed: str = "") -> str:
        """Without the streets and ZIP codes after names. The cities stay."""
        if not _SIGN_OF_AN_ADDRESS.search(text):
            return text
        # The first words of an invented stay would match any real name that has them.
        first = ADDRESS.search(text) if kind == ACCOMMODATIONS and not listed else None
        if first and self._is_part_of_a_name(text[: first.start()], kind):
            return text
        text = ADDRESS.sub(lambda found: found[0] if self.names.at(text, found.start("street"), kind) else "", text)
        return ZIP_CODE.sub("", text)

    def is_name_and_city(self, value: str) -> bool:
        """`Checkout Diner, Vexley` is a place, whatever its first words would mean in a sentence."""
        name = _PROPER_NAME.match(value)
        return bool(name and self._has_city_at(value, name.end()))

    def _place(self, listed: str, rest: str, kind: str) -> Place | None:
        if not rest:
            return Place(listed) if listed else None
        words, city = split_city(rest, self.cities, follows_listed_name=bool(listed))
        if kind != ATTRACTIONS and (second := self._second_place(rest, len(words), kind)):
            return Place(f"{listed}{words}; {second}", city)  # choosing one would improve the plan
        if city is None:
            words = self._without_remarks(listed, words, kind)
        name = (listed + words).strip()
        return Place(name, city) if name else None

    def _after_lead_in(self, text: str, kind: str) -> tuple[str, str]:
        if lead_in := LEAD_IN.match(text):
            listed, rest = self._split_listed(text[lead_in.end() :], kind)
            # "Stay close to Harbour" may be a name, and "Harbour" alone would match a real one.
            may_be_in_name = lead_in["weak"] or (lead_in["verb"] and kind == ACCOMMODATIONS)
            if listed or not may_be_in_name:
                return listed, rest
        return "", text

    def _second_place(self, text: str, start: int, kind: str) -> str | None:
        """Remarks have capitals too, so it takes more than those to make a second name."""
        for found in _ANOTHER_NAME.finditer(text, start):
            name = found["name"]
            if _NO_NAME.search(name) or self._is_city(name):
                continue
            has_own_city = self._has_city_at(text, start) and self._has_city_at(text, found.end())
            is_venue = _VENUE.search(name) or self.names.at(text, found.start("name"), kind)
            if has_own_city or found["afterwards"] or (is_venue and not found["pause"]):
                return name
        return None

    def _has_city_at(self, text: str, position: int) -> bool:
        return any(text.startswith(f", {city}", position) for city in self.cities)

    def _split_listed(self, value: str, kind: str) -> tuple[str, str]:
        """The listed name that the value starts with, if any, and the rest without markup."""
        if found := self.names.at(value, 0, kind):
            return found[1], _unmarked_rest(value[len(found[1]) :])
        if value[:1] in OPENING_MARKS and (split := self._split_listed_in_marks(value, kind)):
            return split
        plain = _without_marks(value)
        found = self.names.at(plain, 0, kind) if plain != value else None
        return (found[1], plain[len(found[1]) :]) if found else ("", plain)

    def _split_listed_in_marks(self, value: str, kind: str) -> tuple[str, str] | None:
        """For a name in bold or in quotes. It may have such marks of its own, so they can't be taken out first."""
        marks = min(len(value) - len(value.lstrip(OPENING_MARKS)), MOST_OPENING_MARKS)
        for start in range(1, marks + 1):
            if found := self.names.at(value, start, kind):
                rest = value[start + len(found[1]) :]
                if not rest.startswith(tuple(_CLOSING_MARKS)):
                    return None
                is_described = _DESCRIPTION_AFTER_MARKS.match(rest)
                return found[1], "" if is_described else _unmarked_rest(rest.lstrip(_CLOSING_MARKS))
        return None

    def _without_remarks(self, listed: str, words: str, kind: str) -> str:
        """For a value with no city to show where the name ends."""
        if not words or (listed and (words.startswith(". ") or FIGURE.match(f"{words[1:]}:"))):
            return ""
        words = self._without_brackets(listed, words, kind)
        if remark := TRAILING_REMARK.search(words):
            # The first words of an invented name would match any real name that has them.
            stem = words[: remark.start()]
            if listed or (kind != ACCOMMODATIONS and " " in stem) or not self._is_part_of_a_name(stem, kind):
                words = stem
        return words.rstrip(" ,;:." if "[" in words else " ,;:.]")

    def _without_brackets(self, listed: str, words: str, kind: str) -> str:
        if not (found := BRACKETS.search(words)):
            return words
        # Without its brackets, an invented "Falls (Upper)" would match a listed "Falls (Lower)".
        is_unlisted = found.start() or not listed
        is_variant = is_unlisted and self._is_part_of_a_name(f"{listed}{words[: found.start()]} (", kind)
        return words if is_variant else BRACKETS.sub("", words)

    def _is_part_of_a_name(self, words: str, kind: str) -> bool:
        return any(self.names.has_part(kind, city, words) for city in self.cities)


def _unmarked_rest(rest: str) -> str:
    """The full stop stands in for the name, so that a space after it stays."""
    return rest and unmarked(f".{rest}")[1:]


def _without_marks(value: str) -> str:
    """Without markup, a bullet, and quotes around the name."""
    plain = unmarked(value)
    if plain.startswith(("- ", "– ")) and not opens_with_none(plain):
        plain = plain[2:]
    end = plain.rfind(_QUOTES[plain[0]]) if plain[:1] in _QUOTES else 0
    if end <= 0 or plain[end + 1 : end + 3].strip().isupper():  # then the quotes are part of a longer name
        return plain
    return plain[1:end] + plain[end + 1 :]
