"""What ties a piece of work, or a set of homework, to a file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from perceptron_engine.document.document import Document
from perceptron_engine.teaching.homework import Homework


@dataclass(eq=False)
class OpenFile:
    """The file of one piece of work. New work gets a new instance, so a late save cannot rename it."""

    path: Path | None = None
    kept: Document | None = None
    """What needs no saving: the file's content, or an example as it came."""
    fingerprints: dict[Path, str] = field(default_factory=dict)
    """Of each file as this work last read or wrote it. The worker updates them between saves."""
    carried_set: Homework | None = None
    """What an earlier release saved in the file beside the work. It goes to no other file."""


class OpenSet(NamedTuple):
    """The set that marking uses. It is no part of the document, so nothing made from that has its roster."""

    homework: Homework
    path: Path | None
    """None if it came from a recovery copy."""
