"""The card that writes out the current step."""

from collections.abc import Callable
from functools import partial
from weakref import ref

from perceptron_app.controls.basic import button, lay_own_paper
from perceptron_app.controls.panel import JobCard
from perceptron_app.controls.spotlight import Spotlight
from perceptron_app.features.train import remedies
from perceptron_app.features.train.words.card import rushing_card, step_card, waiting_card
from perceptron_app.i18n import tr
from perceptron_app.state import editing
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.playback import can_train_on
from perceptron_app.state.results import Results, run_of
from perceptron_app.state.tempo import Haste
from perceptron_app.state.workbench import Workbench
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.document.board import Board
from perceptron_engine.frame import AnyFrame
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
        self.remedy = button("", partial(remedies.apply_remedy, bench))
        self.train_on = button(
            tr("Train on"), bench.playback.train_on, tr("Make more passes, so that the loss falls further")
        )
        self.buttons.addWidget(self.remedy)
        self.buttons.addWidget(self.train_on)
        self.buttons.addWidget(self.go_on)
        self.buttons.addWidget(self.redraw)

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
        if remedy := remedies.offered_remedy(self.bench):
            self.remedy.setText(remedies.caption(remedy))
            self.remedy.setToolTip(remedies.promise(remedy))
        self.remedy.setVisible(remedy is not None)
        self.train_on.setVisible(bool(frame and frame.at_end and frame.visit > 1 and can_train_on(frame.run)))
        self.go_on.setVisible(bool(frame and frame.at_end and frame.run.can_continue))
        self.redraw.setVisible(bool(board.recipe and frame and (frame.at_end or not frame.visit)))
