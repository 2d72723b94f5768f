"""Keeps the parsed rows of an official CSV file. Parsing is a quarter of the time of a whole score."""

import hashlib
import marshal
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from travelplanner_metric.core import RELEASE, InputError, cache_folder, write_atomically
from travelplanner_metric.data import SPLIT_FILES

from .columns import FORMAT_VERSION

_CHECKSUM_BYTES = 4


def cached_rows(split: str, data: bytes) -> list[dict[str, Any]] | None:
    """None if they aren't there, or were changed after they were written."""
    with suppress(OSError, InputError):
        if path := _path(split, data):
            stored = memoryview(path.read_bytes())
            if stored[:_CHECKSUM_BYTES] == _checksum(path, stored[_CHECKSUM_BYTES:]):
                rows: list[dict[str, Any]] = marshal.loads(stored[_CHECKSUM_BYTES:])
                return rows
    return None


def cache_rows(split: str, data: bytes, rows: list[dict[str, Any]]) -> None:
    with suppress(OSError, InputError):  # it only saves time
        if path := _path(split, data):
            content = marshal.dumps(rows)
            write_atomically(path, _checksum(path, content) + content)


def _path(split: str, data: bytes) -> Path | None:
    digest = hashlib.sha256(data).hexdigest()
    if digest not in SPLIT_FILES[split].sha256:
        return None
    return cache_folder("rows") / f"{digest[:16]}-{RELEASE}-{FORMAT_VERSION}-crc.{sys.implementation.cache_tag}"


def _checksum(path: Path, content: bytes | memoryview) -> bytes:
    """It covers the name too, so one split's file can't stand in for another's."""
    return zlib.crc32(content, zlib.crc32(path.name.encode())).to_bytes(_CHECKSUM_BYTES, "big")
