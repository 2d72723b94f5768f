"""Recognises a split of the benchmark by its queries."""

from collections.abc import Sequence

from ..core import short_digest
from .known_queries import KNOWN_SPLITS
from .query import Query


def labels_digest(queries: Sequence[Query]) -> str:
    return short_digest("".join(sorted({query.digest for query in queries})))


def reordered_split(queries: Sequence[Query]) -> str | None:
    """The name of the known split whose queries these are, if they aren't in its order."""
    known = KNOWN_SPLITS.get(labels_digest(queries))
    order = short_digest("".join(dict.fromkeys(query.digest for query in queries)))
    return known.name if known and known.order_digest != order else None
