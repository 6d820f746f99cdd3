"""What ties a piece of work to a file."""

from dataclasses import dataclass, field
from pathlib import Path

from perceptron_engine.document.document import Document


@dataclass(eq=False)
class OpenFile:
    """The file of one piece of work. New work gets a new instance, so a late save cannot rename it."""

    path: Path | None = None
    kept: Document | None = None
    """What needs no saving: the file's content, or an example as it came."""
    fingerprints: dict[Path, str] = field(default_factory=dict)
    """Of each file as this work last read or wrote it. The worker updates them between saves."""
