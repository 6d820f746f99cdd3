"""The card that writes out the current step, and offers ways to go on."""

from collections.abc import Callable
from functools import partial
from weakref import ref

from perceptron_app.controls.basic import button, lay_own_paper
from perceptron_app.controls.lights import Spotlight
from perceptron_app.controls.panel import JobCard
from perceptron_app.features.train.words.card import rushing_card, step_card, waiting_card
from perceptron_app.i18n import tr, tr_count
from perceptron_app.state import editing
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.playback import can_train_on
from perceptron_app.state.results import Computation, Results, run_of
from perceptron_app.state.tempo import Haste
from perceptron_app.state.workbench import Workbench
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.base.numerals import readable
from perceptron_engine.base.reasons import translatable
from perceptron_engine.data.standardising import rescaled
from perceptron_engine.document.board import Board
from perceptron_engine.frame import AnyFrame
from perceptron_engine.repeats.remedy import Change, Remedy, needs_remedy, remedy_for
from perceptron_engine.runs.run import Stop

LINK_WIDTH = 125
"""Of the link into practice and out of it, beside the heading."""


def step_text(results: Results, write: Callable[[AnyFrame, Board, Verdict | None], str] = step_card) -> str:
    board, frame = results.document.board, results.frame
    run = results.request(run_of(board))
    wants_verdict = bool(run.current or run.problem)
    if board.dataset.picture_side:  # It is slow on so many features, and only a run cut off speaks of it.
        wants_verdict = bool(run.current and frame and frame.at_end and frame.run.stop is Stop.LIMIT)
    verdict = results.request(verdict_of(board)).current if wants_verdict else None
    return write(frame, board, verdict) if frame else waiting_card(run.problem, board)


def _offered_remedy(results: Results) -> Remedy | None:
    """It is looked for only at the end of a run that is stuck or has diverged."""
    run, frame = results.request(run_of(results.document.board)).current, results.frame
    if not (run and frame and frame.at_end and needs_remedy(run)):
        return None
    title = translatable("Looking for what helps")
    return results.request(Computation("remedy", title, run, lambda job: remedy_for(run, job.report))).current


def _remedy_name(remedy: Remedy) -> str:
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


def _promise(remedy: Remedy) -> str:
    if not remedy.wrong:
        return tr("No point is then wrong after epoch {epoch:,}.", epoch=remedy.epochs)
    return tr_count(
        "{count:,} point is then wrong after epoch {epoch:,}.",
        "{count:,} points are then wrong after epoch {epoch:,}.",
        remedy.wrong,
        epoch=remedy.epochs,
    )


def _apply_remedy(bench: Workbench) -> None:
    if (remedy := _offered_remedy(bench)) is None:
        return
    board = bench.board.with_settings(remedy.settings)
    if remedy.change is Change.STANDARDISE:
        test = rescaled(board.test, remedy.dataset.provenance.scalings) if board.test else None
        board = editing.refitted(board.but(dataset=remedy.dataset, test=test, recipe=None))
    bench.edit_board(board)


class StepCard(JobCard):
    is_words = True

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._written: tuple[object, str] = (None, "")
        self._cited: Verdict | None = None
        self.words.setAccessibleName(tr("This step"))
        self.words.corner_width = self.look.px(LINK_WIDTH)
        self.words.answer_pointing(Spotlight.of(bench), partial(step_text, bench))
        lay_own_paper(self.words)
        self.go_on = button(tr("Continue"), bench.playback.raise_limit, tr("Run as many epochs again"))
        self.redraw = button(tr("Redraw"), partial(editing.redraw, bench), tr("Draw new random points (R)"))
        self.remedy = button("", partial(_apply_remedy, bench))
        self.train_on = button(
            tr("Train on"), bench.playback.train_on, tr("Make more passes, so that the loss falls further")
        )
        for offer in (self.remedy, self.train_on, self.go_on, self.redraw):
            self.buttons.addWidget(offer)

    def _write(self, frame: AnyFrame, board: Board, verdict: Verdict | None) -> str:
        """One move of a drag refreshes the card several times, mostly with the same frame."""
        if self.bench.tempo.haste is Haste.STEPS:
            return rushing_card(frame)
        cites_verdict = frame.at_end and frame.run.stop is Stop.LIMIT
        cited = verdict if cites_verdict else None
        inputs = (ref(frame), board.title, board.note, board.view.stretch, board.view.unit)
        if inputs != self._written[0] or cited is not self._cited:
            self._cited = cited
            self._written = inputs, step_card(frame, board, verdict)
        return self._written[1]

    def refresh(self) -> None:
        run, frame, board = self.bench.run, self.bench.frame, self.bench.board
        self.show_html(step_text(self.bench, self._write), run)
        if remedy := _offered_remedy(self.bench):
            self.remedy.setText(_remedy_name(remedy))
            self.remedy.setToolTip(_promise(remedy))
        self.remedy.setVisible(remedy is not None)
        self.train_on.setVisible(bool(frame and frame.at_end and frame.visit > 1 and can_train_on(frame.run)))
        self.go_on.setVisible(bool(frame and frame.at_end and frame.run.can_continue))
        self.redraw.setVisible(bool(board.recipe and frame and (frame.at_end or not frame.visit)))
