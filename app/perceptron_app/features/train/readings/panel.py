"""The workings of the average and the vote, which go under the log."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import column
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.i18n import tr
from perceptron_app.state.point_vote import shown_point_vote
from perceptron_app.state.standings import shown_workings, tallied_kinds
from perceptron_app.state.workbench import Workbench

from .words import workings_text


class LogAndWorkings(Panel):
    def __init__(self, bench: Workbench, log: QWidget) -> None:
        super().__init__(bench)
        self.workings = FlowingText(self.look, tr("Average and vote"))
        self._margins = QWidget()
        self._margins.setLayout(column(self.workings, margin=8))
        self.setLayout(column((log, 1), self._margins, gap=0))

    def refresh(self) -> None:
        workings = shown_workings(self.bench)
        self._margins.setVisible(
            bool(tallied_kinds(self.bench.board.settings)) and not self.bench.board.is_asking
        )
        vote = shown_point_vote(self.bench, workings, self.bench.selection) if workings else None
        self.workings.show_html(workings_text(workings, vote) if workings else "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Long workings shrink, so that the log keeps a few rows."""
        self.workings.setMaximumHeight(self.height() * 11 // 20)
