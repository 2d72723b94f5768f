"""Writes a day's cities as `from A to B`, and its transport as a flight number, self-driving or a taxi."""

import re
from collections.abc import Sequence

from ..core import Memo
from ..data import FLIGHT_LABEL, Leg, transport_line
from .markup import LONGEST_VALUE, any_word, says_nothing, unmarked, without_brackets

_WORD = r"(?:(?:St|Ste|Ft|Mt)\.|[A-ZÀ-Þ][\w'’]{1,24}(?:-[A-Z]\w{1,24})?)"
CITY = rf"{_WORD}(?: {_WORD}){{0,3}}"
STATE = (
    "Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut|Delaware|Florida|Georgia|Hawaii|Idaho|Illinois"
    "|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota|Mississippi|Missouri"
    "|Montana|Nebraska|Nevada|New (?:Hampshire|Jersey|Mexico|York)|(?:North|South) (?:Carolina|Dakota)|Ohio|Oklahoma"
    "|Oregon|Pennsylvania|Puerto Rico|Rhode Island|Tennessee|Texas|Utah|Vermont|(?:West )?Virginia|Washington"
    r"|Wisconsin|Wyoming|D\.C\.?|[A-Z]{2}"
)
_ARROW = re.compile(r" ?(?:-{1,2}>|=>|[→⟶➔➜➝➞➡⇒✈]\ufe0f?) ?")
_WITH_STATE = re.compile(rf", ?(?=[A-Z])(?:{STATE})(?![\w'])(?! [A-Z])")
_STATE_OR_DC = re.compile(rf"{_WITH_STATE.pattern}| D\.C\.")  # slower, as it is tried at every space
_TO_A_NAME = re.compile(r"o(?<= [Tt]o):? [A-ZÀ-Þ]")  # part of any leg, and far quicker to look for
_LEG = re.compile(rf"(?=[fA-ZÀ-Þ])(\b[Ff]rom:? )?\b({CITY}),? (?:back )?[Tt]o:? ({CITY})")
_FROM = re.compile(
    any_word("From", "from", "Depart(?:s|ing)?", "depart(?:s|ing)?", "Leave", "leave", "Origin") + f":? ({CITY})"
)
_ARRIVING = "(?:e|es|al|ing) (?:back )?(?:in|at)"
_TO = re.compile(any_word("to", "for", f"Arriv{_ARRIVING}", f"arriv{_ARRIVING}", "Destination") + f":? ({CITY})")
_STATED_LEG = re.compile(r"(?i:from )?(\S[^,]{0,60}?) (?i:to) (\S[^,]{0,60}?)(?:,.*)?")
_MOVES = re.compile(
    r"(?i:travel|return|depart|arriv|fl[yi]|driv|self|back|head|journey|trip|transfer|taxi|road|welcome|day\b|visit)"
)
_NOT_A_CITY = re.compile(
    r"\b(?:January|February|March|April|May|June|July|August|September|October|November|December|\w{3,6}day|Day"
    r"|Airport|Hotel|Museum|Park|Home|Downtown|AM|PM)\b"
)
_AIRPORT = re.compile(r"(?: City| DC)?(?: International| Regional)?(?: Airport)?(?: Flight| Day)?")

FLIGHT_NUMBER = re.compile(
    r"[Ff](?:(?<=\bF)\d{4,}\b|(?i:light)(?: (?i:number|no\.?))?:? ?#?((?:[A-Z]{1,2} ?)?\d{3,}\b(?![:.,]\d)))"
)
_NO_NUMBER = re.compile(r"flight number:?([^,()]{0,30})", re.IGNORECASE)
_MODE = re.compile(
    r"\b(?=[cdfnprstu])"  # the first letters, to pass over most words at once
    r"(?:(?P<none>no (?:\w+ )?(?:flights?|self[- ]driving|taxis?))|(?P<Flight>flights?|fly|flying|plane)"
    r"|(?P<Taxi>taxi|cab|uber)|(?P<Drive>self[-‑– ]?driv\w{1,3}|drive|driving|car|road trip))\b",
    re.IGNORECASE,
)
_MODE_NAMES = {"Flight": "Flight", "Taxi": "Taxi", "Drive": "Self-driving"}
_EITHER = re.compile(r" ?/ ?| or (?:\w+ ){0,2}")
_TIMES = {
    label: re.compile(rf"{word}[A-Za-z :]{{0,24}}?(\d{{1,2}}:\d\d(?: ?[AaPp][Mm])?)")
    for label, word in (("Departure Time", r"[Dd](?<!\w.)(?i:ep)"), ("Arrival Time", r"[Aa](?<!\w.)(?i:rr)"))
}
_IN_FORM = re.compile(
    rf"(?:Flight Number: \w+|Self-driving|Taxi), from ({CITY})(?:\([\w ]+\))? to ({CITY})(?:\([\w ]+\))?"
    r"(?:, (?i:(?:departure|arrival) time|duration|distance|cost|price): "
    r"[\d:.,$ ]*(?:(?:hours?|mins?|km|days?)[\d ]*)*)*"
)


