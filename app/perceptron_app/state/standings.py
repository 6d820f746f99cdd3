"""The averaged and the voted perceptron at the cursor, as the worker finds them."""

from dataclasses import dataclass
from typing import NamedTuple

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.wording import translatable
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Bounds, Plane
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.borders import answers_on, borders
from perceptron_engine.runs.readings import Kind, Readings, kinds_of
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.settings import Settings
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.runs.voting import voters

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


class Standing(NamedTuple):
    kind: Kind
    wrong: int
    borders: list[Floats]


Standings = tuple[Standing, ...]


def tallied_kinds(settings: Settings) -> list[Kind]:
    """The readings that are made from all the visits so far."""
    return [kind for kind in kinds_of(settings) if kind in (Kind.AVERAGE, Kind.VOTE)]


def visits_done(frame: AnyFrame) -> int:
    return frame.visit - 1 if frame.is_testing else frame.visit


def standings_at(
    run: AnyRun, visits: int, plane: Plane, bounds: Bounds, progress: Progress = unwatched
) -> Standings:
    readings, found = Readings(run, progress=progress), []
    for kind in tallied_kinds(run.settings):
        model = readings.model(kind, visits)
        wrong = len(model.mistakes(run.samples))
        found.append(Standing(kind, wrong, borders(answers_on(plane, run, model), bounds, progress)))
    return tuple(found)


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


def shown_standings(results: Results) -> Standings:
    """Empty if the run has neither reading, or they are not ready."""
    frame, plane, bounds = results.frame, results.plane, results.document.board.view.bounds
    if (
        frame is None
        or not tallied_kinds(frame.settings)
        or frame.samples.map.given != plane.dataset.features
    ):
        return ()
    run, visits = frame.run, visits_done(frame)

    def work(job: Reporter) -> Standings:
        return standings_at(run, visits, plane, bounds, job.report)

    title = translatable("Counting the votes") if run.settings.vote else translatable("Averaging the weights")
    inputs = (run, visits, plane, bounds)
    return results.request(Computation("standings", title, inputs, work)).value or ()
