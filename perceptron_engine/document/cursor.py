"""A place in a run."""

from perceptron_engine.base.record import Record
from perceptron_engine.runs.run import Run
from perceptron_engine.runs.timeline import Unit


class Cursor(Record, frozen=True, kw_only=True):
    """A place that keeps its meaning when an edit changes the run."""

    unit: Unit = Unit.UPDATE
    count: int | None = 0
    """None for the end, wherever that is."""
    stride: Unit = Unit.UPDATE
    """What one step moves by."""
    in_two_beats: bool = False
    is_testing: bool = False
    """On the first of two beats: the point is under test, and not yet corrected."""

    def visit(self, trace: Run) -> int:
        return trace.visits if self.count is None else trace.place(self.unit, self.count)

    def at(self, trace: Run, visit: int) -> "Cursor":
        if visit >= trace.visits:
            return self.but(count=None, is_testing=False)
        count = trace.count(self.stride, visit)
        if trace.place(self.stride, count) == visit:
            return self.but(unit=self.stride, count=count, is_testing=False)
        return self.but(unit=Unit.VISIT, count=visit, is_testing=False)

    def stepped(self, trace: Run, steps: int) -> "Cursor":
        visit = self.visit(trace)
        count = trace.count(self.stride, visit)
        if steps < 0 and trace.place(self.stride, count) < visit:
            count += 1
        return self.at(trace, trace.place(self.stride, count + steps))
