"""Writes the days of a text in upstream's conventions."""

import re
from typing import Any

from ..data import ATTRACTIONS, FIELDS, FLIGHT_LABEL, Leg, Request
from .entries import Entry
from .markup import LONGEST_VALUE, says_nothing, unmarked
from .names import KIND_OF_FIELD, names_of
from .outline import Section
from .places import Place, PlaceReader
from .prose import is_aside, mentions, tells_of_travel
from .travel import find_route, flight_numbers, mode_of, route_in_form, stated_cities, written_transport

_SAME = re.compile(
    r"\W{0,3}(?:(?:stay(?:ing)? |remain |return |continue |back )(?:\w+ ){0,2}?(?:at|in|to) )?(?:the )?"
    # "Same Day Suites" and "Ditto Lodge" are names.
    r"(?:same\b(?:(?=.{0,60} as\b)|(?!(?: (?!room|hotel|apartment|place|accommodation)(?-i:[A-Z])\w+){2}))"
    r"|ditto\b(?! (?-i:[A-Z]))"
    r"|already (?:booked|covered|paid)|as (?:above|before)"
    r"|continued?\W*$|continue (?:your |the )?stay\W{0,3}(?:$|\())",
    re.IGNORECASE,
)
_DAY_NAMED = re.compile(r"\bday (\d\d?)\b", re.IGNORECASE)
_NIGHTS = re.compile(r"(?<![\d.$])(\d|two|three|four|five|six)[ -]nights?\b", re.IGNORECASE)
_RULE_ON_NIGHTS = re.compile(r"\bmin(?:imum|\.|\b)|at least", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;/(]")
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_OUTING = re.compile(
    r"(?:Visit|Explore|Spend|Enjoy|Take|Head|Start|Stroll|Walk|Relax|Tour|Go|Discover|See|After|In|Arriv\w+|Depart\w*"
    r"|Drive|(?:Free|Morning|Afternoon|Evening)(?= [a-z])) "
)
_NO_SIGHT = re.compile(r"\b(?:attractions|sights|city|area|leisure|free|relax|rest|arrival|departure)\b", re.IGNORECASE)
_BLANK_DAY = dict.fromkeys(FIELDS, "-")
_MOST_CITIES = 20
_LONGEST_STAY = 99


def written_days(sections: list[Section], request: Request | None) -> list[dict[str, Any]]:
    return _Writer(request).write(sections)


def known_cities(request: Request | None) -> list[str]:
    """Longest first, so that a city is never taken for one that its name begins with."""
    cities = [request.org, *request.reference.cities] if request else []
    return sorted(dict.fromkeys(cities), key=len, reverse=True)


class _Writer:
    def __init__(self, request: Request | None) -> None:
        self.request = request
        self.names = names_of(request)
        self.cities = known_cities(request)
        self.places = PlaceReader(self.names, self.cities)
        self.here = request.org if request else None
        self.days: list[dict[str, Any]] = []
        self.nights_left = 0
        self.named: dict[tuple[str, str], list[Place]] = {}  # a stay, above all, is repeated day after day

    def write(self, sections: list[Section]) -> list[dict[str, Any]]:
        travels = [self._travel(section) for section in sections]  # first, so that every city is known
        for section, (today, transport) in zip(sections, travels, strict=True):
            day = {"day": section.number, "current_city": _written_cities(today), **_BLANK_DAY}
            day["transportation"] = transport
            self.days.append(day | self._places(section, today))
        return self.days

    def _travel(self, section: Section) -> tuple[tuple[str, ...], str]:
        """The day's cities and its transport."""
        stated = [entry.text for entry in section.entries if entry.field == "current_city"]
        today = stated_cities(stated[0] if stated else "", self.cities)
        self._learn(today)
        text, is_labelled = self._transport_text(section)
        in_form = route_in_form(text)
        leg = in_form or self._leg(text, today, section.title)
        if not today:
            titled = find_route(unmarked(section.title), self.cities, self.here) if section.title else None
            today = leg or titled or self._city_of(section)
            self._learn(today)
        elif leg and len(today) == 1 and today[0] in leg and leg[0] != leg[1] and (in_form or self._are_cities(leg)):
            today = leg  # the label gives one end of the journey that the day describes
            self._learn(today)
        if today:
            self.here = today[-1]
        if in_form:
            return today, text
        if not text or not (is_labelled or (leg and (mode_of(text) or flight_numbers(text)))):
            return today, "-"
        return today, written_transport(text, leg)

    def _are_cities(self, leg: Leg) -> bool:
        return leg[0] in self.cities and leg[1] in self.cities

    def _learn(self, cities: tuple[str, ...]) -> None:
        for city in cities:
            if city and city not in self.cities and len(self.cities) < _MOST_CITIES and len(city) < 40:
                self.cities.append(city)

    def _transport_text(self, section: Section) -> tuple[str, bool]:
        labelled = [entry for entry in section.entries if entry.field == "transportation"]
        if len(labelled) == 1 and labelled[0].text == "-" and not labelled[0].details:
            return "", True
        if labelled:
            lines = [unmarked(line) for entry in labelled for line in (entry.text, *entry.details)]
            lines = [line for at, line in enumerate(lines) if not (at and is_aside(line)) and not _no_transport(line)]
            if lines or any(entry.text for entry in labelled):
                return ", ".join(lines), True
        sentences = [entry.text for entry in section.entries if entry.field is None]
        lines = [unmarked(line) for line in sentences if tells_of_travel(line) and not is_aside(line)]
        if not lines and section.title and tells_of_travel(section.title):
            lines = [unmarked(section.title)]
        return " / ".join(lines), False

    def _leg(self, text: str, today: tuple[str, ...], title: str) -> Leg | None:
        """What the transport says, else what the day says, else where the flight that it names goes."""
        if not text:
            return None
        _, label, after_label = text.partition(FLIGHT_LABEL)
        leg = (find_route(after_label, self.cities, None) if label else None) or find_route(text, self.cities, None)
        if leg is None and len(today) == 2:
            return today[0], today[1]
        leg = leg or (None if today else find_route(unmarked(title), self.cities, None))
        if leg is None and self.request and (numbers := flight_numbers(text)):
            for flight in self.request.reference.flights.get(numbers[0], ()):
                return flight.origin, flight.destination
        return leg or find_route(f"{text} / {unmarked(title)}", self.cities, self.here)

    def _city_of(self, section: Section) -> tuple[str, ...]:
        """The city in the day's title, else the one where the day before ended."""
        city = next((city for city in self.cities if city in section.title), self.here)
        return (city,) if city else ()

    def _places(self, section: Section, today: tuple[str, ...]) -> dict[str, str]:
        found: dict[str, list[str]] = {}
        told: dict[str, list[str]] = {}
        stay_text = ""
        for entry in section.entries:
            if entry.field in KIND_OF_FIELD and entry.text:
                places = found.setdefault(entry.field, [])
                if entry.text != "-":
                    places += self._labelled(entry.field, entry, today)
                if entry.field == "accommodation":
                    stay_text = " / ".join([entry.text, *entry.details])
            elif entry.field is None and not is_aside(entry.text):
                for field, place in mentions(entry.text, self.names, self.cities):
                    told.setdefault(field, []).append(self.places.written(place, KIND_OF_FIELD[field], today))
                    if field == "accommodation" and field not in found:
                        stay_text = entry.text
        for field, places in told.items():
            if field not in found:
                found[field] = list(dict.fromkeys(places))
            elif field == "attraction" and (sights := set(found[field])):
                found[field] += [place for place in places if place not in sights]
        self._carry_stay(found, stay_text, today)
        return {field: _joined(field, places) for field, places in found.items() if places}

    def _labelled(self, field: str, entry: Entry, today: tuple[str, ...]) -> list[str]:
        text, kind = entry.text, KIND_OF_FIELD[field]
        is_same = kind != ATTRACTIONS and _SAME.match(text) and not self._is_listed(text, kind)
        if is_same and (earlier := self._earlier(field, text)):
            return [earlier]
        places = self.named.get((kind, text))
        if places is None:
            places = self.named[kind, text] = self._named_in(text, kind)
        for line in entry.details:
            if line.startswith("City: "):
                city = unmarked(line[6:LONGEST_VALUE])
                places = [Place(place.name, place.city or city) for place in places]
                break
        return [self.places.written(place, kind, today) for place in places]

    def _named_in(self, text: str, kind: str) -> list[Place]:
        if kind != ATTRACTIONS:
            place = self.places.place(text, kind)
            return [place] if place else []
        if not _OUTING.match(text.lstrip("*")) or self._is_listed(text, kind):
            return self.places.attractions(text)
        # The sentence ends where upstream's convention ends an attraction.
        outing, _, others = text.partition(";")
        if not outing.endswith(tuple(f", {city}" for city in self.cities)):
            outing, others = text, ""
        places = [place for _, place in mentions(outing, self.names, self.cities, "attraction")]
        if not places and (self.places.is_name_and_city(outing) or not _NO_SIGHT.search(outing)):
            places = self.places.attractions(outing)
        return places + self.places.attractions(others) if others.strip() else places

    def _is_listed(self, text: str, kind: str) -> bool:
        return self.names.at(text.lstrip("*"), 0, kind) is not None

    def _earlier(self, field: str, text: str) -> str | None:
        """What `Same as day 1` or `Same as above` points to."""
        named = _DAY_NAMED.search(text)
        days = [day for day in self.days if day["day"] == int(named[1])] if named else self.days[-1:]
        value: str = days[-1][field] if days else "-"
        # Days that each point to several others would otherwise double in length.
        return value if value != "-" and len(value) <= LONGEST_VALUE else None

    def _carry_stay(self, values: dict[str, list[str]], stay_text: str, today: tuple[str, ...]) -> None:
        """A stay that the text books "for 3 nights" covers the next days in that city that name none."""
        if "accommodation" in values:
            self.nights_left = _nights(stay_text) - 1 if values["accommodation"] else 0
            if values["accommodation"] and ("entire stay" in stay_text or "whole stay" in stay_text):
                self.nights_left = _LONGEST_STAY
        elif self.nights_left > 0 and len(today) < 2:
            values["accommodation"] = [self.days[-1]["accommodation"]]
            self.nights_left -= 1
        else:
            self.nights_left = 0


def _joined(field: str, places: list[str]) -> str:
    if field == "attraction":
        return ";".join(places) + ";"
    # Two places for one meal or night both stay, and fail: choosing one would improve the plan.
    return places[0] if len(places) == 1 else "; ".join(dict.fromkeys(places))


def _nights(stay_text: str) -> int:
    for clause in _CLAUSE_END.split(stay_text) if "ight" in stay_text else ():
        if "ght" in clause.lower() and (found := _NIGHTS.search(clause)) and not _RULE_ON_NIGHTS.search(clause):
            return int(found[1]) if found[1].isdecimal() else _COUNTS.get(found[1].lower(), 1)
    return 1


def _no_transport(line: str) -> bool:
    return says_nothing(line) or line.lower().startswith(("no transport", "no travel"))


def _written_cities(today: tuple[str, ...]) -> str:
    return f"from {today[0]} to {today[1]}" if len(today) == 2 else today[0] if today else "-"
