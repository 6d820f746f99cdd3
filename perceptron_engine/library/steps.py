"""A run's updates as a sequence. Each one is worked out only when it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

from perceptron_engine.runs.run import AnyRun

from .exact import Exact
from .learnt import Unit, learnt_by

_MOST_SHOWN = 20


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
