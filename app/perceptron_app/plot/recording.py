"""Keeps what is drawn, so that it can be painted many times without being worked out again."""

from collections.abc import Callable
from typing import Any, TypeVarTuple, cast

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

Ts = TypeVarTuple("Ts")
_COPIED = {QLineF, QPen, QPointF, QRectF}
"""The caller may change these after drawing with them."""


class Recording:
    """Takes the calls of a `QPainter` that return nothing. A `QPicture` would shape its text again."""

    def __init__(self) -> None:
        self.calls: list[tuple[Callable[..., object], tuple[Any, ...]]] = []

    @property
    def painter(self) -> QPainter:
        return cast(QPainter, self)

    def __getattr__(self, name: str) -> Any:
        """Gives the class this method, once."""
        method = getattr(QPainter, name)

        def record(recording: Recording, *arguments: Any) -> None:
            kept = [type(each)(each) if type(each) in _COPIED else each for each in arguments]
            recording.calls.append((method, tuple(kept)))

        setattr(Recording, name, record)
        return getattr(self, name)

    def play(self, painter: QPainter) -> None:
        for method, arguments in self.calls:
            method(painter, *arguments)


def when_painting(painter: QPainter, paint: Callable[[QPainter, *Ts], None], *arguments: *Ts) -> None:
    """For what needs a real painter, or makes many calls: at once, or each time a recording is played."""
    if isinstance(cast(object, painter), Recording):
        cast(Recording, painter).calls.append((paint, arguments))
    else:
        paint(painter, *arguments)
