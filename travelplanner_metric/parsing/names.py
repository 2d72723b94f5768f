"""The names that a row lists. They show where a name in the text ends, and never replace one."""

from weakref import WeakKeyDictionary

from ..data import ACCOMMODATIONS, ATTRACTIONS, MEALS, PLACE_KINDS, RESTAURANTS, Reference, Request

KIND_OF_FIELD = {**dict.fromkeys(MEALS, RESTAURANTS), "attraction": ATTRACTIONS, "accommodation": ACCOMMODATIONS}
_KEY_LENGTH = 3


class Names:
    """The restaurants, attractions and accommodations of a row's cities."""

    def __init__(self, reference: Reference) -> None:
        self._tables: dict[tuple[str, str], dict[str, str]] = {}
        self._texts: dict[tuple[str, str], str] = {}
        # The kind of each name, among the places of one kind or, under None, of any.
        self._kinds: dict[str | None, dict[str, str]] = {kind: {} for kind in (None, *PLACE_KINDS)}
        for city in reference.cities:
            for kind in PLACE_KINDS:
                listing = reference.listing(kind, city)
                names = [row.name.strip() for row in listing.rows] if listing else []
                self._texts[kind, city] = "\n".join(names)
                self._tables[kind, city] = table = dict.fromkeys(names, kind)
                self._kinds[kind] |= table
        for table in reversed(self._tables.values()):  # the first table with a name gives its kind
            self._kinds[None] |= table
        self._by_start: dict[str, list[str]] = {}
        longest_first = sorted(filter(None, self._kinds[None]), key=len, reverse=True)
        self._short = [name for name in longest_first if len(name) < _KEY_LENGTH]
        for name in longest_first:
            self._by_start.setdefault(name[:_KEY_LENGTH], []).append(name)
        for names in self._by_start.values() if self._short else ():
            names += self._short
        # Longest first. These would be torn apart as lines or as the cells of a table.
        fragile = [name for table in self._tables.values() for name in table if "\n" in name or "|" in name]
        self.fragile = sorted(dict.fromkeys(fragile), key=len, reverse=True)

    def at(self, text: str, position: int, kind: str | None = None) -> tuple[str, str] | None:
        """The kind and name of the longest listed place that is written at `position`, in whole words."""
        for name in self._by_start.get(text[position : position + _KEY_LENGTH], self._short):
            if text.startswith(name, position) and name in self._kinds[kind]:
                end = position + len(name)
                if not (text[end : end + 1].isalnum() and text[end - 1].isalnum()):
                    return self._kinds[kind][name], name
        return None

    def lists(self, city: str) -> bool:
        return (RESTAURANTS, city) in self._tables

    def has(self, kind: str, city: str, name: str) -> bool:
        """Whether the city lists exactly this name."""
        return name in self._tables.get((kind, city), ())

    def has_part(self, kind: str, city: str, words: str) -> bool:
        """Whether the words are part of a name in the city's table."""
        return words in self._texts.get((kind, city), "")


_NO_NAMES = Names(Reference())
_NAMES: WeakKeyDictionary[Reference, Names] = WeakKeyDictionary()


def names_of(request: Request | None) -> Names:
    if request is None:
        return _NO_NAMES
    names = _NAMES.get(request.reference)
    if names is None:
        names = _NAMES[request.reference] = Names(request.reference)
    return names
