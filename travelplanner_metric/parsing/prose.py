"""Finds what a sentence with no label says about a day."""

import re
from collections.abc import Iterator, Sequence

from ..core import Memo
from ..data import ACCOMMODATIONS, ATTRACTIONS, MEALS, RESTAURANTS
from .markup import BRACKETS, any_word, unmarked
from .names import Names
from .places import CUISINES, SIGHT, Place
from .travel import FLIGHT_NUMBER, STATE

# Needs a space before the text. A `\W` and the cues' first letters are far quicker to find than a `\b`.
_CUE = re.compile(
    r"""\W(?=[abcdehilnostvw])
    (?:(?P<breakfast>breakfast|brunch)|(?P<lunch>lunch)|(?P<dinner>dinner|supper)|(?P<meal>dine|eat)
    |(?P<leaving>check(?:ing)?[ -]?out\ (?:of|from)|instead\ of|avoid|skip)
    |(?P<accommodation>check(?:ing)?[ -]?in(?:to)?|stay(?:ing)?|overnight|accommodations?|lodging|night\ at)
    |(?P<attraction>visit(?:ing)?|explor(?:e|ing)|tour|see|stroll|walk|hike|attractions?|discover)
    )\b""",
    re.VERBOSE,
)
_WORD = r"[A-ZÀ-Þ][\w'’&+/-]*(?:(?<=\b[A-Z])\.|(?<=\b(?:St|Mt|Ft|Jr|Dr))\.|!)?"
_MORE = rf"(?: (?:(?:of|de|del|la|las|los|du|on|&|-)(?: the| la| las)? )?(?:{_WORD}|\d+\b(?![:.]\d| [a-z])))"
_CAPITALS = re.compile(rf"{_WORD}{_MORE}{{0,12}}")
_LONGER = re.compile(rf"{_MORE}{{1,12}}")
_ENDS_A_NAME = (
    r"for|and|or|which|where|that|at|to|after|before|again|tonight|then|if|as|is|offers?|serves?|from|until|upon|around"
    r"|\w+ing|located|known|priced|in the (?:morning|afternoon|evening)"
)
_MORE_OF_A_STAY = re.compile(rf"(?: (?!(?:{_ENDS_A_NAME})\b)[\w/&'+]+){{1,12}}")
_MORE_OF_A_NAME = re.compile(rf"(?: (?!(?:{_ENDS_A_NAME}|with|in|on|near|by|during)\b)[a-z]+){{1,4}}")
_START = re.compile(r"""[^\sa-z(,.:)](?<![\w'’].)(?:(?<=["“])(?P<quoted>[^"“”]{2,120})["”])?""")
_BEFORE_NAME = re.compile(
    "at|to|into|in|the|like|as|including|try|out|from|and|or|visit|visiting|explore|exploring|see|tour|around|through"
    "|along|accommodation|restaurant|hotel|.*[,:;–—-]"
)
_LEADS_TO_NAME = Memo(lambda word: bool(_BEFORE_NAME.fullmatch(word.lower())))
_NOT_A_PLACE = re.compile(
    rf"(?:{CUISINES}|{STATE}|Day \d+|(?:March|April) \d*|\w{{3,6}}day|Breakfast|Lunch|Dinner|Visit|Explore|Enjoy|Have"
    r"|Check\S*|Stay|Head|Take|Spend|The|A|I|F\d+|Flight.*|.*Airport.*|Airbnb|Uber|Cost|Price|Average.*|Free|Total.*)"
)
_VERB = re.compile("Enjoy|Have|Head|Take|Spend|Relax|Check|Go|Experience|Shop|Morning|Afternoon|Evening")
_CITY_AFTER = re.compile(r"""["”*]{0,3}(?:,| in) """)
_SENTENCE_END = re.compile(r"[.;](?<=[a-z)\d_\0]{3}.) (?=[A-Z])")
_ASIDE = re.compile(r"\W*(?:alternatively|or\b|if\b|note\b|optional|tip\b|please|this (?:plan|itinerary))", re.I)
_TRAVELS = re.compile(
    any_word("fl(?:y|ight)", "driv(?:e|ing)", "taxi", "depart", "road trip", "travel (?:from|to|back)", "return to")
)
_FIELD_OF_KIND = {ATTRACTIONS: "attraction", ACCOMMODATIONS: "accommodation"}


def is_aside(line: str) -> bool:
    return bool(_ASIDE.match(line))


