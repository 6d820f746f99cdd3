"""The computations about the Train page's points and run."""

from typing import NamedTuple

from perceptron_engine.analysis.geometry import hull
from perceptron_engine.analysis.separability import Verdict, analyse, why_no_verdict
from perceptron_engine.base.progress import part_of
from perceptron_engine.base.reasons import Refusal, translatable
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane, piles_on
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.curves import Curves, curves
from perceptron_engine.runs.judge import Confusion, confusion
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.readings import AnyPocket, pocket, samples_for
from perceptron_engine.runs.run import AnyRun, Stop
from perceptron_engine.runs.settings import Book

from .readings import Reading, fits_run, shown_readings
from .results import Computation, Reporter, Results, run_of

BookResults = dict[Book, tuple[Stop, int, object]]


def prepare(board: Board, present: Board) -> None:
    """Before `board` replaces `present`. The datasets remember what is found here."""
    for dataset, shown in ((board.dataset, present.dataset), (board.test, present.test)):
        if dataset:
            _ = dataset == shown, piles_on(Plane(dataset, board.view.axes))
    _ = Plane(board.dataset, board.view.axes).held


class Overlays(NamedTuple):
    """What is drawn besides the run, as far as the worker has found it."""

    hulls: dict[int, Floats] | None = None
    verdict: Verdict | None = None
    pocket: AnyPocket | None = None
    readings: tuple[Reading, ...] = ()
    """The average and the vote, at the cursor."""
    confusion: Confusion | None = None
    """Of the judged points, if they are too many to score while drawing."""


NO_OVERLAYS = Overlays()


def verdict_of(board: Board) -> Computation[Verdict]:
    inputs = (board.dataset, board.settings.bias, board.settings.lift)
    hidden, reason = board.settings.hidden, why_no_verdict(board.settings)

    def work(job: Reporter) -> Verdict:
        if reason:
            raise Refusal(reason)
        return analyse(*inputs, job.report, hidden)

    return Computation("verdict", translatable("Deciding separability"), (inputs, hidden, reason), work)


def hulls_of(plane: Plane) -> Computation[dict[int, Floats]]:
    def work(job: Reporter) -> dict[int, Floats]:
        return {y: hull(plane.points[plane.dataset.labels == y], job.report) for y in (1, -1)}

    return Computation("hulls", "", plane, work, is_safe_in_practice=True)


def curves_of(run: AnyRun) -> Computation[Curves]:
    title = translatable("Measuring the curves")
    return Computation("curves", title, run, lambda job: curves(run, job.report))


def pocket_of(run: AnyRun) -> Computation[AnyPocket]:
    title = translatable("Filling the pocket")
    return Computation("pocket", title, run, lambda job: pocket(run, job.report))


def books_of(board: Board) -> Computation[BookResults]:
    dataset, settings = board.dataset, board.settings

    def work(job: Reporter) -> BookResults:
        results = {}
        for done, book in enumerate(Book):
            progress = part_of(job.report, done / len(Book), (done + 1) / len(Book))
            run = train(dataset, following(settings, book), progress)
            results[book] = (run.stop, run.updates, run.final)
        return results

    title = translatable("Comparing the books")
    return Computation("books", title, (dataset, settings), work)


def shown_pocket(results: Results) -> AnyPocket | None:
    """The pocket of the run on screen. None if the run keeps none, or it is not ready."""
    run = results.request(run_of(results.document.board)).value
    if run is None or not run.settings.pocket:
        return None
    kept = results.request(pocket_of(run)).value
    return kept if kept and _shares_weights(kept.run, run) else None


def _shares_weights(earlier: AnyRun, run: AnyRun) -> bool:
    """Whether weights of an earlier run mean the same in this one, and so may stand in during a drag."""

    def shape(each: AnyRun) -> tuple[object, ...]:
        settings, dataset = each.settings, each.samples.dataset
        common = (type(settings), settings.lift, each.samples.features, dataset.features, dataset.class_count)
        # A kernel's weights belong to its points and its parameters.
        return common if settings.has_line else (*common, settings, len(dataset))

    return shape(earlier) == shape(run)


def _large_confusion(results: Results) -> Confusion | None:
    board, frame = results.document.board, results.frame
    judged = board.judged
    is_wanted = (board.test or board.cell) and judged.rows.is_large
    if frame is None or not is_wanted or not fits_run(frame.run, judged):
        return None

    def work(job: Reporter) -> Confusion:
        return confusion(frame.model, samples_for(frame.run, judged))

    table = results.request(
        Computation("plane-confusion", "", (frame.run, frame.updates, judged), work)
    ).value
    return table if table and (table.total, table.class_count) == (len(judged), judged.class_count) else None


def shown_overlays(results: Results) -> Overlays:
    board = results.document.board
    hulls = results.request(hulls_of(results.plane)).value if Layer.HULLS in board.shown_layers else None
    verdict = results.request(verdict_of(board)).value if Layer.PROOF in board.shown_layers else None
    return Overlays(hulls, verdict, shown_pocket(results), shown_readings(results), _large_confusion(results))
