"""A chart of curves, described as data."""

from dataclasses import dataclass
from enum import Enum, auto

from numpy.typing import ArrayLike
from PySide6.QtCore import Qt

from .plotter import SOLID


class Kind(Enum):
    LINE = auto()
    STEPS = auto()
    """Each value holds until the next x."""
    DOTS = auto()
    """Not joined, so that a line through the same places still shows."""
    BARS = auto()
    BAND = auto()
    """From `low` up to `y`."""
    MARK = auto()
    """A vertical line at `x`."""
    CROSSING = auto()
    """A dot at (x, y), and a line down to 0 with the name at its foot instead of in the legend."""
    NOTE = auto()
    """Words in the legend, with nothing drawn."""


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    """Markup for the legend. Empty to stay out of it."""
    x: ArrayLike
    y: ArrayLike
    role: str
    dashes: Qt.PenStyle = SOLID
    kind: Kind = Kind.LINE
    low: ArrayLike = 0
    width: float = 2.5


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    """Markup."""
    x_name: str
    series: list[Series]
    counts: bool = True
    """The x values are whole numbers, so no tick falls between them."""
    is_logarithmic: bool = False
    """Up the side. Every y must then be above 0."""
