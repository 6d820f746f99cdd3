"""The bases of everything that shows the workbench."""

from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from perceptron_app import theme
from perceptron_app.i18n import tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.derived import Derived
from perceptron_app.state.workbench import Workbench

from .basic import button, column, row
from .text_view import FittedText

CARD_MARGINS = (0, 2, 0, 4)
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
        if (self.bench.tempo.words_are_due or not self.is_words) and self.isVisible():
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


class JobCard(Panel):
    """A card of text about a job's result, with a button that runs a cancelled job again."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.words = FittedText(self.look, tr("Results"))
        self.retry = button(tr("Run again"), bench.retry)
        self.buttons = row(None, self.retry)
        self.column = column((self.words, 1), self.buttons, gap=2)
        self.column.setContentsMargins(*map(self.look.px, CARD_MARGINS))
        self.setLayout(self.column)

    def show_html(self, html: str, derived: Derived[Any]) -> None:
        self.words.show_html(html)
        self.retry.setVisible(derived.was_cancelled)
