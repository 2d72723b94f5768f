"""Reads text and CSV as editors and spreadsheets save them."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from .errors import InputError, listed, quoted

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DELIMITERS = ",;\t|"
_HEADER_SEARCH_LINES = 10
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_LONGEST_CELL = 2**31 - 1


def encoding_of(start: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    if b"\0" in start[:2] and start[:2] != b"\0\0":
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32. Guessing a legacy code page would garble names, and so change verdicts."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise InputError(f"{name} is a workbook or an archive. Unpack it, or save it as CSV in UTF-8.")
    try:
        return data.decode(encoding_of(data[:4])).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: the text is not UTF-8 or UTF-16. Save the file again with the encoding UTF-8."
        ) from None


def column_key(name: str) -> str:
    """Column names and keys are the same whatever their case and spacing."""
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


class Header(NamedTuple):
    delimiter: str
    lines_before: int
    keys: list[str]
    is_spaced: bool  # a space follows each delimiter


def find_header(text: str, known: Iterable[str]) -> Header:
    """The delimiter and the line, near the top, that give the most known column names."""
    wanted = set(map(column_key, known))
    candidates = []
    for index, line in zip(range(_HEADER_SEARCH_LINES), _LINE.finditer(text), strict=False):
        for delimiter in _DELIMITERS:
            start = line[0][:10_000].replace("\0", "").rstrip("\r\n")
            cells = next(csv.reader([start], delimiter=delimiter, skipinitialspace=True), [])
            is_spaced = 0 < start.count(delimiter) == start.count(f"{delimiter} ")
            candidates.append(Header(delimiter, index, [column_key(cell) for cell in cells], is_spaced))
    return max(candidates, key=lambda header: len(wanted.intersection(header.keys)))


def require_columns(header: Header, required: Sequence[str], name: str) -> None:
    if missing := [column for column in required if column_key(column) not in header.keys]:
        raise InputError(
            f"{name} lacks the column{'s' * (len(missing) > 1)} {', '.join(missing)}. Its header has "
            f"{listed([quoted(key) for key in header.keys]) or 'nothing'}. Use upstream's file, or restore the header."
        )


def csv_rows(text: str, header: Header, name: str) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row under the header. Empty rows are skipped."""
    if repeated := [key for key in header.keys if key and header.keys.count(key) > 1]:
        raise InputError(f"{name} has two columns named {quoted(repeated[0])}. Remove or rename one.")
    if csv.field_size_limit() < _LONGEST_CELL:
        csv.field_size_limit(_LONGEST_CELL)
    lines = io.StringIO(text, newline="")
    skipped = header.lines_before + 1
    for _ in range(skipped):
        lines.readline()
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=header.is_spaced, strict=True)
    width, line = len(header.keys), skipped + 1
    try:
        for cells in reader:
            if cells and (cells[-1].strip() or any(map(str.strip, cells))):
                if len(cells) != width and (any(cells[width:]) or any(header.keys[len(cells) :])):
                    raise csv.Error(f"it has {len(cells)} cells where the header has {width}")
                yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: not a CSV row ({error}). The file may be cut off, or a spreadsheet may have "
            "split a long cell. Restore the original file, or correct that row."
        ) from None


def csv_columns(data: bytes, columns: Sequence[str], name: str) -> Iterator[tuple[int, Sequence[str]]]:
    """For each row: its line number, and its cells in `columns`."""
    text = decode(data, name)
    header = find_header(text, columns)
    require_columns(header, columns, name)
    pick = itemgetter(*(header.keys.index(column_key(column)) for column in columns))
    return ((line, pick(cells)) for line, cells in csv_rows(text, header, name))
