"""Every learner on the same points."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.record.descent import RateReason
from perceptron_engine.record.recorder import train
from perceptron_engine.repeats.outcomes import outcome_of
from perceptron_engine.repeats.plan import Drawn

from .experiment import MoonRun, MoonSetup
from .learners import TRAITS, MoonLearner

QUICKEST_FIRST = sorted(MoonLearner, key=lambda learner: TRAITS[learner].has_sigma)
"""Among many overlapping points, the kernel takes far longer than the rest."""


class Score(NamedTuple):
    test_error: float | None
    """At the end of training. None if it diverged."""
    stopped_at_cap: bool = False


def score_of(run: MoonRun) -> Score:
    return Score(None if run.course.diverged else run.test_error(run.trace.final), run.stopped_at_cap)


def _score(setup: MoonSetup, points: Drawn, progress: Progress) -> Score:
    try:
        run = train(points.dataset, setup.settings(), progress)
    except Refusal as refusal:
        if refusal.reason is not RateReason.DIVERGES_AT_ONCE:
            raise
        return Score(None)
    course = setup.course(run.stop, run.epoch_updates)
    return Score(None if course.diverged else outcome_of(run, points).error, course.stopped_at_cap)


def over_learners(
    setup: MoonSetup, learners: Sequence[MoonLearner] = QUICKEST_FIRST, progress: Progress = unwatched
) -> Iterator[tuple[MoonLearner, Score]]:
    """Each is the run of this set-up with that learner chosen."""
    by_scaling: dict[bool, Drawn] = {}
    for done, learner in enumerate(learners):
        own, part = (
            setup.but(learner=learner),
            part_of(progress, done / len(learners), (done + 1) / len(learners)),
        )
        part(0)
        if own.is_normalised not in by_scaling:
            by_scaling[own.is_normalised] = own.drawn(own.seed)
        yield learner, _score(own, by_scaling[own.is_normalised], part)
