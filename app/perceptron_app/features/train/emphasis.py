"""Which points a picture of one frame brings out."""

from perceptron_engine.data.dataset import Indices
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.run import Stop


def is_finished(frame: AnyFrame) -> bool:
    """Whether the run has converged or settled, so that no point is under test."""
    return frame.at_end and frame.run.stop in (Stop.CONVERGED, Stop.SETTLED)


def haloed(frame: AnyFrame) -> Indices:
    return frame.lit_points[:0] if is_finished(frame) else frame.lit_points


def fades_a_crowd(frame: AnyFrame) -> bool:
    """Also during a test, when no mistake is marked, so that the crowd does not flash at each step."""
    return frame.is_testing or len(frame.mistakes) > 0
