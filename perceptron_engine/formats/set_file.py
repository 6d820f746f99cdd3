"""Keeps a file that holds a set of homework from being replaced, since its hand-ins need it for marking."""

import re
from contextlib import suppress
from pathlib import Path

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.teaching.homework import Homework

from .saved import SUFFIX, read_document

# Inside a string these quotes would be escaped, so users' text never matches.
_SET = re.compile(rb'"homework"\s{0,40}:\s{0,40}\{')
_CHUNK_BYTES, _OVERLAP_BYTES = 200_000, 100


class SetFileReason(Reason):
    HOLDS_A_SET = "{name} holds a set of homework, so it was not replaced. Choose another name."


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
    """Refuses a file that holds any set but this one."""
    if may_hold_a_set(path):
        with suppress(Refusal):
            if read_document(path).homework in (None, but):
                return
        raise Refusal(SetFileReason.HOLDS_A_SET, name=path.name)
