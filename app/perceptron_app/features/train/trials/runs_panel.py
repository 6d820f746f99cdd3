"""The frame of a tab about many runs: choices and a headline over one chart, and two remarks under it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from perceptron_app.controls.basic import column, row
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.i18n import tr, tr_count
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.panel import ExhibitsPanel
from perceptron_app.views.view import View

_USUAL_RUNS = (10, 100, 1000, 10_000)


def _runs(count: int) -> str:
    return tr_count("{count:,} run", "{count:,} runs", count)


class RunsPanel(ExhibitsPanel):
    def __init__(self, bench: Workbench, view: View, set_runs: Callable[[int], None]) -> None:
        super().__init__(bench, view)
        self.runs = Chooser(tr("Runs"), {count: _runs(count) for count in _USUAL_RUNS}, set_runs)
        self.summary, self.lit, self.remark = (FlowingText(self.look, view.title()) for _ in range(3))

    def arrange(self, after_runs: list[QWidget], choices: QLayout, *after_lit: QWidget) -> None:
        picked = row((self.lit, 1), *after_lit)
        picked.setAlignment(self.lit, Qt.AlignmentFlag.AlignVCenter)
        above = column(row(self.runs, *after_runs, None), choices, self.summary, gap=8)
        below = column(picked, self.remark, gap=2)
        above.setContentsMargins(0, 0, 0, self.look.px(10))
        below.setContentsMargins(0, self.look.px(6), 0, 0)
        self.surround(above, below)

    def show_runs(self, runs: int, summary: str, lit: str, remark: str) -> None:
        """The three texts are markup."""
        self.is_words = True
        self.runs.show_value(runs, _runs(runs))
        self.summary.show_html(summary)
        self.summary.setVisible(bool(summary))
        self.lit.show_html(lit)
        self.remark.show_html(remark)
