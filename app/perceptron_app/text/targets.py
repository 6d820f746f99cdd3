"""What a piece of text stands for. Text is written with these marks only when someone points."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple

BIAS, EVERY_INPUT = -1, -2
OPENING = re.compile("\x02(\\d+)\x03")
CLOSING = "\x04"
ENTRY = re.compile(r"[^(),\s≈…]+")
"""Of a vector, as it is written."""
Mark = Callable[[str, int], str]
"""Marks the text of an entry, given its place."""


class Target(NamedTuple):
    """A point, the two points of a matrix entry, a weight, or a row of the log."""

    points: tuple[int, ...] = ()
    is_test: bool = False
    weight: int | None = None
    """A feature, `BIAS` or `EVERY_INPUT`."""
    unit: int = 0
    """The weight's class number, where each class has a unit. In a network, 0 is the output unit."""
    update: int | None = None

    def lights(self, other: "Target") -> bool:
        if self.update is not None:
            return self.update == other.update
        if self.weight is not None and other.weight is not None:
            both = {self.weight, other.weight}
            return self.unit == other.unit and (len(both) == 1 or (EVERY_INPUT in both and BIAS not in both))
        if len(self.points) == len(other.points) == 2:
            return set(self.points) == set(other.points)
        return self.is_test == other.is_test and not set(self.points).isdisjoint(other.points)


class Marked(NamedTuple):
    html: str
    targets: list[Target]
    """By the number in each `OPENING`."""


_targets: ContextVar[list[Target] | None] = ContextVar("targets", default=None)


def marked(write: Callable[[], str]) -> Marked:
    """What `write` gives, with the marks that it otherwise leaves out."""
    targets: list[Target] = []
    token = _targets.set(targets)
    try:
        return Marked(write(), targets)
    finally:
        _targets.reset(token)


def _mark(text: str, target: Target, targets: list[Target]) -> str:
    targets.append(target)
    return f"\x02{len(targets) - 1}\x03{text}{CLOSING}"


def of_points(text: str, *points: int) -> str:
    targets = _targets.get()
    return text if targets is None else _mark(text, Target(points), targets)


def of_weight(text: str, weight: int, unit: int = 0) -> str:
    targets = _targets.get()
    return text if targets is None else _mark(text, Target(weight=weight, unit=unit), targets)


def weight_at(place: int, is_augmented: bool) -> int:
    """Some books write the bias as the first entry of w."""
    return BIAS if is_augmented and place == 0 else place - is_augmented


def of_entries(vector: str, mark: Mark) -> str:
    if _targets.get() is None:
        return vector
    places = iter(range(len(vector)))
    return ENTRY.sub(lambda entry: mark(entry[0], next(places)), vector)


def of_weights(vector: str, is_augmented: bool, unit: int = 0) -> str:
    """Its brackets and commas stand for all of it."""
    entries = of_entries(vector, lambda entry, place: of_weight(entry, weight_at(place, is_augmented), unit))
    return of_weight(entries, EVERY_INPUT, unit)
