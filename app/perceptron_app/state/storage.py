"""Writing a file so that a crash or a full disk leaves the old one whole, and noticing others' writes."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from PySide6.QtCore import QIODevice, QSaveFile

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.formats.saved import MAX_BYTES

NO_FILE = ""


class StorageReason(Reason):
    NOT_WRITTEN = "{name} could not be written ({cause}). Any earlier file of that name is unchanged."
    CHANGED = "{name} was not saved, because another window or program has changed that file."
    IS_OPEN = "{name} is the open document, so it was not replaced. Choose another name."


def write_atomically(path: Path, pieces: Iterable[bytes]) -> None:
    file = QSaveFile(str(path))

    def require(has_worked: bool) -> None:
        if not has_worked:
            raise Refusal(StorageReason.NOT_WRITTEN, name=path.name, cause=file.errorString())

    # Unbuffered, because Qt forgets why a buffered write failed.
    require(file.open(QIODevice.OpenModeFlag.WriteOnly | QIODevice.OpenModeFlag.Unbuffered))
    try:
        for piece in pieces:
            while piece:  # The write after a short one gives the cause.
                count = file.write(piece)
                require(count > 0)
                piece = piece[count:]
    except BaseException:
        file.cancelWriting()
        file.commit()  # After cancelling, this removes the partial file.
        raise
    require(file.commit())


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
