"""Writing a file whole or not at all, and never over another program's change or a set of homework."""

import errno
import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.teaching.homework import Homework

from .saved import MAX_BYTES, SUFFIX, read_document

NO_FILE = ""

# Inside a string these quotes would be escaped, so users' text never matches.
_SET = re.compile(rb'"homework"\s{0,40}:\s{0,40}\{')
_CHUNK_BYTES, _OVERLAP_BYTES = 200_000, 100
HANDED_OUT = ("for students", "发给学生")
KEPT = ("for the teacher", "教师留存")
"""The names of a set's two main folders, in each language."""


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


class SetFileReason(Reason):
    HOLDS_A_SET = "{name} holds a set of homework, so it was not replaced. Choose another name."
    IN_A_SET = "{name} is in a homework set’s folder, where no file is replaced. Choose a new name."
    HANDED_OUT = "{name} would be handed out with a homework set. Choose another folder."


def set_folder_around(path: Path) -> Path | None:
    """The folder of the set, if the path lies in one of its two main folders."""
    for part in Path(os.path.realpath(path)).parents:
        if part.name in (*HANDED_OUT, *KEPT) and any(
            (part.parent / kept / f"set{SUFFIX}").exists() for kept in KEPT
        ):
            return part.parent
    return None


def require_clear_of_sets(path: Path) -> None:
    """Refuses to replace one of a set's files, or to add to what its students get."""
    if folder := set_folder_around(path):
        if Path(os.path.realpath(path)).relative_to(folder).parts[0] in HANDED_OUT:
            raise Refusal(SetFileReason.HANDED_OUT, name=path.name)
        if path.is_file():
            raise Refusal(SetFileReason.IN_A_SET, name=path.name)


def may_hold_a_set(path: Path) -> bool:
    """Much quicker than reading the document, and true of a damaged or newer one too."""
    if path.suffix.lower() != SUFFIX:
        return False
    with suppress(OSError), path.open("rb") as file:
        text = b""
        while chunk := file.read(_CHUNK_BYTES):
            text = text[-_OVERLAP_BYTES:] + chunk
            if _SET.search(text):
                return True
    return False


def require_no_set(path: Path, but: Homework | None = None) -> None:
    """Refuses a file that holds any set but this one, or that is another part of a set."""
    if path.suffix.lower() != SUFFIX:
        require_clear_of_sets(path)
    if may_hold_a_set(path):
        with suppress(Refusal):
            if read_document(path).homework in (None, but):
                return
        raise Refusal(SetFileReason.HOLDS_A_SET, name=path.name)
