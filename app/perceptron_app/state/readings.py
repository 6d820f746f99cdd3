"""The averaged and the voted perceptron at the cursor, and the vote at one point."""

from dataclasses import dataclass
from typing import NamedTuple

from perceptron_engine.base.reasons import translatable
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.document.point_edits import Which
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.borders import answers_on, borders
from perceptron_engine.runs.readings import Kind, Readings, kinds_of, samples_for
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.settings import Settings
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.runs.voting import Poll, Vote, voters

from .results import Computation, Reporter, Results

_FIRST_VOTERS, _LAST_VOTERS = 7, 7


class Voter(NamedTuple):
    update: int
    votes: int
    weights: object


@dataclass(frozen=True, eq=False)
class Workings:
    """The numbers from which the average and the vote are made."""

    run: AnyRun
    visits: int
    voter_count: int
    voters: list[Voter]
    """All of them, or the first few and the last few."""
    average: object | None


class Reading(NamedTuple):
    """The average or the vote: how many training points it gets wrong, and where its answer changes."""

    kind: Kind
    wrong: int
    borders: list[Floats]


def tallied_kinds(settings: Settings) -> list[Kind]:
    """The readings that are made from all the visits so far."""
    return [kind for kind in kinds_of(settings) if kind in (Kind.AVERAGE, Kind.VOTE)]


def visits_done(frame: AnyFrame) -> int:
    return frame.visit - 1 if frame.is_testing else frame.visit


def _workings(run: AnyRun, visits: int) -> Workings:
    reader, updates = run.reader(), run.count(Unit.UPDATE, visits)
    first = voters(run, visits, 0, _FIRST_VOTERS + 1)
    last = voters(run, visits, max(_FIRST_VOTERS + 1, updates + 1 - _LAST_VOTERS))
    listed = [
        Voter(update, votes, reader.weights(update))
        for part in (first, last)
        for update, votes in zip(part.updates.tolist(), part.counts.tolist(), strict=True)
    ]
    start_votes = bool(listed) and listed[0].update == 0
    average = reader.average(visits).weights if run.settings.average else None
    return Workings(run, visits, updates + start_votes, listed, average)


def shown_workings(results: Results) -> Workings | None:
    """None if the run has neither reading, or they are not ready."""
    frame = results.frame
    if frame is None or not tallied_kinds(frame.settings):
        return None
    run, visits = frame.run, visits_done(frame)
    title = translatable("Averaging the weights")
    work = Computation("workings", title, (run, visits), lambda job: _workings(run, visits))
    return results.request(work).value


def shown_readings(results: Results) -> tuple[Reading, ...]:
    """Empty if the run has neither reading, or they are not ready."""
    frame, plane, bounds = results.frame, results.plane, results.document.board.view.bounds
    if (
        frame is None
        or not tallied_kinds(frame.settings)
        or frame.samples.map.given != plane.dataset.features
    ):
        return ()
    run, visits = frame.run, visits_done(frame)

    def work(job: Reporter) -> tuple[Reading, ...]:
        models, found = Readings(run, progress=job.report), []
        for kind in tallied_kinds(run.settings):
            model = models.model(kind, visits)
            wrong = len(model.mistakes(run.samples))
            found.append(Reading(kind, wrong, borders(answers_on(plane, run, model), bounds, job.report)))
        return tuple(found)

    title = translatable("Counting the votes") if run.settings.vote else translatable("Averaging the weights")
    inputs = (run, visits, plane, bounds)
    return results.request(Computation("readings", title, inputs, work)).value or ()


def fits_run(run: AnyRun, points: Dataset) -> bool:
    """Just after an edit, the run on screen may still be that of other features or classes."""
    trained = run.samples.dataset
    return (trained.features, trained.class_count) == (points.features, points.class_count)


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
