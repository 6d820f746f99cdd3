"""Writing a file so that a crash or a full disk leaves the old one whole, and noticing others' writes."""

import errno
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from perceptron_engine.base.reasons import Reason, Refusal

from .saved import MAX_BYTES

NO_FILE = ""


class StorageReason(Reason):
    NOT_WRITTEN = "{name} could not be written ({cause}). Any earlier file of that name is unchanged."
    CHANGED = "{name} was not saved, because another window or program has changed that file."
    IS_OPEN = "{name} is the open document, so it was not replaced. Choose another name."


def not_written(path: Path, error: OSError) -> Refusal:
    return Refusal(StorageReason.NOT_WRITTEN, name=path.name or path, cause=error.strerror)


def scratch_beside(path: Path) -> Path:
    """On Windows, `tempfile` would shut other users out of the result, and hang where it may not write."""
    return path.parent / f".unfinished-{secrets.token_hex(4)}"


def write_atomically(path: Path, pieces: Iterable[bytes]) -> None:
    """The file is whole or unchanged, also after a crash or a full disk. A link leads to its file."""
    real = Path(os.path.realpath(path))
    scratch = scratch_beside(real)
    try:
        if real.exists() and not real.is_file():
            code = errno.EISDIR if real.is_dir() else errno.EPERM
            raise OSError(code, os.strerror(code))
        file = scratch.open("xb")
        try:
            with file:
                if real.exists():
                    real.open("ab").close()  # Fails if the file is read-only, which renaming would ignore.
                    with suppress(OSError):  # A memory stick may have no modes.
                        shutil.copymode(real, scratch)
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())  # A network drive may only now say that it is full.
            scratch.replace(real)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise not_written(path, error) from None


def fingerprint(path: Path) -> str:
    """A hash of the file's content. Times would not do: memory sticks round them and syncing changes them."""
    try:
        if path.stat().st_size > MAX_BYTES:
            return "too big"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return NO_FILE
    except OSError:
        return "unreadable"


def write_over(expected: str, path: Path, pieces: Iterable[bytes]) -> str:
    """Replace only a file with the expected fingerprint. Gives the new one."""
    digest = hashlib.sha256()

    def checked() -> Iterator[bytes]:
        for piece in pieces:
            digest.update(piece)
            yield piece
        if fingerprint(path) not in (expected, NO_FILE):
            raise Refusal(StorageReason.CHANGED, name=path.name)

    write_atomically(path, checked())
    return digest.hexdigest()
