"""A small invented travel world in upstream's file formats. It is for trying things out, never for results."""

import hashlib

from travelplanner_metric.core import cache_folder, write_atomically

from .files import sample_files
from .trips import TRIPS

__all__ = ["TRIPS", "sample_folder"]


def sample_folder() -> str:
    """A source folder with the three splits, `database/`, `solutions/` and `example_submission.jsonl`."""
    files = sample_files()
    folder = cache_folder(f"sample-{hashlib.sha256(b''.join(files.values())).hexdigest()[:12]}")
    for name, content in files.items():
        path = folder / name
        if not path.is_file() or path.read_bytes() != content:
            write_atomically(path, content)
    return str(folder)
