"""Rewrites a JSON plan that isn't in upstream's format: its keys, and its values that are lists or objects.

A plan with upstream's keys stays as it is, so that it scores the same as a string and as a list. A value that is
text is never touched, and no missing key is added.
"""

from collections.abc import Iterator
from typing import Any

from ..data import FIELDS, PLAN_FIELDS, Request
from .days import known_cities
from .labels import GROUP, NAME, label_of
from .names import KIND_OF_FIELD, names_of
from .places import Place, PlaceReader
from .travel import find_route, stated_cities, written_transport

_FIELD_KEYS = frozenset(PLAN_FIELDS)
_USUAL_KEYS = _FIELD_KEYS | {"day", "days"}


def in_shape(days: list[Any], request: Request | None) -> list[Any]:
    objects = [day for day in days if isinstance(day, dict)]
    keys = {key for day in objects for key in day}
    if keys <= _USUAL_KEYS:
        return days
    if any(key != key.strip() for key in keys):
        days = [_trimmed(day) if isinstance(day, dict) else day for day in days]
    absent = _FIELD_KEYS - {key.strip() for key in keys}
    if not absent or not any(label_of(key) in absent or label_of(key) == GROUP for key in keys):
        return days
    days = [_renamed(day, absent) if isinstance(day, dict) else day for day in days]
    for day in days:
        if isinstance(day, dict):
            for field in FIELDS:
                if isinstance(value := day.get(field), (list, dict)) and value:
                    day[field] = _as_text(field, value, day.get("current_city"), request)
    return days


def _trimmed(day: dict[str, Any]) -> dict[str, Any]:
    return {key if key.strip() in day else key.strip(): value for key, value in day.items()}


def _renamed(day: dict[str, Any], absent: frozenset[str]) -> dict[str, Any]:
    renamed: dict[str, Any] = {}
    for key, value in day.items():
        label = label_of(key)
        if label == GROUP and isinstance(value, dict) and any(label_of(meal) in absent for meal in value):
            renamed |= _renamed(value, absent)
        elif label in absent and label in renamed:  # as with a morning and an afternoon attraction
            earlier = renamed[label]
            renamed[label] = earlier if isinstance(earlier, list) else [earlier]
            renamed[label].append(value)
        else:
            renamed[label if label and label in absent else key.lower() if key.lower() in _USUAL_KEYS else key] = value
    return renamed


def _as_text(field: str, value: Any, current_city: object, request: Request | None) -> Any:
    cities = known_cities(request)
    today = stated_cities(current_city, cities) if isinstance(current_city, str) else ()
    cities += today
    if field == "transportation":
        text = ", ".join(_facts(value))
        leg = find_route(text, cities, None) or ((today[0], today[1]) if len(today) == 2 else None)
        return written_transport(text, leg) or value
    reader, kind = PlaceReader(names_of(request), cities), KIND_OF_FIELD[field]
    places: list[Place] = []
    for item in _items(value):
        if isinstance(item, str):
            places += reader.attractions(item) if field == "attraction" else filter(None, [reader.place(item, kind)])
            continue
        texts = (
            {label_of(key): text for key, text in item.items() if isinstance(text, str)}
            if isinstance(item, dict)
            else {}
        )
        name = texts.get(NAME) or texts.get(field)
        if name is None:
            return value  # it fails as it stands, where leaving the item out might pass
        if place := reader.place(name, kind):
            places.append(Place(place.name, place.city or texts.get("current_city")))
    written = [reader.written(place, kind, today) for place in places]
    return ("".join(f"{place};" for place in written) if field == "attraction" else "; ".join(written)) or "-"


def _items(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _items(item)
    else:
        yield value


def _facts(value: Any, key: str = "") -> Iterator[str]:
    for item in _items(value):
        if isinstance(item, dict):
            for name, part in item.items():
                yield from _facts(part, name[:40].replace("_", " ").title())
        elif item is not None:
            yield f"{key}: {item}" if key else str(item)
