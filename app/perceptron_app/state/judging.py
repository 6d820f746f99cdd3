"""How the weights at the cursor do on the test points."""

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.confusion import Confusion, confusion
from perceptron_engine.runs.run import AnyRun

from .results import Computation, Results


def _samples(run: AnyRun, test: Dataset | None) -> Samples:
    return Samples(test, run.settings.lift, run.settings.hidden) if test else run.samples


def confusion_of(frame: AnyFrame, test: Dataset | None) -> Computation[Confusion]:
    run, model = frame.run, frame.model
    inputs = (run, frame.updates, test)
    return Computation(
        "confusion", "", inputs, lambda job: confusion(model, _samples(run, test)), uses_points=True
    )


def fits_run(run: AnyRun, points: Dataset) -> bool:
    """Just after an edit, the run on screen may still be that of other features or classes."""
    trained = run.samples.dataset
    return (trained.features, trained.class_count) == (points.features, points.class_count)


def shown_confusion(results: Results) -> Confusion | None:
    """Of `Board.judged`, by the weights at the cursor. None until it is ready."""
    board, frame = results.document.board, results.frame
    if frame is None or not fits_run(frame.run, board.dataset):
        return None
    table = results.request(confusion_of(frame, board.test)).value
    if table and (table.total, table.class_count) == (len(board.judged), board.dataset.class_count):
        return table
    return None
