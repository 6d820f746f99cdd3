"""How the weights do on the test points, at the cursor and over the run. None of it trains again."""

from perceptron_engine.base.reasons import translatable
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.judge import Confusion, ErrorCurves, Errors, Judge, confusion, error_curves
from perceptron_engine.runs.readings import AnyPocket, Kind, samples_for
from perceptron_engine.runs.run import AnyRun

from .computations import shown_pocket
from .readings import fits_run, visits_done
from .results import Computation, Reporter, Result, Results

ErrorsByKind = dict[Kind, Errors]


def judges_average(board: Board) -> bool:
    """The confusion table follows the Pictures view's switch between the last and the averaged weights."""
    return board.view.averaged and board.settings.average and bool(board.dataset.picture_side)


def confusion_of(frame: AnyFrame, test: Dataset | None, is_averaged: bool = False) -> Computation[Confusion]:
    run, visits = frame.run, visits_done(frame) if is_averaged and frame.settings.average else None

    def work(job: Reporter) -> Confusion:
        model = frame.model if visits is None else run.reader().average(visits)
        return confusion(model, samples_for(run, test) if test else run.samples)

    return Computation("confusion", "", (run, frame.updates, visits, test), work, is_of_one_step=True)


def _judge_of(run: AnyRun, test: Dataset | None, pocket: AnyPocket | None) -> Computation[Judge]:
    inputs = (run, test, pocket)
    return Computation("judge", "", inputs, lambda job: Judge(*inputs))


def _errors_of(judge: Judge, visits: int) -> Computation[ErrorsByKind]:
    def work(job: Reporter) -> ErrorsByKind:
        by_kind: ErrorsByKind = {}
        for kind in judge.kinds:
            if kind is Kind.VOTE and judge.has_slow_vote:
                job.offer(by_kind.copy)
            by_kind[kind] = judge.errors(kind, visits, job.report)
        return by_kind

    return Computation(
        "errors", translatable("Counting the errors"), (judge, visits), work, is_of_one_step=True
    )


def _error_curves_of(run: AnyRun, test: Dataset | None, pocket: AnyPocket | None) -> Computation[ErrorCurves]:
    def work(job: Reporter) -> ErrorCurves:
        judge = Judge(run, test, pocket)
        if judge.has_slow_vote:
            quick = error_curves(judge, [kind for kind in judge.kinds if kind is not Kind.VOTE], job.report)
            job.offer(lambda: quick)
        return error_curves(judge, judge.kinds, job.report)

    title = translatable("Measuring the curves")
    return Computation("error-curves", title, (run, test, pocket), work)


def _fitting_frame(results: Results) -> AnyFrame | None:
    frame = results.frame
    return frame if frame and fits_run(frame.run, results.document.board.dataset) else None


def _pocket_for(results: Results, run: AnyRun) -> AnyPocket | None:
    pocket = shown_pocket(results)
    return pocket if pocket and pocket.run is run else None


def shown_confusion(results: Results) -> Confusion | None:
    """Of `Board.judged`, by the weights at the cursor. None until it is ready."""
    board, frame = results.document.board, _fitting_frame(results)
    table = results.request(confusion_of(frame, board.test, judges_average(board))).value if frame else None
    if table and (table.total, table.class_count) == (len(board.judged), board.dataset.class_count):
        return table
    return None


def shown_errors(results: Results) -> ErrorsByKind:
    """The readings that have been counted so far, at the cursor."""
    frame = _fitting_frame(results)
    if frame is None:
        return {}
    test = results.document.board.test
    judge = results.request(_judge_of(frame.run, test, _pocket_for(results, frame.run))).value
    if judge is None:
        return {}
    return results.request(_errors_of(judge, min(visits_done(frame), judge.run.visits))).value or {}


def shown_error_curves(results: Results) -> Result[ErrorCurves] | None:
    frame = _fitting_frame(results)
    if frame is None:
        return None
    test = results.document.board.test
    return results.request(_error_curves_of(frame.run, test, _pocket_for(results, frame.run)))
