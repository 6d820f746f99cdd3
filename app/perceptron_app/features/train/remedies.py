"""The offer under the card of a network that is stuck or has diverged."""

from perceptron_app.i18n import tr, tr_count
from perceptron_app.state import editing
from perceptron_app.state.results import Computation, Results, run_of
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.numerals import readable
from perceptron_engine.base.reasons import translatable
from perceptron_engine.data.standardising import rescaled
from perceptron_engine.repeats.remedy import Change, Remedy, needs_remedy, remedy_for


def offered_remedy(results: Results) -> Remedy | None:
    """It is looked for only at the end of such a run."""
    run, frame = results.request(run_of(results.document.board)).current, results.frame
    if not (run and frame and frame.at_end and needs_remedy(run)):
        return None
    title = translatable("Looking for what helps")
    return results.request(Computation("remedy", title, run, lambda job: remedy_for(run, job.report))).current


def caption(remedy: Remedy) -> str:
    match remedy.change:
        case Change.STANDARDISE:
            return tr("Standardise the points")
        case Change.RATE:
            return tr("Try η = {rate}", rate=readable(remedy.value))
        case Change.SEED:
            return tr("Try another start")
        case Change.ORDER:
            return tr("Shuffle the points")
    return tr("Try {count} hidden units", count=remedy.value)


def promise(remedy: Remedy) -> str:
    if not remedy.wrong:
        return tr("No point is then wrong after epoch {epoch:,}.", epoch=remedy.epochs)
    return tr_count(
        "{count:,} point is then wrong after epoch {epoch:,}.",
        "{count:,} points are then wrong after epoch {epoch:,}.",
        remedy.wrong,
        epoch=remedy.epochs,
    )


def apply_remedy(bench: Workbench) -> None:
    if (remedy := offered_remedy(bench)) is None:
        return
    board = bench.board.with_settings(remedy.settings)
    if remedy.change is Change.STANDARDISE:
        test = rescaled(board.test, remedy.dataset.provenance.scalings) if board.test else None
        board = editing.refitted(board.but(dataset=remedy.dataset, test=test, recipe=None))
    bench.edit_board(board)
