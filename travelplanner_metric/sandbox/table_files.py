"""Finds the database's tables in a folder or a zip archive: where upstream keeps them, or else by their names."""

import os
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from ..core import InputError, MissingPathError, StoredFile, listed
from ..data import TABLE_FILES

TABLE_NAMES = {name: PurePosixPath(file.path).name for name, file in TABLE_FILES.items()}

_TABLE_PATHS = {name: file.path.removeprefix("database/") for name, file in TABLE_FILES.items()}
_DEEPEST_FOLDER = 3  # TravelPlanner/database/flights
_WAY_OUT = 'Get the database with `travelplanner download`, or use "reference" to score from the rows alone.'


def find_tables(path: str, named: str) -> tuple[list[str], dict[str, StoredFile]]:
    """The paths whose change would matter, and the tables that are there."""
    if os.path.isdir(path):
        watched, files = _in_folder(path, named)
    elif os.path.exists(path):
        watched, files = [path], _in_zip(path, named)
    else:
        raise MissingPathError(f"The database {named} doesn't exist. {_WAY_OUT}")
    if not files:
        raise InputError(f"{named} holds none of the database's tables: {', '.join(TABLE_NAMES.values())}. {_WAY_OUT}")
    return watched, files


def _in_folder(folder: str, named: str) -> tuple[list[str], dict[str, StoredFile]]:
    root = os.path.join(folder, "database") if os.path.isdir(os.path.join(folder, "database")) else folder
    usual = {name: os.path.join(root, *relative.split("/")) for name, relative in _TABLE_PATHS.items()}
    found = {name: file for name, file in usual.items() if os.path.isfile(file)}
    watched = set(usual.values())
    if others := [name for name in usual if name not in found]:
        candidates = list(_files_under(folder, _DEEPEST_FOLDER))
        found |= {name: file for name in others if (file := _by_name(name, candidates, named))}
        watched |= {*found.values(), *(os.path.join(root, TABLE_NAMES[name]) for name in others)}
    return sorted(watched), {name: StoredFile(found[name]) for name in usual if name in found}


def _files_under(folder: str, depth: int) -> Iterator[str]:
    _, folders, files = next(os.walk(folder), (folder, [], []))
    yield from (path for name in files if _is_a_table_s(name) and os.path.isfile(path := os.path.join(folder, name)))
    for name in folders if depth else ():
        if not name.startswith((".", "__")):
            yield from _files_under(os.path.join(folder, name), depth - 1)


def _is_a_table_s(file_name: str) -> bool:
    return file_name.lower() in map(str.lower, TABLE_NAMES.values())


def _in_zip(path: str, named: str) -> dict[str, StoredFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [name for name in archive.namelist() if "__MACOSX" not in name]
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        raise InputError(f"The database {named} is neither a folder nor a whole zip file. {_WAY_OUT}") from None
    files = {}
    for name, relative in _TABLE_PATHS.items():
        usual = [member for member in members if f"/{member}".replace("\\", "/").endswith(f"/{relative}")]
        if member := min(usual, key=len) if usual else _by_name(name, members, named):
            files[name] = StoredFile(path, member)
    return files


def _by_name(table: str, paths: Iterable[str], named: str) -> str | None:
    """The file with the table's name, in any case, that is nearest the top."""
    parts = {path: path.replace("\\", "/").lower().split("/") for path in paths}
    depths = {path: len(steps) for path, steps in parts.items() if steps[-1] == TABLE_NAMES[table].lower()}
    nearest = sorted(path for path, depth in depths.items() if depth == min(depths.values()))
    if len(nearest) > 1:
        raise InputError(
            f"{named} holds several tables of {table}: {listed(nearest)}. Name the folder of the one to use, "
            "or remove the others."
        )
    return nearest[0] if nearest else None
