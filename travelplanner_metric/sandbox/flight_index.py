"""The flights table as one file that processes share by memory mapping.

The file holds the rows as text; then, as unsigned 64-bit integers, each row's offset and the end of the last,
the keys by number, the keys by route, and the number of rows. A key is a CRC-32 above a row's position, so
sorting the keys puts equal values together, in table order.
"""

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
    column_key,
    encoding_of,
    find_header,
    require_columns,
    short_digest,
)
from ..data import FLIGHTS, LAYOUTS, Flight, number

_FORMAT = f"v1-{sys.byteorder}"
_SEPARATOR = "\x1f"
_COLUMNS = list(LAYOUTS[FLIGHTS].columns)
_ROUTE = ("OriginCityName", "DestCityName", "FlightDate")
_PATTERNS = {
    "Price": (r"^\d+(\.\d+)?$", "a plain number"),
    "Distance": (r"^\d+(\.\d+)?$", "a plain number"),
    "FlightDate": (r"^\d{4}-\d\d-\d\d$", "a date as YYYY-MM-DD"),
}


class FlightIndex:
    def __init__(self, path: Path) -> None:
        with open(path, "rb") as file:
            self._text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if len(self._text) % 8:
            raise ValueError("the index is cut off")
        words = memoryview(self._text).cast("Q")
        count = words[-1]
        start = len(words) - 3 * count - 2
        if start < 0 or (words[start + count] + 7) // 8 != start:
            raise ValueError("the index is damaged")
        self._offsets = words[start : start + count + 1]
        self._by_number = words[-1 - 2 * count : -1 - count]
        self._by_route = words[-1 - count : -1]

    def get(self, flight_number: str, default: Sequence[Flight] = ()) -> Sequence[Flight]:
        """The flights with that number."""
        candidates = self._candidates(self._by_number, flight_number)
        return [flight for flight in candidates if flight.flight_number == flight_number] or default

    def search(self, origin: str, destination: str, date: str) -> list[Flight]:
        route = origin, destination, date
        candidates = self._candidates(self._by_route, _SEPARATOR.join(route))
        return [flight for flight in candidates if (flight.origin, flight.destination, flight.date) == route]

    def spread(self, count: int) -> list[Flight]:
        """Up to that many flights, evenly spaced through the table."""
        rows = len(self._by_number)
        return [self._row(row) for row in range(0, rows, -(-rows // count))]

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
    folder = cache_folder("flights")
    prefix = short_digest(str(source))
    path = folder / f"{prefix}-{source.sha256()[:16]}-{_FORMAT}.index"
    with suppress(OSError, ValueError):
        return FlightIndex(path)

    from filelock import FileLock

    with FileLock(folder / f"{prefix}.lock"):
        with suppress(OSError, ValueError):  # another process built it meanwhile
            return FlightIndex(path)
        for outdated in (*folder.glob(f"{prefix}-*-{_FORMAT}.index"), *folder.glob(f".{prefix}-*.partial")):
            with suppress(OSError):
                outdated.unlink()
        with atomic_file(path) as file:
            _write_index(source, file)
        return FlightIndex(path)


def _write_index(source: StoredFile, file: IO[bytes]) -> None:
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc
    from tqdm.auto import tqdm

    def checksums(values: Any) -> Any:
        return np.fromiter(map(zlib.crc32, values.cast(pa.binary()).to_pylist()), np.uint64, len(values))

    lengths, numbers, routes = [], [], []
    with tqdm(desc="Indexing flights", unit=" rows", unit_scale=True, delay=1) as progress:
        for columns in _read_batches(source):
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


def _read_batches(source: StoredFile) -> Iterator[dict[str, Any]]:
    """The table's columns as text, some rows at a time, without the rows that have an empty cell."""
    import pyarrow as pa
    import pyarrow.compute as pc
    from pyarrow import csv

    with source.open() as file:
        start = file.read(2**16)
    encoding = encoding_of(start)
    header = find_header(start.decode(encoding, errors="replace"), _COLUMNS)
    require_columns(header, _COLUMNS, str(source))
    names = [str(header.keys.index(column_key(column))) for column in _COLUMNS]
    reading = csv.ReadOptions(
        column_names=[str(position) for position in range(len(header.keys))],
        skip_rows=header.lines_before + 1,
        encoding=encoding.removesuffix("-sig"),
        block_size=2**22,
        use_threads=False,
    )
    converting = csv.ConvertOptions(
        include_columns=names, column_types=dict.fromkeys(names, pa.string()), strings_can_be_null=True
    )
    try:
        with source.open() as file:
            for batch in csv.open_csv(file, reading, csv.ParseOptions(delimiter=header.delimiter), converting):
                columns = dict(zip(_COLUMNS, batch.drop_null().columns, strict=True))
                for column, (pattern, expected) in _PATTERNS.items():
                    values = pc.unique(columns[column])
                    if wrong := values.filter(pc.invert(pc.match_substring_regex(values, pattern))).to_pylist():
                        raise ValueError(f"{column} has {wrong[0]!r}, which is not {expected}")
                if len(columns["Price"]):
                    yield columns
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            f"{source} can't be read: {error}. Correct it, or restore the file with `travelplanner download`."
        ) from None
