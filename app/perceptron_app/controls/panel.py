"""The base of everything that shows the workbench."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from perceptron_app import theme
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.workbench import Workbench

_NEVER_SHOWN = object()


class Panel(QFrame):
    """A widget that shows the workbench. It refreshes only while visible, and when its inputs change."""

    is_words = False
    """Whether it is read rather than watched, and so follows fast moves only ten times a second."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.look = theme.current()
        self._shown_inputs: object = _NEVER_SHOWN
        bench.changed.connect(self._follow)

    def inputs(self) -> object:
        """What `refresh` reads, compared with `==`. By default, everything."""
        return self.bench.revision

    def refresh(self) -> None:
        raise NotImplementedError

    def _follow(self) -> None:
        if self.isVisible() and (self.bench.tempo.words_are_due or not self.is_words):
            inputs = self.inputs()
            if inputs != self._shown_inputs:
                self._shown_inputs = inputs
                self.refresh()

    @reporting_errors
    def showEvent(self, event: QShowEvent) -> None:
        self._shown_inputs = self.inputs()
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._shown_inputs = _NEVER_SHOWN  # They may hold a large table.


class SetupPanel(Panel):
    """A panel that does not read the cursor, so that steps cost it nothing."""

    is_words = True

    def inputs(self) -> object:
        return self.bench.setup_revision
