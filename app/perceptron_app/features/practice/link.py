"""The way into practice and out of it, beside the card's heading."""

from perceptron_app.controls.basic import link, put_icon, row
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench

from .state import Practice


class PracticeLink(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.button = link("", Practice.of(bench).toggle)
        self.setLayout(row(self.button))

    def inputs(self) -> object:
        return Practice.of(self.bench).is_on, self.bench.board.settings.rule.is_on_floats

    def refresh(self) -> None:
        is_on = Practice.of(self.bench).is_on
        self.button.setVisible(is_on or not self.bench.board.settings.rule.is_on_floats)
        self.button.setText(tr("Leave") if is_on else tr("Let me try"))
        self.button.setToolTip(
            tr("Leave practice. Your answers are kept")
            if is_on
            else tr("Work this run by hand, and have it checked")
        )
        put_icon(self.button, "x" if is_on else "pencil", "positive")
