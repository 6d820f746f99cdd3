"""A card of text about a job's result, with a button that runs a cancelled job again."""

from typing import Any

from perceptron_app.i18n import tr
from perceptron_app.state.derived import Derived
from perceptron_app.state.workbench import Workbench

from .basic import button, column, row
from .panel import Panel
from .text_view import FittedText

CARD_MARGINS = (16, 10, 14, 8)


class JobCard(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        self.words = FittedText(self.look, tr("Results"))
        self.retry = button(tr("Run again"), bench.retry)
        self.buttons = row(None, self.retry)
        self.column = column((self.words, 1), self.buttons, gap=2)
        self.column.setContentsMargins(*map(self.look.px, CARD_MARGINS))
        self.setLayout(self.column)

    def show_html(self, html: str, derived: Derived[Any]) -> None:
        self.words.show_html(html)
        self.retry.setVisible(derived.was_cancelled)
