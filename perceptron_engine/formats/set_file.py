"""Keeps a written set of homework as it is: marking needs its file, and its hand-out must hold no more."""

import os
import re
from contextlib import suppress
from pathlib import Path

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.teaching.homework import Homework

from .saved import SUFFIX, read_document

# Inside a string these quotes would be escaped, so users' text never matches.
_SET = re.compile(rb'"homework"\s{0,40}:\s{0,40}\{')
_CHUNK_BYTES, _OVERLAP_BYTES = 200_000, 100
HANDED_OUT = ("for students", "发给学生")
KEPT = ("for the teacher", "教师留存")
"""The names of a set's two main folders, in each language."""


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