def tells_of_travel(line: str) -> bool:
    return bool(_TRAVELS.search(line.lower()) or FLIGHT_NUMBER.search(line))


def mentions(line: str, names: Names, cities: Sequence[str], field: str | None = None) -> Iterator[tuple[str, Place]]:
    """The places that a line names, listed or not, each with the field that the words around it give."""
    line = unmarked(line)
    found = list(_places(line, names, cities))
    if not found:
        return
    # Words inside a name, as in "The Breakfast Club", are no cue.
    pieces, position = [], 0
    for start, end, _, _ in found:
        pieces += [line[position:start], "_" * (end - start)]
        position = end
    masked = "".join(pieces) + line[position:]
    if "(" in masked:
        masked = BRACKETS.sub(lambda remark: "\0" * len(remark[0]), masked)
    lowered = masked.encode("ascii", "replace").decode().lower()  # keeps every position
    cues = [(cue.start(), cue.lastgroup or "") for cue in _CUE.finditer(f" {lowered}")]
    if ". " in masked or "; " in masked:
        cues = sorted(cues + [(stop.start(), "") for stop in _SENTENCE_END.finditer(masked)])
    cues.append((len(line), ""))

    passed, before = 0, field
    for start, end, kind, place in found:
        while cues[passed][0] < start:
            before = cues[passed][1] or field
            passed += 1
        at, after = cues[passed]
        if masked[start] == "\0":
            continue
        is_for_meal = after in MEALS and at - end < 40 and " for " in lowered[end:at] and "_" not in lowered[end:at]
        cue = after if is_for_meal and kind in (None, RESTAURANTS) and (before not in MEALS or at - end < 6) else before
        chosen = _field(cue, kind, after) or ("attraction" if cue is None and SIGHT.search(place.name) else None)
        if chosen is None:
            continue
        # The first words of an invented name would match any real name that has them.
        if place.city is None and line[end - 1] not in '"”' and (kind is None or chosen == "accommodation"):
            more = (_MORE_OF_A_STAY if chosen == "accommodation" else _MORE_OF_A_NAME).match(line, end)
            place = Place(place.name + more[0]) if more else place
        yield chosen, place


def _field(cue: str | None, kind: str | None, next_cue: str | None) -> str | None:
    if cue == "leaving":
        return None
    if kind in _FIELD_OF_KIND and (cue not in MEALS or kind == ACCOMMODATIONS):
        return _FIELD_OF_KIND[kind]
    if cue == "meal" or (kind == RESTAURANTS and cue is None):
        return next_cue if next_cue in MEALS else "dinner" if cue else None
    return cue


def _unlisted_name(line: str, start: int) -> re.Match[str] | None:
    """The capitalised words at `start`, if they stand where a name may."""
    if start:
        word = line[max(start - 15, 0) : start - 1].rpartition(" ")[2]
        return _CAPITALS.match(line, start) if line[start - 1] == " " and _LEADS_TO_NAME[word] else None
    # Any sentence starts with a capital.
    run = _CAPITALS.match(line)
    if not run or not SIGHT.search(run[0]):
        return None
    first_word = run[0].partition(" ")[0]
    return None if _CUE.match(f" {first_word.lower()}") or _VERB.fullmatch(first_word) else run


def _places(line: str, names: Names, cities: Sequence[str]) -> Iterator[tuple[int, int, str | None, Place]]:
    position = 0
    while found := _START.search(line, position):
        start, position = found.span()
        kind = None
        if name := found["quoted"]:
            listed = names.at(name, 0)
            name = listed[1] if listed and listed[1] == name else name.rstrip(",.")
            kind = listed[0] if listed and listed[1] == name else None
        elif (listed := names.at(line, start)) and (start or " " in listed[1]):
            kind, name = listed
            position = start + len(name)
            if longer := _LONGER.match(line, position):  # a listed name that only begins what is written
                kind, name, position = None, name + longer[0], longer.end()
        elif run := _unlisted_name(line, start):
            name, position = run[0], run.end()
            if name.removesuffix("'s") in cities or _NOT_A_PLACE.fullmatch(name):
                continue
        else:
            continue
        joint = _CITY_AFTER.match(line, position)
        city = next((city for city in cities if line.startswith(city, joint.end())), None) if joint else None
        if city and joint and (_LONGER.match(line, joint.end() + len(city)) or names.at(line, joint.end())):
            city = None  # the next name in a list
        yield start, position, kind, Place(name, city)
