"""The vote at one point, voter by voter."""

from typing import NamedTuple

from perceptron_engine.base.wording import translatable
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.point_edits import Which
from perceptron_engine.runs.readings import Kind, Readings, samples_for
from perceptron_engine.runs.voting import Poll, Vote

from .judging import fits_run
from .results import Computation, Reporter, Results
from .standings import Workings


class PointVote(NamedTuple):
    workings: Workings
    which: Which
    signs: list[int]
    """How each of the workings' voters votes."""
    total: int
    said: int
    y: int
    is_wrong: bool


def _point_vote(workings: Workings, which: Which | None, test: Dataset | None, job: Reporter) -> PointVote:
    run = workings.run
    if which is None:
        wrong = Readings(run, progress=job.report).model(Kind.VOTE, workings.visits).mistakes(run.samples)
        which = Which(int(wrong[0]) if len(wrong) else 0, False)
    points = test if test and which.is_test else run.samples.dataset
    point, poll = samples_for(run, points.taken([which.place])), Poll(run.reader(), job.report)
    signs = [int(poll.ballots_after(point, voter.update)[0]) for voter in workings.voters]
    vote = Vote(poll, workings.visits)
    total, said = int(vote.scores(point)[0]), int(vote.predict(point)[0])
    return PointVote(workings, which, signs, total, said, int(point.y[0]), bool(len(vote.mistakes(point))))


def shown_point_vote(results: Results, workings: Workings, selection: Which | None) -> PointVote | None:
    """At the selected point, or else the first that the vote gets wrong, or else the first of all."""
    run, board = workings.run, results.document.board
    if not run.settings.vote or not workings.visits or not fits_run(run, board.dataset):
        return None
    if selection and not selection.is_test and selection.place >= len(run.samples):
        return None

    def work(job: Reporter) -> PointVote:
        return _point_vote(workings, selection, board.test, job)

    title, inputs = translatable("Counting the votes"), (workings, selection, board.test)
    return results.request(Computation("point-vote", title, inputs, work)).value
