"""A place in a run."""

from perceptron_engine.base.record import Record
from perceptron_engine.runs.run import AnyRun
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

    def visit(self, run: AnyRun) -> int:
        return run.visits if self.count is None else run.place(self.unit, self.count)

    def is_testing_in(self, run: AnyRun) -> bool:
        """A run that has ended before this place, as one of two compared runs may, has nothing to test."""
        is_past_the_end = self.count is not None and self.unit is Unit.VISIT and self.count > run.visits
        return self.is_testing and not is_past_the_end

    def at(self, run: AnyRun, visit: int) -> "Cursor":
        if visit >= run.visits:
            return self.but(count=None, is_testing=False)
        count = run.count(self.stride, visit)
        if run.place(self.stride, count) == visit:
            return self.but(unit=self.stride, count=count, is_testing=False)
        return self.but(unit=Unit.VISIT, count=visit, is_testing=False)

    def stepped(self, run: AnyRun, steps: int) -> "Cursor":
        visit = self.visit(run)
        count = run.count(self.stride, visit)
        if steps < 0 and run.place(self.stride, count) < visit:
            count += 1
        return self.at(run, run.place(self.stride, count + steps))
