"""Writes a file so that nothing is lost: not its old content if the write fails, nor who may read it."""

import os
import shutil
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_MOST_LINKS = 8


@contextmanager
def atomic_file(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file to write to, which takes the place of `path` only once it is whole. A stream is written to as it is."""
    given = Path(os.path.expanduser(path))
    if (stream := _stream(given)) is not None:
        with stream:
            yield stream
        return
    target = Path(os.path.realpath(given))
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        mode = 0o600 if target.is_file() else 0o666  # nobody else may open it before it has the old file's permissions
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            keep_permissions(target, partial)
            yield file
        os.replace(partial, target)
    except OSError as error:
        if error.errno is None or str(error.filename) not in ("None", str(partial), str(target.parent)):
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


def keep_permissions(old: Path, new: Path) -> None:
    """Gives `new` the owner, mode and access lists of the file that it is to replace, if there is one."""
    if not old.is_file():
        return
    status = old.stat()
    if hasattr(os, "chown"):  # not on Windows
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(new, owner, group)
    with suppress(OSError):  # some file systems have no permissions
        shutil.copystat(old, new)
        os.utime(new)
        if new.stat().st_gid != status.st_gid:  # what the old group might do isn't for another
            new.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_IRWXG)


def _stream(path: Path) -> IO[bytes] | None:
    """What can't be replaced: a pipe, a device, or one of this process's own descriptors."""
    if (descriptor := _descriptor(path)) is None:
        return open(path, "wb") if path.is_char_device() or path.is_fifo() else None
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    try:
        # Opening /dev/stdout by its name would empty the file that the shell is appending to.
        return open(os.dup(descriptor), "wb")
    except OSError as error:
        raise OSError(error.errno, f"Can't write {path}: it is closed. Choose another path.") from None


def _descriptor(path: Path) -> int | None:
    """1 for /dev/stdout, /dev/fd/1, /proc/self/fd/1, or a link to one of them."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / os.readlink(path)
    return None