def _plain(text: str) -> str:
    text = _ARROW.sub(" to ", text) if ">" in text or not text.isascii() else text
    return _without_states(text)


def _without_states(text: str) -> str:
    return (_STATE_OR_DC if " D.C." in text else _WITH_STATE).sub("", text)


def _bare_cities(value: str) -> str | None:
    value = unmarked(value).strip("\"'")
    return None if says_nothing(value) else _plain(without_brackets(value)).strip(" .,;")


_BARE_CITIES = Memo(_bare_cities)


def stated_cities(value: str, known: Sequence[str]) -> tuple[str, ...]:
    """The city or the leg under a `Current City` label, right or wrong."""
    if value in known:
        return (value,)
    if (bare := _BARE_CITIES[value[:LONGEST_VALUE]]) is None:
        return ()
    value = bare
    city, comma, region = value.partition(", ")
    if comma and city in known and region not in known and " to " not in region:
        return (city,)
    for dash in (" - ", " – ", " — "):
        if len(ends := value.split(dash)) == 2 and all(end in known for end in ends):
            return tuple(ends)
    found = _STATED_LEG.fullmatch(value)
    if found and _MOVES.match(value) and found[1] not in known:
        return find_route(value, known, None) or (value,)
    return found.groups() if found else (value,)


def _city(words: str, known: Sequence[str]) -> str | None:
    """The known city that the words name, perhaps by its airport."""
    if words in known:
        return words
    for city in known:
        if words.startswith(city) and _AIRPORT.fullmatch(words, len(city)):
            return city
    return None


def _last_city(words: str, known: Sequence[str]) -> str | None:
    """The known city that the words end with."""
    for city in known:
        if words.endswith(city) and (words == city or words.endswith(f" {city}")):
            return city
    return None


def _any_city(words: str, known: Sequence[str]) -> str | None:
    return _city(words, known) or (None if _NOT_A_CITY.search(words) or words.isupper() else words)


def find_route(text: str, known: Sequence[str], here: str | None) -> Leg | None:
    """The journey that the text names. One that gives only its end starts `here`."""
    if not text:
        return None
    text = _plain(text)
    if "(" in text:
        text = f"{_without_states(without_brackets(text))} / {text}"
    for found in _LEG.finditer(text) if _TO_A_NAME.search(text) else ():
        has_from, first, second = found.groups()
        origin = _last_city(first, known)
        if origin is None and (has_from or not _MOVES.search(first)):
            origin = _any_city(first, known)
        if origin and (destination := _any_city(second, known)):
            return origin, destination
    destinations = [city for words in _TO.findall(text) if (city := _city(words, known))]
    if not destinations:
        return None
    origin = next(filter(None, (_city(words, known) for words in _FROM.findall(text))), here)
    for destination in destinations:
        if origin and destination != origin:
            return origin, destination
    return None


def route_in_form(transport: str) -> Leg | None:
    """The leg of a value that already follows upstream's convention."""
    found = _IN_FORM.fullmatch(transport) if len(transport) < LONGEST_VALUE else None
    return (found[1], found[2]) if found else None


def flight_numbers(text: str) -> list[str]:
    return list(dict.fromkeys(found[1] or found[0] for found in FLIGHT_NUMBER.finditer(text)))


def mode_of(text: str) -> str | None:
    """The first means of travel that the text names. A choice between two is left open."""
    for words in dict.fromkeys((without_brackets(text), text)):
        modes = (found for found in _MODE.finditer(words) if found.lastgroup != "none")
        if first := next(modes, None):
            second = next(modes, None) if _EITHER.match(words, first.end()) else None
            both = [first, second] if second and _EITHER.fullmatch(words, first.end(), second.start()) else [first]
            return " or ".join(dict.fromkeys(_MODE_NAMES[str(found.lastgroup)] for found in both))
    return None


def written_transport(text: str, leg: Leg | None) -> str:
    """Several flight numbers all stay, since choosing one would improve the plan."""
    if numbers := flight_numbers(text):
        times = [(label, found[1]) for label, pattern in _TIMES.items() if (found := pattern.search(text))]
        return transport_line(FLIGHT_LABEL + " / ".join(numbers), leg, times)
    mode = mode_of(text)
    if mode == "Flight" and (stand_in := _NO_NUMBER.search(text)):  # it fails, where a bare "Flight" would be free
        return transport_line(FLIGHT_LABEL + (stand_in[1].strip() or "-"), leg)
    return transport_line(mode, leg) if mode and leg else text
