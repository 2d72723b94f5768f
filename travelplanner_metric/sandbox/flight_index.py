"""The flights table as one file that processes share by memory mapping.

The file holds the rows as text; then, as unsigned 64-bit integers, each row's offset and the end of the last,
the keys by number, the keys by route, and the number of rows. A key is a CRC-32 above a row's position, so
sorting the keys puts equal values together, in table order.
"""

import errno
import mmap
import sys
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from ..core import (
    InputError,
    StoredFile,
    atomic_file,
    cache_folder,
    note_digest,
    noted_digest,
    short_digest,
    stamp,
    warn,
)
from ..data import Flight, number
from .flight_rows import flight_batches

_FORMAT = f"v1-{sys.byteorder}"
_SEPARATOR = "\x1f"
_AS_WRITTEN = "as written"
_ROUTE = ("OriginCityName", "DestCityName", "FlightDate")


class FlightIndex:
    def __init__(self, file: IO[bytes], path: Path | None = None) -> None:
        """`path` is the file's, unless it is a temporary one."""
        self._path = None if path is None else str(path)
        self._stamp = () if self._path is None else stamp(self._path)
        self._text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        words = memoryview(self._text).cast("Q")
        count = words[-1]
        start = len(words) - 3 * count - 2
        self._offsets = words[start : start + count + 1]
        self._by_number = words[-1 - 2 * count : -1 - count]
        self._by_route = words[-1 - count : -1]

    def has_changed(self) -> bool:
        """A change to a mapped file shows at once in every process that has it open."""
        return self._path is not None and stamp(self._path) != self._stamp

    def get(self, flight_number: str, default: Sequence[Flight] = ()) -> Sequence[Flight]:
        """The flights with that number."""
        candidates = self._candidates(self._by_number, flight_number)
        return [flight for flight in candidates if flight.flight_number == flight_number] or default

    def search(self, origin: str, destination: str, date: str) -> list[Flight]:
        route = origin, destination, date
        candidates = self._candidates(self._by_route, _SEPARATOR.join(route))
        return [flight for flight in candidates if (flight.origin, flight.destination, flight.date) == route]

    def spread(self, count: int) -> list[Flight]:
        """Up to that many flights from all over the table. They go by checksum, so no pattern in its order matters."""
        step = -(-len(self._by_number) // count)
        return [self._row(key & 0xFFFFFFFF) for key in self._by_number[::step]]

    def _candidates(self, keys: memoryview, value: str) -> Iterator[Flight]:
        checksum = zlib.crc32(value.encode(errors="replace"))
        position = bisect_left(keys, checksum << 32)
        while position < len(keys) and keys[position] >> 32 == checksum:
            yield self._row(keys[position] & 0xFFFFFFFF)
            position += 1

    def _row(self, row: int) -> Flight:
        cells: list[Any] = self._text[self._offsets[row] : self._offsets[row + 1]].decode().split(_SEPARATOR)
        cells[1], cells[-1] = number(cells[1]), number(cells[-1])
        return Flight._make(cells)


def open_flight_index(source: StoredFile) -> FlightIndex:
    """The index of that table. Its name has the table's hash, so a changed table is indexed again."""
    prefix = short_digest(str(source))
    name = f"{prefix}-{source.sha256()[:16]}-{_FORMAT}.index"
    try:
        path = cache_folder("flights") / name
    except InputError:
        return _outside_the_cache(source)
    try:
        return _if_unchanged(path) or _in_the_cache(source, path, prefix)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        return _outside_the_cache(source)


def _if_unchanged(path: Path) -> FlightIndex | None:
    """The index, if it has the hash that was noted when it was written."""
    with suppress(OSError), open(path, "rb") as file:
        if (digest := noted_digest(path.name, _AS_WRITTEN)) and digest == StoredFile(str(path)).sha256():
            return FlightIndex(file, path)
    return None


def _in_the_cache(source: StoredFile, path: Path, prefix: str) -> FlightIndex:
    from filelock import FileLock

    with FileLock(path.with_name(f"{prefix}.lock")):
        if index := _if_unchanged(path):  # another process built it meanwhile
            return index
        if path.exists() and noted_digest(path.name, _AS_WRITTEN):
            warn(f"The flight index {path} was changed after it was written, and is built again.")
        for outdated in (*path.parent.glob(f"{prefix}-*-{_FORMAT}.index"), *path.parent.glob(f".{prefix}-*.partial")):
            with suppress(OSError):
                outdated.unlink()
        with atomic_file(path) as file:
            _write_index(source, file)
        note_digest(path.name, _AS_WRITTEN, StoredFile(str(path)).sha256())
        with open(path, "rb") as file:
            return FlightIndex(file, path)


def _outside_the_cache(source: StoredFile) -> FlightIndex:
    import tempfile

    warn(
        f"The cache has no sound index of {source} and can't be written, so each process makes its own. "
        "To save that time, set TRAVELPLANNER_CACHE to a folder that you can write to."
    )
    with tempfile.TemporaryFile() as file:
        _write_index(source, file)
        file.flush()
        return FlightIndex(file)


def _write_index(source: StoredFile, file: IO[bytes]) -> None:
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc
    from tqdm.auto import tqdm

    def checksums(values: Any) -> Any:
        return np.fromiter(map(zlib.crc32, values.cast(pa.binary()).to_pylist()), np.uint64, len(values))

    lengths, numbers, routes = [], [], []
    with tqdm(desc="Indexing flights", unit=" rows", unit_scale=True, delay=1) as progress:
        for columns in flight_batches(source):
            rows = pc.binary_join_element_wise(*columns.values(), _SEPARATOR)
            file.write(pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "")[0].as_buffer())
            lengths.append(pc.binary_length(rows).to_numpy())
            numbers.append(checksums(columns["Flight Number"]))
            routes.append(checksums(pc.binary_join_element_wise(*map(columns.get, _ROUTE), _SEPARATOR)))
            progress.update(len(rows))
    if not lengths:
        raise InputError(f"{source} has no usable rows. Restore it with `travelplanner download`, or remove it.")

    offsets = np.cumsum(np.concatenate([[0], *lengths]), dtype=np.uint64)
    positions = np.arange(len(offsets) - 1, dtype=np.uint64)
    file.write(bytes(-int(offsets[-1]) % 8))
    file.write(offsets.data)
    for keys in (numbers, routes):
        file.write(np.sort(np.concatenate(keys) << np.uint64(32) | positions).data)
    file.write(len(positions).to_bytes(8, sys.byteorder))
