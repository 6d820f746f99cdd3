"""A place that Back and Step move, on pages other than Train."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron_engine.base.wording import translatable


class Scale(NamedTuple):
    """A place between two ends, and how to move it."""

    place: int
    first: int
    last: int
    go_to: Callable[[int], None]
    wording: str = translatable("epoch {place:,} of {last:,}")
