"""Writes a meal, an attraction or an accommodation as `Name, City`.

A name is always a piece of the text. Listed names only keep their own commas, brackets and full stops from being
taken for the start of a remark.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .parse_markup import BRACKETS, EMOJI, says_nothing, unmarked
from .parse_names import Names
from .parse_travel import CITY, STATE
from .records import ACCOMMODATIONS, ATTRACTIONS

CUISINES = (
    "American|Chinese|French|Indian|Italian|Mediterranean|Mexican|Japanese|Thai|Asian|Southern|BBQ|Seafood|Fast Food"
    "|Desserts|Bakery|Cafe|Pizza|Tea"
)
_FACTS = (
    r"(?:(?:average|avg\.?|estimated|est\.|approx\.?|total|aggregate|entry) )?"
    r"(?:cost|price|rating|rated|cuisines?|fee|address|room type|house rules|min(?:imum|\.)? nights?|free)\b"
)
_PRICE = rf"[~≈]?\s?[$€£]\s?\d|\d[\d.,]{{0,9}} ?(?:USD|dollars|nights?\b|stars?\b)|(?i:{_FACTS})"
_ROOMS = r"(?:Entire (?:home|room|apt)|Private [Rr]oom|Shared [Rr]oom)"
_IS_REMARK = re.compile(rf"^\W*(?:[a-z]|(?:{CUISINES})\s?[,/&)\]]|{_ROOMS}|No |Day \d)|[$€£:]|{_PRICE}|\d\.\d|cuisine")
_PRICE_TAIL = re.compile(rf"(?:[,;.:]| [-–—|@]| for| at| ?[–—])? (?:{_PRICE})(?<![a-z])|[,;.] (?:{_PRICE})")
_REMARK_TAIL = re.compile(
    rf"""(?:[,;.:]|\ [-–—|@]|\ for|\ at|[–—])\ ?(?:{_PRICE.replace(" ", "[ ]")}) | \ [$€£]\d
    | (?:\ [-–|]\ |\ ?—\ ?|:\ )
        (?:[a-z]|(?:An?|Enjoy|Explore|Visit|Try|Known|Offers|Serves|Located|This|No)\ [a-z]|{_ROOMS.replace(" ", "[ ]")}
        |(?:{CUISINES.replace(" ", "[ ]")})(?:,|\ cuisine|\ \(|\.?$))
    | ,\ (?:which|where|known|offering|serving|located|featuring|with|an?|\d{{1,5}}\ [A-Z]\w*\ [A-Z]\w*,)\ [a-zA-Z]
    | \ (?:for|to)\ (?:an?|the|some|your|breakfast|lunch|dinner|enjoy|see|learn|explore)(?:\ [a-z]|\.?$)
    | (?<=[a-z]{{3}})\.\ [A-Z]\w*\ [a-z] | \ [{EMOJI}]""",
    re.VERBOSE,
)
_AFTER_CITY = rf"(?:, ?(?:{STATE})\b)?(?= ?(?:$|[(\[\],;.:!|–—$\"'{EMOJI}]|- )| (?:for|at|to|with|before|after) )"
_CITY_TAIL = re.compile(rf"(, ?| in | [-–—] | ?\()({CITY})\)?{_AFTER_CITY}")
_LEAD_IN = re.compile(
    r"(?:(?:Enjoy|Have|Grab|Eat|Dine|Try|Start|Stop|Head|Go|Stay|Check|Return|Continue|Spend|Overnight|Book|Breakfast"
    r"|Lunch|Dinner|[a-z]+)(?:[ -][a-z]+){0,6}? (?:at|into|to|in(?! (?:at|to)))|[Aa]t|Try|Visit):? (?:the )?(?=[^a-z])"
)
_ON_THE_WAY = re.compile(
    r"(?i:(?:(?:packed|quick|breakfast|lunch|dinner|meals?|snacks?) ){0,2}"
    r"(?:on the (?:road|way|go|flight|plane)|en[ -]route|in[ -](?:flight|transit)|on ?board|(?:at )?home"
    r"|(?:return(?:ing)?|back|heading) home|end of (?:the )?trip))(?:$|[,.]| \(| (?:to|from|before|in) )"
)
_CHECK_OUT = re.compile(r"check(?:ed|ing)?[ -]?out\b(?!.*check[ -]?in)", re.IGNORECASE)
_SEPARATOR = re.compile(r"\([^()]*\)|;|,(?: and| then)? (?:the )?| (?:and|&|\+|then|→) (?:the )?")
_QUOTES = {'"': '"', "“": "”", "'": "'", "‘": "’"}
_OPENING = "*_`\"'“‘[ "


class Place(NamedTuple):
    name: str
    city: str | None = None


class PlaceReader:
    def __init__(self, names: Names, cities: Sequence[str]) -> None:
        self.names = names
        self.cities = cities

    def written(self, place: Place, kind: str, today: Sequence[str]) -> str:
        """`Name, City`. A city that the text leaves out is one of that day's."""
        city = place.city or self._likely_city(place.name, kind, today)
        return f"{place.name}, {city}" if city else place.name

    def _likely_city(self, name: str, kind: str, today: Sequence[str]) -> str | None:
        if len(today) == 2:
            listed = self.names.cities_of(kind, name)
            for city in reversed(today):
                if city in listed:
                    return city
            if kind != ACCOMMODATIONS and not self.names.has_part(kind, today[1], name):
                is_way_home = not self.names.has_part(kind, today[1], "\n")
                if self.names.has_part(kind, today[0], "\n" if is_way_home else name):
                    return today[0]
        return today[-1] if today else None

    def place(self, value: str, kind: str) -> Place | None:
        """The one place that a value names, or None if it says that there is none."""
        name, _, city = value.rpartition(", ")
        if city in self.names.cities_of(kind, name):
            return Place(name, city)
        value, safe = self._from_the_name(value, kind)
        if not safe:
            if says_nothing(value) or _ON_THE_WAY.match(value) or _CHECK_OUT.match(value):
                return None
            if lead_in := _LEAD_IN.match(value):
                value, safe = self._from_the_name(value[lead_in.end() :], kind)
        head, rest = value[:safe], value[safe:]
        rest = BRACKETS.sub(lambda found: "" if _IS_REMARK.search(found[0]) else found[0], rest)
        words, stated = self._split_city(rest, head)
        if stated:
            tail = _PRICE_TAIL.search(words)
        else:
            words = self._without_brackets(head, words, kind)
            tail = _REMARK_TAIL.search(words)
        name = (head + (words[: tail.start()] if tail else words).rstrip(" ,;:." if not stated else " ,")).strip()
        return Place(name, stated) if name else None

    def _from_the_name(self, value: str, kind: str) -> tuple[str, int]:
        """The value without markup, and the length of the listed or quoted name that it starts with."""
        for start in range(min(len(value) - len(value.lstrip(_OPENING)), 4) + 1):
            end = self.names.end_at(value, start, kind)
            if end > start:
                rest = value[end:].lstrip("*_`\"'”’") if start else value[end:]
                if start and value[0] == "[":
                    break
                return value[start:end] + unmarked("." + rest)[1:], end - start
        value = unmarked(value)
        if value.startswith(("- ", "– ")) and not says_nothing(value):
            value = value[2:]
        if value[:1] in _QUOTES and (end := value.rfind(_QUOTES[value[0]])) > 0:
            value = value[1:end] + value[end + 1 :]
        return value, self.names.end_at(value, 0, kind)

    def _split_city(self, text: str, head: str) -> tuple[str, str | None]:
        """The text before its last city, and that city."""
        split: tuple[str, str | None] = text, None
        for found in _CITY_TAIL.finditer(text):
            joint, city = found.groups()
            if city in self.cities:
                # "Museum of Art in Dallas" may be a name, so another joint than a comma needs a listed one.
                if joint[0] == "," or (split[1] is None and (not head or not found.start())):
                    split = text[: found.start()], city
            elif joint[0] == "," and split[1] is None and self._may_be_city(city, text[found.end() : found.end() + 2]):
                split = text[: found.start()], city
        if split[1] and (remark := _REMARK_TAIL.match(split[0])) and head and _IS_REMARK.search(remark[0]):
            return "", split[1]
        return split

    @staticmethod
    def _may_be_city(words: str, after: str) -> bool:
        return not after.startswith((",", ":")) and words not in CUISINES.split("|") and not re.match(_PRICE, words)

    def _without_brackets(self, head: str, words: str, kind: str) -> str:
        found = BRACKETS.search(words)
        if found is None:
            return words
        # Without its brackets, an invented "Falls (Upper)" would match a listed "Falls (Lower)".
        stem = head + words[: found.start()]
        if not (head and head == stem) and any(self.names.has_part(kind, city, f"{stem} (") for city in self.cities):
            return words
        return BRACKETS.sub("", words)

    def attractions(self, value: str) -> list[Place]:
        places = (self.place(piece, ATTRACTIONS) for piece in self._pieces(value))
        return [place for place in places if place]

    def _pieces(self, value: str) -> Iterator[str]:
        """Splits at semicolons, and at a comma or an `and` that stands between two places."""
        start, safe = self._piece_at(value, 0)
        # Where semicolons or a final city set the form, an unlisted name keeps its commas.
        is_list = ";" not in value and not any(f", {city}" in value for city in self.cities)
        after_city = -1
        for found in _SEPARATOR.finditer(value):
            if found.start() < safe or found[0].startswith("("):
                safe = found.end() if found.start() - safe in (0, 1) and safe > start else safe
                continue
            following, following_safe = self._piece_at(value, found.end())
            if found[0] != ";":
                city = _CITY_TAIL.match(value, found.start())
                if city and following_safe <= city.end() and (city[2] in self.cities or self._is_last(city, is_list)):
                    after_city = city.end()
                    continue
                if city := next((c for c in self.cities if value.startswith(f", {c} and ", found.start())), None):
                    after_city = found.start() + len(city) + 2
                    continue
                is_between = following_safe > following or start < safe >= found.start() - 2
                is_between = is_between or found.start() == after_city or (is_list and found[0].startswith(","))
                starts_name = following_safe > following or value[following : following + 1].isupper()
                if not (is_between and starts_name) or found.start() < after_city or _is_fact(value, following):
                    continue
            yield value[start : found.start()].strip()
            start, safe = following, following_safe
        yield value[start:].strip()

    def _is_last(self, city: re.Match[str], is_list: bool) -> bool:
        """Whether unknown words after a comma are a city, rather than the next place in a list."""
        return not is_list or bool(re.fullmatch(STATE, city[2]))

    def _piece_at(self, value: str, start: int) -> tuple[int, int]:
        """Where a piece starts, and where the listed name at its start ends."""
        start += value.startswith(" ", start)
        for position in range(start, start + 3):
            end = self.names.end_at(value, position, ATTRACTIONS)
            if end > position:
                return start, end
            if not value.startswith(tuple(_OPENING), position):
                break
        return start, start


_FACT = re.compile(rf"{_PRICE}|Jr\.")


def _is_fact(value: str, position: int) -> bool:
    return bool(_FACT.match(value, position))
