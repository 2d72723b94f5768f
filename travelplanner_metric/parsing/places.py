"""Writes a meal, an attraction or an accommodation as `Name, City`.

A name is always a piece of the text. Listed names only keep their own commas, brackets and full stops from being
taken for the start of a remark.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core import Memo
from ..data import ACCOMMODATIONS, ATTRACTIONS
from .markup import BRACKETS, EMOJI, says_nothing, unmarked
from .names import Names
from .travel import CITY, STATE

CUISINES = (
    "American|Chinese|French|Indian|Italian|Mediterranean|Mexican|Japanese|Thai|Asian|Southern|BBQ|Seafood|Fast Food"
    "|Desserts|Bakery|Cafe|Pizza|Tea"
)
SIGHT = re.compile(
    r"\b(?:Museums?|Park|Zoo|Gardens?|Aquarium|Cent(?:er|re)|Gallery|Trail|Memorial|Monument|Square|Plaza|Bridge|Tower"
    r"|Theat(?:er|re)|Castle|Cathedral|Church|Pier|Market|Arboretum|Preserve|Site|Hall|House|Lighthouse|Observatory)\b"
)
_FACT = (
    r"[~≈]?[$€£] ?\d|\d[\d.,]{0,9} ?(?:USD|dollars|nights?\b|stars?\b)|Entire home/apt"
    r"|(?i:(?:(?:average|avg\.?|estimated|est\.|approx\.?|total|aggregate|entry|ticket) )?"
    r"(?:cost|priced?|rating|rated|cuisines?|fee|address|phone|website|room type|house.rules|min(?:imum|\.)? nights?)"
    r"(?::| ?[~$\d]| (?:of|at|is|per)\b)|free(?: entry| admission)?\.?$)"
)
_ROOM = r"(?:Entire (?:home|room|apt)|Private [Rr]oom|Shared [Rr]oom)"
_IS_FACT = re.compile(_FACT)
_IS_CUISINE = re.compile(CUISINES)
_IS_REMARK = re.compile(
    rf"^ ?[(\[](?:[a-z]|(?:{CUISINES}) ?[,/&)\]]|{_ROOM}|No |Day \d|Free)|[$€£:]|\d\.\d|\d nights?|cuisine"
)
_UNLESS_REMARK = Memo(lambda brackets: "" if _IS_REMARK.search(brackets) else brackets)
_FACT_TAIL = re.compile(rf"(?=[,;.:–— ])(?:(?:[,;.:–—]| [-–—|@]| for| at) ?(?:{_FACT})| [$€£]\d)")
_REMARK_TAIL = re.compile(
    rf"(?: [-–|] | ?— ?|: )(?:[a-z]|{_ROOM}|(?:{CUISINES})(?:,| cuisine| food|\.?$)"
    r"|(?:An?|Enjoy|Explore|Visit|Try|Known|Offers|Serves|Located|This|No) [a-z]|[A-Z][a-z]+ [a-z]{3,} [a-z])"
    rf"|, (?:an?|with|{_ROOM},|(?:{CUISINES})(?= cuisine)|\d{{1,5}}(?= [A-Z]\w* [A-Z])) "
    r"| ?★|,? (?:which|where|known for|offering|serving|specializing|located|featuring) "
    r"| (?:for|to) (?:an?|the|some|your|breakfast|lunch|dinner|enjoy|see|learn|explore)(?: [a-z]|\.?$)"
    rf"| for (?:some )?(?:{CUISINES}) [a-z]|(?<=[a-z]{{3}})\. [A-Z]\w* [a-z]| [{EMOJI}]"
)
_AFTER_CITY = rf"(?:, ?(?:{STATE})\b)?(?= ?(?:$|[(\[\],;.:!|–—$\"'{EMOJI}]|- )| (?:for|at|to|with|before|after) [^A-Z])"
_CITY_TAIL = re.compile(rf"(, ?| (?:in |[-–—] |\()|\()({CITY})(?:(?:, ?(?:{STATE}))?\))?{_AFTER_CITY}")
_LEAD_IN = re.compile(
    r"(?:(?:Enjoy|Have|Grab|Eat|Dine|Try|Start|Stop|Head|Go|Stay|Check|Return|Continued?|Spend|Overnight|Book|Upon|After"
    rf"|Breakfast|Lunch|Dinner|have|enjoy|stay|check|{CUISINES})(?:,?[ -](?:[a-z]+|{CUISINES}|In)){{0,7}}? "
    r"(?:at|into|(?P<weak>to|in)(?! (?:at|to)))|[Aa]t|(?P<verb>Try|Visit)):? (?:the )?(?=[^a-z])"
)
_NO_PLACE = re.compile(
    r"(?i:(?:(?:quick|breakfast|lunch|dinner|meals?|snacks?) ){0,2}"
    r"(?:on[ -]the[ -](?:road|way|go|flight|plane)|en[ -]route|in[ -](?:flight|transit)|on ?board|at home|packed"
    r"|included (?:in|with)"
    r"|(?:return(?:ing)?|back|heading) home|end of (?:the )?trip|upon arrival|there (?:is|are) no))"
    r"(?:$|[,.]? [a-z(]|\.$)|(?i:check(?:ed|ing)?[ -]?out\b)"
)
_PROPER_NAME = re.compile(r"[A-Z][\w'’]*(?: (?:(?:of|the|and|&) ){0,2}[A-Z][\w'’]*){1,8}")
_ANOTHER_NAME = re.compile(rf"(?:;|,? or) (?:at )?(?!{CUISINES})({_PROPER_NAME.pattern})")
_VENUE = re.compile(r"\b(?:Grill|Diner|Caf[eé]|Restaurant|Bistro|Eatery|Tavern|Hotel|Inn|Suites|Lodge|Motel|Hostel)$")
_SET_APART = re.compile(r"""[*"”]{1,3}(?::| [-–—]) [^,]*$""")  # a name in bold or quotes, and then its description
_NAMES_ONE = re.compile(r"\b(?:at|into) (?:the )?[A-Z\"“*]")
_SEPARATOR = re.compile(r"\([^()]*\)|;|,(?: and| then)? (?:the )?| (?:and|&|\+|then|→) (?:the )?")
_NEXT_SIGHT = re.compile(rf"[^,;(]{{0,60}}?{SIGHT.pattern}")
_QUOTES = {'"': '"', "“": "”", "'": "'", "‘": "’"}
_OPENING = "*_`\"'“‘ "
_CLOSING = "*_`\"'”’"


