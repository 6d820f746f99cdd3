"""A run's updates as a sequence. Each one is worked out only when it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

from perceptron_engine.runs.run import Run

from .exact import Exact, exact_vector

_MOST_SHOWN = 20


@dataclass(frozen=True)
class Update:
    """One update, with the weights after it. Updates, epochs and points count from 1."""

    update: int
    epoch: int
    points: tuple[int, ...]
    """The point that was corrected, or all the points in a batch sum."""
    eta: Exact
    w: tuple[Exact, ...]
    b: Exact

    @property
    def point(self) -> int | None:
        """None if the update summed several points."""
        return self.points[0] if len(self.points) == 1 else None


class Steps(Sequence[Update]):
    """The updates with these numbers. A slice is as lazy as the whole."""

    def __init__(self, run: Run, numbers: range) -> None:
        self._run, self._numbers = run, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Update: ...

    @overload
    def __getitem__(self, index: slice) -> "Steps": ...

    def __getitem__(self, index: int | slice) -> "Update | Steps":
        if isinstance(index, slice):
            return Steps(self._run, self._numbers[index])
        if not -len(self) <= index < len(self):
            raise IndexError(f"steps[{index}]: There are {len(self):,} steps.")
        number = self._numbers[index]
        step = self._run.update(number)
        points = tuple(point + 1 for point in step.points.tolist())
        w, b = step.after
        return Update(number, step.epoch, points, Exact(step.eta), exact_vector(w), Exact(b))

    def __repr__(self) -> str:
        if len(self) <= _MOST_SHOWN:
            lines = [repr(step) for step in self]
        else:
            lines = [repr(self[0]), f"… {len(self) - 2:,} more …", repr(self[-1])]
        return "[" + ",\n ".join(lines) + "]"
