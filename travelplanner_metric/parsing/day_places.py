"""Reads the meals, attractions and accommodation of each day of a draft."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from ..data import ATTRACTIONS, MEALS, RESTAURANTS
from .attraction_lists import attractions_in
from .entries import CITY_DETAIL, Entry
from .limits import LONGEST_VALUE
from .markup import unmarked
from .names import KIND_OF_FIELD
from .places import Place, PlaceReader, joined_places
from .prose import is_aside, mentions
from .sections import Section, is_more_than_a_title
from .vocabulary import (
    AFTERWARDS,
    MEAL_WORD,
    NUMBER_WORDS,
    OUTING_VERB,
    SIGHT_NOUN,
    TRIP_WORD,
    VAGUE_OUTING,
    VENUE_NOUN,
    one_of,
)

_WHOLE_STAY = 99  # nights

_SAME_AS_BEFORE = re.compile(
    r"""\W{0,3} (?: (?:stay(?:ing)?|remain|return|continue|back)\ (?:\w+\ ){0,2}? (?:at|in|to)\  )? (?:the\ )?
    (?: same\b (?: (?=.{0,60}\ as\b)                                                  # Stay at the same hotel as before
                 | (?! (?:\ (?!room|hotel|apartment|place|accommodation) (?-i:[A-Z])\w+){2} ) )    # not Same Day Suites
      | ditto\b (?!\ (?-i:[A-Z]))                                                     # not Ditto Lodge
      | already\ (?:booked|covered|paid) | as\ (?:above|before)
      | continued?\W*$ | continue\ (?:your\ |the\ )?stay \W{0,3} (?:$|\()             # Continue your stay.
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_DAY_NAMED = re.compile(r"\bday (\d\d?)\b", re.IGNORECASE)
_NIGHTS = re.compile(
    rf"(?<![\d.$])(\d|{one_of(*NUMBER_WORDS[1:6])})[ -]nights?\b", re.IGNORECASE | re.ASCII
)  # two nights
_RULE_ON_NIGHTS = re.compile(r"\bmin(?:imum|\.|\b)|at least", re.IGNORECASE)  # minimum 2 nights
_CLAUSE_END = re.compile(r"[,;/(]")
_MEAL_AT = re.compile(rf"\b(?i:{MEAL_WORD})\b[^.;]{{0,40}}? at [^a-z\d]")  # a second dinner at Café Anchor
_ANY_LABEL = re.compile(r"[*_]{0,2}([\w -]{1,30})[*_]{0,2}:[*_]{0,2}")  # **Snack:**
_NOT_A_MEAL = re.compile(TRIP_WORD)
_ONE_MORE = re.compile(rf"^(?:(?:and|&|\+|{AFTERWARDS})[,:]? ){{1,2}}(?:at )?", re.IGNORECASE)  # and then at
_ONLY_A_VENUE = re.compile(rf"(?:[A-Z][\w'’]* ){{1,4}}{VENUE_NOUN}(?:\.?$| \(|, )")  # Anchor Grill ($23)
_NAME_OF_A_SIGHT = re.compile(rf" (?!Museums){SIGHT_NOUN}(?:$| of )")  # Anchor Museum of Clocks
_MAY_NAME_A_PLACE = re.compile(r"[a-z] [A-Z]")  # not a date, nor a single word
_VISITING = re.compile(r"(?:^|\W )(?:Visit|Explore|See|Tour) ")  # (May 3): Visit Old Anchor
_OUTING = re.compile(f"{OUTING_VERB} ")  # Stroll along the quay
_VAGUE_OUTING = re.compile(rf"\b{VAGUE_OUTING}\b", re.IGNORECASE)  # Explore the city


class DayPlaces:
    """Reads the days in order, since a day may point to those before it."""

    def __init__(self, reader: PlaceReader, earlier_days: list[dict[str, Any]]) -> None:
        self._reader = reader
        self._earlier_days = earlier_days
        self._nights_left = 0
        self._places_of_text: dict[tuple[str, str], list[Place]] = {}  # a stay, above all, is repeated day after day

    def read(self, section: Section, today: tuple[str, ...]) -> dict[str, str]:
        places: dict[str, list[str]] = {}
        stay_text = ""
        for entry in section.entries:
            if entry.field in KIND_OF_FIELD and entry.text:
                places.setdefault(entry.field, []).extend(self._labelled(entry.field, entry, today))
                if entry.field == "accommodation":
                    stay_text = " / ".join([entry.text, *entry.details])
        if section.title or any(entry.field is None or entry.details for entry in section.entries):
            stay_text = self._add_unlabelled(places, section, today) or stay_text
        self._carry_stay(places, stay_text, today)
        return {field: joined_places(field, written) for field, written in places.items()}

    def _add_unlabelled(self, places: dict[str, list[str]], section: Section, today: tuple[str, ...]) -> str:
        """Gives the line that names the day's stay, if no label does."""
        labelled = {field: ";".join(written).lower() for field, written in places.items()}
        stay_text = ""
        for field, place, text in self._told(section, labelled):
            if place.name.lower() not in labelled.get(field, ""):  # else the sentence only says more about it
                places.setdefault(field, []).append(self._reader.written(place, KIND_OF_FIELD[field], today))
            if field == "accommodation" and field not in labelled:
                stay_text = text
        return stay_text

    def _told(self, section: Section, labelled: dict[str, str]) -> Iterator[tuple[str, Place, str]]:
        """The places that no label names, each once, with its field and its line."""
        seen = set()
        for field, place, text in chain(self._in_lines(section.entries, labelled), self._in_title(section, labelled)):
            if (field, place.name) not in seen:
                seen.add((field, place.name))
                yield field, place, text

    def _in_lines(self, entries: list[Entry], labelled: dict[str, str]) -> Iterator[tuple[str, Place, str]]:
        field_above = None
        for entry in entries:
            if entry.field is None:
                found = self._in_sentence(entry, labelled) or self._on_its_own_line(entry.text, field_above)
                found = found or self._under_unknown_label(entry, labelled)
                yield from ((field, place, entry.text) for field, place in found)
            for line in entry.details:
                yield from ((field, place, line) for field, place in self._in_detail(line, entry.field))
            field_above = entry.field

    def _in_sentence(self, entry: Entry, labelled: dict[str, str]) -> list[tuple[str, Place]]:
        if is_aside(entry.text) or (entry.is_recap and not _MEAL_AT.search(entry.text)):
            return []
        found = list(mentions(entry.text, self._reader.names, self._reader.cities))
        if entry.is_recap:
            return [(field, place) for field, place in found if field in MEALS and self._is_new(place, labelled)]
        return [(field, place) for field, place in found if field not in labelled or self._is_sure(field, place, entry)]

    def _is_sure(self, field: str, place: Place, entry: Entry) -> bool:
        """Whether a sentence plainly adds a place to a field that has its label."""
        if field == "attraction" or place.city or self._is_listed(place.name, KIND_OF_FIELD[field]):
            return True
        return f"at {place.name}" in unmarked(entry.text).replace("at the ", "at ")

    def _is_new(self, place: Place, labelled: dict[str, str]) -> bool:
        name = place.name.lower()
        earlier = (day[meal].lower() for day in self._earlier_days for meal in MEALS)
        return not any(name in value for value in chain(labelled.values(), earlier))

    def _in_detail(self, line: str, field: str | None) -> list[tuple[str, Place]]:
        if field in MEALS and _MEAL_AT.search(line) and not is_aside(line):
            return [found for found in mentions(line, self._reader.names, self._reader.cities) if found[0] in MEALS]
        return self._on_its_own_line(line, field)

    def _on_its_own_line(self, line: str, field: str | None) -> list[tuple[str, Place]]:
        """A second place under a label, if the line can be nothing else."""
        if field not in KIND_OF_FIELD or _ANY_LABEL.match(line):
            return []
        kind, text = KIND_OF_FIELD[field], _ONE_MORE.sub("", unmarked(line))
        is_place = self._reader.is_name_and_city(text) or self._is_listed(text, kind) or _ONLY_A_VENUE.match(text)
        place = self._reader.place(text, kind) if is_place else None
        return [(field, place)] if place else []

    def _under_unknown_label(self, entry: Entry, labelled: dict[str, str]) -> list[tuple[str, Place]]:
        """`Snack: Café Anchor` is one more meal. It keeps its label, so that it can't stand in for a missing one."""
        found = _ANY_LABEL.match(entry.text)
        if not found or is_aside(entry.text) or _NOT_A_MEAL.search(found[0]):
            return []
        value = unmarked(entry.text[found.end() :])
        is_place = self._is_listed(value, RESTAURANTS) or self._reader.is_name_and_city(value)
        place = self._reader.place(value, RESTAURANTS) if is_place else None
        if place is None or (entry.is_recap and not self._is_new(place, labelled)):
            return []
        return [("dinner", Place(f"{found[1]}: {place.name}", place.city))]

    def _in_title(self, section: Section, labelled: dict[str, str]) -> Iterator[tuple[str, Place, str]]:
        """A title has capitals anyway, and most only sum the day up, so it takes more to name a place there."""
        if not _MAY_NAME_A_PLACE.search(section.title) or is_more_than_a_title(section.title):
            return
        is_only_visit = "attraction" not in labelled and _VISITING.search(section.title)
        for field, place in mentions(section.title, self._reader.names, self._reader.cities):
            if place.name in self._reader.cities:
                continue
            has_city = any(city in place.name for city in self._reader.cities)
            is_named = _NAME_OF_A_SIGHT.search(place.name) or (is_only_visit and not has_city)
            if self._is_listed(place.name, KIND_OF_FIELD[field]) or (field == "attraction" and is_named):
                yield field, place, section.title

    def _labelled(self, field: str, entry: Entry, today: tuple[str, ...]) -> list[str]:
        text, kind = entry.text, KIND_OF_FIELD[field]
        if text == "-":
            return []
        if earlier := self._same_as_before(field, text):
            return [earlier]
        places = self._places_of_text.get((kind, text))
        if places is None:
            places = self._places_of_text[kind, text] = self._places_in(text, kind)
        if entry.details and (city := _city_in(entry.details)):
            places = [Place(place.name, place.city or city) for place in places]
        return [self._reader.written(place, kind, today) for place in places]

    def _places_in(self, text: str, kind: str) -> list[Place]:
        if kind != ATTRACTIONS:
            place = self._reader.place(text, kind)
            return [place] if place else []
        if _OUTING.match(text.lstrip("*")) and not self._is_listed(text, kind):
            return self._places_of_outing(text)
        return attractions_in(text, self._reader)

    def _places_of_outing(self, text: str) -> list[Place]:
        """The attractions of a value that starts as a sentence."""
        reader = self._reader
        # The sentence ends where upstream's convention ends an attraction.
        outing, _, others = text.partition(";")
        if not outing.endswith(tuple(f", {city}" for city in reader.cities)):
            outing, others = text, ""
        places = [place for _, place in mentions(outing, reader.names, reader.cities, "attraction")]
        if not places and (reader.is_name_and_city(outing) or not _VAGUE_OUTING.search(outing)):
            places = attractions_in(outing, reader)
        return places + attractions_in(others, reader) if others.strip() else places

    def _is_listed(self, text: str, kind: str) -> bool:
        return self._reader.names.at(text.lstrip("*"), 0, kind) is not None

    def _same_as_before(self, field: str, text: str) -> str | None:
        """What `Same as day 1` or `Same as above` points to."""
        if field == "attraction" or not _SAME_AS_BEFORE.match(text) or self._is_listed(text, KIND_OF_FIELD[field]):
            return None
        named = _DAY_NAMED.search(text)
        days = [day for day in self._earlier_days if day["day"] == int(named[1])] if named else self._earlier_days
        value: str = days[-1][field] if days else "-"
        # Days that each point to several others would otherwise double in length.
        return value if value != "-" and len(value) <= LONGEST_VALUE else None

    def _carry_stay(self, places: dict[str, list[str]], stay_text: str, today: tuple[str, ...]) -> None:
        """A stay that the text books "for 3 nights" covers the next days in that city that name none."""
        if "accommodation" in places:
            self._nights_left = _nights(stay_text) - 1 if places["accommodation"] else 0
        elif self._nights_left > 0 and len(today) < 2:
            places["accommodation"] = [self._earlier_days[-1]["accommodation"]]
            self._nights_left -= 1
        else:
            self._nights_left = 0


def _city_in(details: list[str]) -> str | None:
    cities = (line[len(CITY_DETAIL) : LONGEST_VALUE] for line in details if line.startswith(CITY_DETAIL))
    return unmarked(next(cities, ""))


def _nights(stay_text: str) -> int:
    if "entire stay" in stay_text or "whole stay" in stay_text:
        return _WHOLE_STAY
    lowered = stay_text.lower()
    for clause in _CLAUSE_END.split(lowered) if "night" in lowered else ():
        if "night" in clause and (found := _NIGHTS.search(clause)) and not _RULE_ON_NIGHTS.search(clause):
            return int(found[1]) if found[1].isdecimal() else NUMBER_WORDS.index(found[1]) + 1
    return 1
