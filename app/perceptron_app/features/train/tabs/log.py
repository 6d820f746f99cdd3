"""The Log tab: the book's table of updates, with the workings of the average and the vote under it."""

from html import escape

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import column
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.features.train.panels.weight_log import WeightLogPanel
from perceptron_app.features.train.readings.words import workings_text
from perceptron_app.i18n import tr
from perceptron_app.state.point_vote import shown_point_vote
from perceptron_app.state.results import Results
from perceptron_app.state.standings import shown_workings, tallied_kinds
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import maths, table
from perceptron_app.views.exhibits import Card, Display, Row
from perceptron_app.views.panel import ViewPanel
from perceptron_app.views.view import View
from perceptron_engine.document.point_edits import Which
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.weight_log import WeightLog

_MOST_ROWS = 8


def log_table(frame: AnyFrame, alpha_alone: bool = False) -> str:
    """The weight log as rich text, ending with the current update in bold."""
    log = WeightLog(frame.run, tr, alpha_alone=alpha_alone)
    updates = range(frame.updates + 1)[-_MOST_ROWS:]
    rows = [[escape(cell) for cell in log.cells(update, digits=6, most=4)] for update in updates]
    rows[-1] = [f"<b>{cell}</b>" for cell in rows[-1]]
    headers = [
        escape(text) if key in log.worded_headers else maths(text) for key, text in log.headers.items()
    ]
    return table([headers, *rows])


def _workings(results: Results, selection: Which | None) -> str:
    workings = shown_workings(results)
    return workings_text(workings, shown_point_vote(results, workings, selection)) if workings else ""


def _content(results: Results, display: Display) -> list[Row]:
    if results.frame is None:
        return []
    log = Card(tr("Weight log"), log_table(results.frame, results.document.board.is_asking), is_table=True)
    workings = Card(tr("Average and vote"), _workings(results, display.selection), is_table=True)
    return [Row([log]), Row([workings], 0.7)]


class LogPanel(ViewPanel):
    """The whole log scrolls, and a click on a row goes there."""

    is_words = True

    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self.workings = FlowingText(self.look, tr("Average and vote"))
        self._margins = QWidget()
        self._margins.setLayout(column(self.workings, margin=8))
        self.setLayout(column((WeightLogPanel(bench), 1), self._margins, gap=0))

    def build(self) -> None:
        board = self.bench.board
        self._margins.setVisible(bool(tallied_kinds(board.settings)) and not board.is_asking)
        self.workings.show_html(_workings(self.results, self.bench.selection))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Long workings shrink, so that the log keeps a few rows."""
        self.workings.setMaximumHeight(self.height() * 11 // 20)


LOG = View(
    id="log",
    title=lambda: tr("Log"),
    content=_content,
    gives_nothing_away=True,
    panel=LogPanel,
    only_looks=True,
)