def _starts_a_name(value: str, position: int) -> bool:
    is_capital = value[position : position + 1].isupper()
    return is_capital and not value.startswith("Jr", position) and not _IS_FACT.match(value, position)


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
        if len(today) < 2:
            return today[0] if today else None
        start, end = today
        for city in (end, start):
            if self.names.has(kind, city, name):
                return city
        if kind == ACCOMMODATIONS or self.names.has_part(kind, end, name):
            return end
        is_way_home = self.names.lists(start) and not self.names.lists(end)
        return start if is_way_home or self.names.has_part(kind, start, name) else end

    def place(self, value: str, kind: str) -> Place | None:
        """The one place that a value names, or None if it says that there is none."""
        name, _, city = value.rpartition(", ")
        if self.names.has(kind, city, name) or ("*" in name[1:-1] and self.names.has_part(kind, city, name)):
            return Place(name, city)
        head, rest = self._from_the_name(value, kind)
        if not head:
            is_none = says_nothing(rest) or (_NO_PLACE.match(rest) and not _NAMES_ONE.search(rest))
            if is_none and not self.is_name_and_city(rest):
                return None
            if lead_in := _LEAD_IN.match(rest):
                named = self._from_the_name(rest[lead_in.end() :], kind)
                # "Stay close to Harlem" may be a name, and "Harlem" alone would match a real one.
                if named[0] or not (lead_in["weak"] or (lead_in["verb"] and kind == ACCOMMODATIONS)):
                    head, rest = named
        if "(" in rest or "[" in rest:
            rest = BRACKETS.sub(lambda found: _UNLESS_REMARK[found[0]], rest)
        if not rest:
            return Place(head) if head else None
        words, stated = self._split_city(head, rest)
        if kind != ATTRACTIONS and (second := self._second_place(rest, len(words), kind)):
            return Place(f"{head}{words}; {second}", stated)  # choosing one would improve the plan
        if stated is None:
            words = self._without_remarks(head, words, kind)
        name = (head + words).strip()
        return Place(name, stated) if name else None

    def _second_place(self, text: str, start: int, kind: str) -> str | None:
        """Remarks have capitals too, so the words must be a listed name or end like a venue's."""
        found = _ANOTHER_NAME.search(text, start)
        if found and (_VENUE.search(found[1]) or self.names.at(text, found.start(1), kind)):
            return found[1]
        return None

    def is_name_and_city(self, value: str) -> bool:
        """`Checkout Diner, Dallas` is a place, whatever its first words would mean in a sentence."""
        name = _PROPER_NAME.match(value)
        return bool(name and any(value.startswith(f", {city}", name.end()) for city in self.cities))

    def _from_the_name(self, value: str, kind: str) -> tuple[str, str]:
        """The listed name that the value starts with, if any, and the rest without markup."""
        if listed := self.names.at(value, 0, kind):
            rest = value[len(listed[1]) :]
            return listed[1], rest and unmarked(f".{rest}")[1:]
        for start in range(1, min(len(value) - len(value.lstrip(_OPENING)), 4) + 1):
            if listed := self.names.at(value, start, kind):
                rest = value[start + len(listed[1]) :]
                if not rest.startswith(tuple(_CLOSING)):
                    break
                if _SET_APART.match(rest):
                    return listed[1], ""
                return listed[1], unmarked(f".{rest.lstrip(_CLOSING)}")[1:]
        plain = unmarked(value)
        if plain.startswith(("- ", "– ")) and not says_nothing(plain):
            plain = plain[2:]
        end = plain.rfind(_QUOTES[plain[0]]) if plain[:1] in _QUOTES else 0
        if end > 0 and not plain[end + 1 : end + 3].strip().isupper():  # else the quotes are part of a longer name
            plain = plain[1:end] + plain[end + 1 :]
        listed = self.names.at(plain, 0, kind) if plain != value else None
        return (listed[1], plain[len(listed[1]) :]) if listed else ("", plain)

    def _split_city(self, head: str, text: str) -> tuple[str, str | None]:
        """What comes before the last city and before any price, and that city."""
        name, comma, city = text.rpartition(", ")
        if comma and city in self.cities and "$" not in name and ":" not in name:
            return name, city
        fact = _FACT_TAIL.search(text)
        facts_start = end = fact.start() if fact else len(text)
        stated = None
        for found in _CITY_TAIL.finditer(text):
            joint, city = found.groups()
            is_known, is_early = city in self.cities, found.start() < facts_start
            if joint[0] != ",":  # "Museum of Art in Dallas" may be a name that only begins with a listed one
                is_known = is_known or (joint.endswith("(") and "," in found[0])  # as in "(Dallas, Texas)"
                is_city = is_known and is_early and stated is None and not (head and found.start())
            elif is_known:
                is_city = is_early or stated is None
            else:
                is_last = found.end() >= facts_start or not text.startswith((",", ":"), found.end())
                is_city = is_early and is_last and stated is None and not _IS_CUISINE.fullmatch(city)
            if is_city:
                end, stated = min(found.start(), facts_start), city
        return text[:end].rstrip(" ,"), stated

    def _without_remarks(self, head: str, words: str, kind: str) -> str:
        if not words or (head and (words.startswith(". ") or _IS_FACT.match(f"{words[1:]}:"))):
            return ""
        bare = words
        if found := BRACKETS.search(words):
            # Without its brackets, an invented "Falls (Upper)" would match a listed "Falls (Lower)".
            is_variant = (found.start() or not head) and self._is_part(f"{head}{words[: found.start()]} (", kind)
            bare = words if is_variant else BRACKETS.sub("", words)
        if tail := _REMARK_TAIL.search(bare):
            # The first words of an invented name would match any real name that has them.
            stem = bare[: tail.start()]
            if head or (kind != ACCOMMODATIONS and " " in stem) or not self._is_part(stem, kind):
                bare = stem
        return bare.rstrip(" ,;:.]" if "[" not in bare else " ,;:.")

    def _is_part(self, words: str, kind: str) -> bool:
        return any(self.names.has_part(kind, city, words) for city in self.cities)

    def attractions(self, value: str) -> list[Place]:
        usual = [piece.strip().rpartition(", ") for piece in value.rstrip(";.").split(";")]
        if all(self.names.has(ATTRACTIONS, city, name) for name, _, city in usual):
            return [Place(name, city) for name, _, city in usual]
        places = (self.place(piece.strip(), ATTRACTIONS) for piece in self._pieces(value) if piece)
        return [place for place in places if place]

    def _pieces(self, value: str) -> Iterator[str]:
        """Splits at semicolons, and at a comma or an `and` that stands between two places."""
        start, name_end = 0, self._listed_end(value, 0)
        place_end = name_end  # where the piece's listed name or its city ends, with any brackets
        is_list = "," in value and self._is_plain_list(value)
        is_in_address, seen = False, 0
        for found in _SEPARATOR.finditer(value):
            at, following = found.span()
            is_in_address, seen = is_in_address or "Address" in value[seen:at], following
            if at < name_end:
                continue
            if found[0][0] == "(":
                place_end = following if start < place_end >= at - 3 else place_end
                continue
            following_end = self._listed_end(value, following)
            if found[0] != ";":
                if (city_end := self._city_end(value, at, is_list)) >= max(following_end, at + 1):
                    name_end = place_end = city_end
                    continue
                is_comma, is_after_place = found[0][0] == ",", start < place_end >= at - 2
                if following_end > following:
                    is_next = is_comma or is_after_place or bool(SIGHT.search(value, max(start, at - 20), at))
                else:
                    is_after_price = place_end > start and bool(_NEXT_SIGHT.match(value, following))
                    is_next = is_after_place or is_after_price or (is_list and is_comma)
                    is_next = is_next and not is_in_address and _starts_a_name(value, following)
                if not is_next:
                    continue
            yield value[start:at]
            start, name_end, place_end, is_in_address = following, following_end, following_end, False
        yield value[start:]

    def _is_plain_list(self, value: str) -> bool:
        """Where semicolons or cities set the form, an unlisted name keeps its commas."""
        if ";" in value or "Address" in value:
            return False
        return not any(tail[1][0] == "," and tail[2] in self.cities for tail in _CITY_TAIL.finditer(value))

    def _city_end(self, value: str, comma: int, is_list: bool) -> int:
        """Where the city after this comma ends, or -1 if the words are no city."""
        for city in self.cities:
            if value.startswith(f", {city} and ", comma):
                return comma + len(city) + 2
        found = _CITY_TAIL.match(value, comma)
        if not found or found[1][0] != ",":
            return -1
        may_be_city = not SIGHT.search(found[2]) and not (is_list and value.count(",", 0, 500) > 1)
        return found.end() if found[2] in self.cities or may_be_city else -1

    def _listed_end(self, value: str, start: int) -> int:
        """Where the listed attraction at `start` ends, or `start` if there is none."""
        for position in range(start, min(start + 4, len(value))):
            if listed := self.names.at(value, position, ATTRACTIONS):
                return position + len(listed[1])
            if value[position] not in _OPENING:
                break
        return start
