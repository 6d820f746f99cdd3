"""The base of everything that shows the workbench."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from perceptron_app import theme
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.workbench import Workbench


class Panel(QFrame):
    """A widget that shows the workbench's state, and refreshes only while it is visible."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.look = theme.current()
        bench.changed.connect(self._follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()

    @reporting_errors
    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
