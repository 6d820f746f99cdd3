"""The card that writes out the current step."""

from functools import partial

from perceptron_app.controls.basic import button
from perceptron_app.controls.job_card import JobCard
from perceptron_app.features.train.exhibits import step_text
from perceptron_app.i18n import tr
from perceptron_app.state import editing
from perceptron_app.state.workbench import Workbench


class StepCard(JobCard):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.words.setAccessibleName(tr("This step"))
        self.go_on = button(tr("Continue"), bench.playback.raise_limit, tr("Run as many epochs again"))
        self.redraw = button(tr("Redraw"), partial(editing.redraw, bench), tr("Draw new random points (R)"))
        self.buttons.addWidget(self.go_on)
        self.buttons.addWidget(self.redraw)

    def refresh(self) -> None:
        run, frame, board = self.bench.run, self.bench.frame, self.bench.board
        self.show_html(step_text(self.bench), run)
        self.go_on.setVisible(bool(frame and frame.at_end and frame.run.can_continue))
        self.redraw.setVisible(bool(board.recipe and frame and (frame.at_end or not frame.visit)))
