"""Which points a view of one frame brings out."""

from perceptron_engine.data.dataset import Indices
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.run import Stop

_MOST_ROWS = 6


def is_finished(frame: AnyFrame) -> bool:
    """Whether the run has converged or settled, so that no point is under test."""
    return frame.at_end and frame.run.stop in (Stop.CONVERGED, Stop.SETTLED)


def point_under_test(frame: AnyFrame) -> int | None:
    """None at the start, and for a batch of several points."""
    return int(frame.step.points[0]) if frame.step and len(frame.step.points) == 1 else None


def rows_around_test(frame: AnyFrame) -> range:
    """As many points as a small table holds, starting as early as still includes the one under test."""
    first = max(0, (point_under_test(frame) or 0) + 1 - _MOST_ROWS)
    return range(first, min(len(frame.samples), first + _MOST_ROWS))


def haloed(frame: AnyFrame) -> Indices:
    return frame.lit_points[:0] if is_finished(frame) else frame.lit_points


def fades_a_crowd(frame: AnyFrame) -> bool:
    """Also during a test, when no mistake is marked, so that the crowd does not flash at each step."""
    return frame.is_testing or len(frame.mistakes) > 0
