"""The places in a painted figure that answer the mouse. A widget collects them while it paints."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from PySide6.QtCore import QRectF

from .figure import Sheet


class Spot(NamedTuple):
    name: str
    area: QRectF
    """In the widget's pixels."""
    changes: Mapping[str, object]
    """What a click changes in the view."""


_collected: ContextVar[list[Spot] | None] = ContextVar("spots", default=None)


@contextmanager
def collecting() -> Iterator[list[Spot]]:
    spots: list[Spot] = []
    token = _collected.set(spots)
    try:
        yield spots
    finally:
        _collected.reset(token)


def is_live() -> bool:
    """False in an export, which therefore draws no controls."""
    return _collected.get() is not None


def add_spot(sheet: Sheet, name: str, area: QRectF, **changes: object) -> None:
    if (spots := _collected.get()) is not None:
        spots.append(Spot(name, sheet.painter.worldTransform().mapRect(area), changes))
