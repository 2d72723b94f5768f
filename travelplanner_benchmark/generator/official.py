"""Finds the trips of the benchmark's own queries, which a new query must not repeat."""

from pathlib import Path

from travelplanner_metric.core import DownloadError, InputError, csv_columns, quoted, read_literal, warn
from travelplanner_metric.data import CITIES, SPLIT_FILES
from travelplanner_metric.sandbox import Database, download

from ..dataset import SPLITS, GeneratedSet, Source, is_generated, is_sample_source, source_folder
from ..sample import TRIPS, sample_folder
from .options import read_day
from .trips import Trip

SAMPLE_TRIPS = frozenset(Trip(trip.org, trip.dest, tuple(trip.dates)) for trips in TRIPS.values() for trip in trips)


def trips_to_avoid(source: Source, database: Database) -> dict[str, frozenset[Trip]]:
    """By the name of their split. The sample's are not among them, since those are always avoided."""
    avoided = {}
    named = None if source is None else source_folder(source)
    if named and is_generated(named):
        earlier = GeneratedSet(named)
        for split in earlier.splits:
            rows = earlier.iter_rows(split, columns=Trip._fields)
            avoided[f"generated {split}"] = frozenset(
                Trip(row["org"], row["dest"], tuple(row["dates"])) for row in rows
            )
    if _is_upstream_s(named):
        folder = named
    elif database.is_sample:
        return avoided
    else:
        folder = next(filter(_is_upstream_s, [_from_environment(), *_folders_around(database)]), None)
    files = {split: path for split in SPLITS if (path := _csv_file(folder, split))}
    if folder and not files:
        raise InputError(f"The source {folder} has none of upstream's CSV files. `travelplanner download` gets them.")
    if missing := [split for split in SPLITS if split not in files]:
        warn(
            f"The benchmark's {' and '.join(missing)} queries are not at hand, so a new query may share a trip with "
            "one. To rule that out, name the folder that `travelplanner download` makes as the source."
        )
    return avoided | {split: _trips_in(path) for split, path in files.items()}


def _is_upstream_s(folder: Path | None) -> bool:
    return folder is not None and not is_generated(folder) and folder != Path(sample_folder())


def _from_environment() -> Path | None:
    return None if is_sample_source(None) else source_folder(None)


def _folders_around(database: Database) -> list[Path]:
    """A downloaded folder has the splits beside `database/`."""
    folders = Path(database.files[CITIES].path).parents[:3] if CITIES in database.files else ()
    return [folder for folder in folders if any(_csv_file(folder, split) for split in SPLITS)]


def _csv_file(folder: Path | None, split: str) -> Path | None:
    try:
        path = folder / SPLIT_FILES[split].path if folder else Path(download(SPLIT_FILES[split]))
    except DownloadError:
        return None
    return path if path.is_file() else None


def _trips_in(path: Path) -> frozenset[Trip]:
    """Reads these three columns only: the test split's requests are never looked at."""
    trips = set()
    for line, (org, dest, cell) in csv_columns(path.read_bytes(), ("org", "dest", "date"), str(path)):
        try:
            dates = tuple(read_day(day).isoformat() for day in read_literal(cell))
        except (ValueError, TypeError):
            raise InputError(f"{path}, line {line}: {quoted(cell)} is not a list of dates. Restore the file.") from None
        trips.add(Trip(org.strip(), dest.strip(), dates))
    return frozenset(trips)
