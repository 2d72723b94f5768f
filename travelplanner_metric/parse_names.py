"""The names that a row lists. They show where a name in the text ends, and never replace one."""

from weakref import WeakKeyDictionary

from .query import Request
from .records import ACCOMMODATIONS, ATTRACTIONS, PLACE_KINDS, RESTAURANTS
from .reference import Reference
from .terms import MEALS

KIND_OF_FIELD = {**dict.fromkeys(MEALS, RESTAURANTS), "attraction": ATTRACTIONS, "accommodation": ACCOMMODATIONS}
_KEY_LENGTH = 3


class Names:
    """The restaurants, attractions and accommodations of a row's cities."""

    def __init__(self, reference: Reference) -> None:
        self._cities: dict[tuple[str, str], list[str]] = {}
        self._by_start: dict[str, list[tuple[str, str]]] = {}
        self._tables: dict[tuple[str, str], str] = {}
        for city in reference.cities:
            for kind in PLACE_KINDS:
                listing = reference.listing(kind, city)
                names = [row.name.strip() for row in listing.rows] if listing else []
                self._tables[kind, city] = "\n".join(names)
                for name in names:
                    self._cities.setdefault((kind, name), []).append(city)
        for kind, name in sorted(self._cities, key=lambda place: -len(place[1])):
            self._by_start.setdefault(name[:_KEY_LENGTH], []).append((kind, name))
        # Longest first. These would be torn apart as lines or as the cells of a table.
        self.fragile = sorted((name for _, name in self._cities if "\n" in name or "|" in name), key=len, reverse=True)

    def at(self, text: str, position: int, kind: str | None = None) -> tuple[str, str] | None:
        """The kind and name of the longest listed place that is written at `position`, in whole words."""
        for place in self._by_start.get(text[position : position + _KEY_LENGTH], ()):
            if kind in (None, place[0]) and text.startswith(place[1], position):
                end = position + len(place[1])
                if not (text[end : end + 1].isalnum() and text[end - 1].isalnum()):
                    return place
        return None

    def lists(self, city: str) -> bool:
        return (RESTAURANTS, city) in self._tables

    def cities_of(self, kind: str, name: str) -> list[str]:
        """The cities that list exactly this name."""
        return self._cities.get((kind, name), [])

    def has_part(self, kind: str, city: str, words: str) -> bool:
        """Whether the words are part of a name in the city's table."""
        return words in self._tables.get((kind, city), "")


_NO_NAMES = Names(Reference())
_NAMES: WeakKeyDictionary[Reference, Names] = WeakKeyDictionary()


def names_of(request: Request | None) -> Names:
    if request is None:
        return _NO_NAMES
    names = _NAMES.get(request.reference)
    if names is None:
        names = _NAMES[request.reference] = Names(request.reference)
    return names
