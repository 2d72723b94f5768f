"""`travelplanner download`"""

import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from travelplanner_metric.core import DownloadError, StoredFile, atomic_file, warn
from travelplanner_metric.data import SPLIT_FILES, TABLE_FILES, UpstreamFile
from travelplanner_metric.sandbox import download


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--output", default="travelplanner-data", help="the folder to fill (default: %(default)s)")


def run(arguments: Namespace) -> None:
    folder = Path(arguments.output).expanduser()
    failed = []
    for file in (*SPLIT_FILES.values(), *TABLE_FILES.values()):
        try:
            _save(file, folder / file.path)
            print(f"Have {folder / file.path}", file=sys.stderr)
        except DownloadError as error:
            warn(str(error))
            failed.append(file.path)
    if failed:
        raise DownloadError(f"{folder} still lacks {', '.join(failed)}. Run this again to fetch only those.")
    print(f"Pass {folder} as --source and --database, or set TRAVELPLANNER_SOURCE and TRAVELPLANNER_DATABASE to it.")


def _save(file: UpstreamFile, target: Path) -> None:
    present = StoredFile(str(target)).sha256() if target.is_file() else None
    if present in file.sha256:
        return
    fetched = download(file)
    if present and present != StoredFile(fetched).sha256():
        kept = shutil.copy(target, target.with_name(f"{target.name}.{present[:8]}.bak"))
        warn(f"{target} was not upstream's file. It is kept as {kept}.")
    with open(fetched, "rb") as original, atomic_file(target) as copy:
        shutil.copyfileobj(original, copy)
