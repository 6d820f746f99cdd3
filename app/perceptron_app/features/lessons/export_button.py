"""The button that exports a lesson for students to take home."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from perceptron_app.controls.chooser import DropButton
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Scene


class ExportButton(DropButton):
    def __init__(
        self, bench: Workbench, title: Callable[[], str], scenes: Callable[[], tuple[Scene, ...]]
    ) -> None:
        super().__init__(tr("Export"))

        def export(suffix: str) -> None:
            bench.lesson_export_wanted.emit(title(), scenes(), suffix)

        self._menu = QMenu(self)
        self._menu.addAction(tr("As one web page…"), partial(export, ".html"))
        self._menu.addAction(tr("As PDF slides…"), partial(export, ".pdf"))
        self.setMenu(self._menu)
