"""Files on disk: the cache folder, atomic writes and content hashes."""

import hashlib
import os
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from .errors import InputError

_WORTH_REMEMBERING = 32 * 2**20  # a smaller file is hashed again faster than anyone notices


def cache_folder(*parts: str) -> Path:
    """A folder under `TRAVELPLANNER_CACHE`, by default `$HF_HOME/travelplanner`, made if need be."""
    default_home = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    root = os.environ.get("TRAVELPLANNER_CACHE") or Path(os.environ.get("HF_HOME") or default_home, "travelplanner")
    folder = Path(root, *parts).expanduser().absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Can't create the cache folder {folder} ({error.strerror}). "
            "Set TRAVELPLANNER_CACHE to a folder that you can write to."
        ) from error
    return folder


@contextmanager
def atomic_file(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file to write to, which takes the place of `path` only once it is whole."""
    target = Path(os.path.realpath(path))
    if Path(path).is_char_device() or Path(path).is_fifo():  # /dev/stdout and its kind can't be replaced
        with open(path, "wb") as stream:
            yield stream
        return
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(partial, "xb") as file:
            yield file
        os.replace(partial, target)
    except OSError as error:
        if error.errno is None or error.filename not in (None, str(partial), str(target.parent)):
            raise
        advice = "Make room, or choose another path"
        raise OSError(error.errno, f"Can't write {path}: {error.strerror}. {advice}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    with atomic_file(path) as file:
        # Model text may hold lone surrogates, which UTF-8 can't.
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


def short_digest(text: str, length: int = 12) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:length]


def stamp(path: str) -> tuple[int, ...]:
    """Changes whenever the file does. It is empty if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


class StoredFile(NamedTuple):
    """A file, or a member of a zip archive."""

    path: str
    member: str | None = None

    def __str__(self) -> str:
        return f"{self.member} in {self.path}" if self.member else self.path

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.member is None:
            with open(self.path, "rb") as file:
                yield file
            return
        try:
            with zipfile.ZipFile(self.path) as archive, archive.open(self.member) as member:
                yield member
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InputError(f"{self} is damaged ({error}). Download the archive again.") from error

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()

    def sha256(self) -> str:
        """A large file's hash is remembered on disk for as long as the file is unchanged."""
        if os.path.getsize(self.path) < _WORTH_REMEMBERING:
            return self._hash()
        state = str(stamp(self.path))
        note = cache_folder("hashes") / short_digest(f"{os.path.realpath(self.path)}|{self.member}", 32)
        with suppress(OSError, ValueError):
            digest, noted_state = note.read_text().split(" ", 1)
            if noted_state == state:
                return digest
        digest = self._hash()
        with suppress(OSError):  # it only saves time
            write_atomically(note, f"{digest} {state}")
        return digest

    def _hash(self) -> str:
        digest = hashlib.sha256()
        with self.open() as file:
            while block := file.read(2**20):
                digest.update(block)
        return digest.hexdigest()
