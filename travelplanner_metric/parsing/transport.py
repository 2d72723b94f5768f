"""Writes a day's transport as a flight number, self-driving or a taxi."""

import re

from ..data import FLIGHT_LABEL, Leg, transport_line
from .limits import LONGEST_VALUE
from .markup import without_brackets
from .routes import CITY
from .vocabulary import BY_AIR, BY_CAR, BY_TAXI, first_letters

FLIGHT_NUMBER = re.compile(
    r"""[Ff] (?: (?<=\bF) \d{4,}\b                                   # F9000059
      | (?i: light (?:\ number|\ no\.?)? ) :?\ ?\#?
        ( (?:[A-Z]{1,2}\ ?)? \d{3,}\b (?![:.,]\d) )                  # Flight no. QH 123
    )""",
    re.VERBOSE,
)
_IN_PLACE_OF_A_NUMBER = re.compile(r"flight number:?([^,()]{0,30})", re.IGNORECASE)  # Flight Number: TBD
_MODE = re.compile(
    rf"""\b {first_letters("(?:no)", BY_AIR, BY_TAXI, BY_CAR)}
    (?: (?P<none> no\ (?:\w+\ )? (?:flights?|self[- ]driving|taxis?) )      # no direct flights
      | (?P<Flight>{BY_AIR}) | (?P<Taxi>{BY_TAXI}) | (?P<Drive>{BY_CAR})
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_MODE_NAMES = {"Flight": "Flight", "Taxi": "Taxi", "Drive": "Self-driving"}
_EITHER = re.compile(r" ?/ ?| or (?:\w+ ){0,2}")
_TIME = r"[A-Za-z :]{0,24}?(\d{1,2}:\d\d(?: ?[AaPp][Mm])?)"
_TIMES = {
    "Departure Time": re.compile(rf"[Dd](?<!\w.)(?i:ep){_TIME}"),  # departs at 8:00 AM
    "Arrival Time": re.compile(rf"[Aa](?<!\w.)(?i:rr){_TIME}"),  # ArrTime: 10:30
}
_IN_UPSTREAM_FORM = re.compile(
    rf"""(?: Flight\ Number:\ \w+ | Self-driving | Taxi ),
    \ from\ ({CITY}) (?:\([\w ]+\))? \ to\ ({CITY}) (?:\([\w ]+\))?           # from Vexley(Aldermark) to Tansy Ferry
    (?: ,\ (?i: (?:departure|arrival)\ time | duration | distance | cost | price ):
        \ [\d:.,$ ]* (?: (?:hours?|mins?|km|days?) [\d ]* )*                  # , duration: 2 hours 5 mins
    )*""",
    re.VERBOSE,
)


def leg_in_upstream_form(transport: str) -> Leg | None:
    """The leg of a value that already follows upstream's convention."""
    found = _IN_UPSTREAM_FORM.fullmatch(transport) if len(transport) < LONGEST_VALUE else None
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
    if mode == "Flight" and (stand_in := _IN_PLACE_OF_A_NUMBER.search(text)):
        # It fails, where a bare "Flight" would be free.
        return transport_line(FLIGHT_LABEL + (stand_in[1].strip() or "-"), leg)
    return transport_line(mode, leg) if mode and leg else text
