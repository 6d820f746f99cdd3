"""Weights as plain exact values, and a run's updates, each worked out only when it is asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, overload

from perceptron_engine.base.numerals import exact_text
from perceptron_engine.runs.model import AnyModel, Part
from perceptron_engine.runs.run import AnyRun

_MOST_SHOWN = 20


class Exact(Fraction):
    """A `Fraction` in all but its text.

    >>> Exact(3), Exact(-3, 10), Exact(2, 9)
    (3, -0.3, 2/9)
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return exact_text(self)

    def __str__(self) -> str:
        return exact_text(self)

    def __format__(self, specification: str, /) -> str:
        if not specification:
            return str(self)
        is_float_format = specification[-1] in "eEfFgG%"
        return format(float(self) if is_float_format else str(self), specification)


def exact_vector(values: Iterable[Fraction]) -> tuple[Exact, ...]:
    return tuple(map(Exact, values))


class Unit(NamedTuple):
    """The weights that score one class."""

    w: tuple[Exact, ...]
    b: Exact


class Learnt(NamedTuple):
    """What a learner does not have is None."""

    w: tuple[Exact, ...] | None = None
    b: Exact | None = None
    alpha: tuple[Exact, ...] | None = None
    units: dict[Any, Unit] | None = None


def _values(part: Part) -> dict[str, Any]:
    return {
        name: Exact(value) if isinstance(value, Fraction) else exact_vector(value)
        for name, value in part.values.items()
    }


def learnt_by(model: AnyModel, classes: Sequence[Any]) -> Learnt:
    """`classes` holds the caller's label for each class number."""
    parts = model.parameters()
    units = {
        classes[part.class_number]: Unit(**_values(part)) for part in parts if part.class_number is not None
    }
    return Learnt(units=units) if units else Learnt(**_values(parts[0]))


@dataclass(frozen=True)
class Update:
    """One update, with the weights after it. Updates, epochs and points count from 1."""

    update: int
    epoch: int
    points: tuple[int, ...]
    """The point that was corrected, or all the points in a batch sum."""
    eta: Exact
    w: tuple[Exact, ...] | None
    b: Exact | None
    alpha: tuple[Exact, ...] | None = None
    """Under a kernel, in the place of w."""
    units: dict[Any, Unit] | None = None
    """With several classes, in the place of w and b."""

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in vars(self).items() if value is not None)
        return f"Update({', '.join(fields)})"

    @property
    def point(self) -> int | None:
        """None if the update summed several points."""
        return self.points[0] if len(self.points) == 1 else None


class Steps(Sequence[Update]):
    """The updates with these numbers. A slice is as lazy as the whole."""

    def __init__(self, run: AnyRun, classes: Sequence[Any], numbers: range) -> None:
        self._run, self._classes, self._numbers = run, classes, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Update: ...

    @overload
    def __getitem__(self, index: slice) -> "Steps": ...

    def __getitem__(self, index: int | slice) -> "Update | Steps":
        if isinstance(index, slice):
            return Steps(self._run, self._classes, self._numbers[index])
        if not -len(self) <= index < len(self):
            raise IndexError(f"steps[{index}]: There are {len(self):,} steps.")
        number = self._numbers[index]
        step = self._run.update(number)
        points = tuple(point + 1 for point in step.points.tolist())
        learnt = learnt_by(self._run.model(number), self._classes)
        return Update(number, step.epoch, points, Exact(step.eta), *learnt)

    def __repr__(self) -> str:
        if len(self) <= _MOST_SHOWN:
            lines = [repr(step) for step in self]
        else:
            lines = [repr(self[0]), f"… {len(self) - 2:,} more …", repr(self[-1])]
        return "[" + ",\n ".join(lines) + "]"
