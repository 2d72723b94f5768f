"""Files on disk: the cache folder, and content hashes."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from .errors import InputError
from .writing import write_atomically

_WORTH_REMEMBERING = 32 * 2**20  # a smaller file is hashed again faster than anyone notices
_ENCRYPTED = 0x1  # among a zip member's flags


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


def short_digest(text: str, length: int = 12) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:length]


def stamp(path: str) -> tuple[int, ...]:
    """Changes whenever the file does. It is empty if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def note_digest(subject: str, state: str, digest: str) -> None:
    """Remembers a file's hash on disk, if the cache can be written."""
    with suppress(OSError, InputError):
        write_atomically(cache_folder("hashes") / short_digest(subject, 32), _note(subject, state, digest))


def noted_digest(subject: str, state: str) -> str | None:
    """None if there is no note, if it was made in another state, or if it was changed after it was written."""
    with suppress(OSError, ValueError):
        note = (cache_folder("hashes") / short_digest(subject, 32)).read_text()
        if note == _note(subject, state, digest := note.partition(" ")[0]):
            return digest
    return None


def _note(subject: str, state: str, digest: str) -> str:
    return f"{digest} {short_digest(f'{subject}|{state}|{digest}', 32)}"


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
            with zipfile.ZipFile(self.path) as archive, self._member_of(archive, self.member) as member:
                yield member
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InputError(f"{self} is damaged ({error}). Download the archive again.") from error

    def _member_of(self, archive: zipfile.ZipFile, member: str) -> IO[bytes]:
        try:
            return archive.open(member)
        except RuntimeError as error:  # NotImplementedError is one too
            is_encrypted = archive.getinfo(member).flag_bits & _ENCRYPTED
            cause = (
                "is encrypted" if is_encrypted else "is compressed in a way that Python can't read, such as Deflate64"
            )
            raise InputError(
                f"{self} {cause}. Unpack the archive with another program, and pass its folder."
            ) from error

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()

    def sha256(self) -> str:
        """A large file's hash is remembered on disk for as long as the file is unchanged."""
        if os.path.getsize(self.path) < _WORTH_REMEMBERING:
            return self._hash()
        subject, state = f"{os.path.realpath(self.path)}|{self.member}", str(stamp(self.path))
        if (digest := noted_digest(subject, state)) is None:
            note_digest(subject, state, digest := self._hash())
        return digest

    def _hash(self) -> str:
        digest = hashlib.sha256()
        with self.open() as file:
            while block := file.read(2**20):
                digest.update(block)
        return digest.hexdigest()
