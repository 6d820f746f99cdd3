"""Says which set of homework is open, and whether the open document's file carries one."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QPushButton

from perceptron_app import theme
from perceptron_app.controls.basic import box, button, column, label, row
from perceptron_app.i18n import tr
from perceptron_app.state.history import OpenSet
from perceptron_app.state.workbench import Workbench

from .dialogs import FileDialogs
from .files import Files

_PARTS_OF_A_PATH = 3
"""Every set's file has the same name and folder. The folder above tells them apart."""


def _line(words: QLabel, action: QPushButton) -> QFrame:
    words.setMinimumWidth(1)  # A long file name must not widen the window.
    line, px = row((words, 1), action), theme.current().px
    line.setContentsMargins(px(14), px(2), px(10), px(3))
    line.setAlignment(action, Qt.AlignmentFlag.AlignVCenter)
    return box(line, "header")


def _open_set_text(open_set: OpenSet) -> str:
    text = tr("A set of homework is open. Students: {count:,}.", count=len(open_set.homework.students))
    return f"{text}  {Path(*open_set.path.parts[-_PARTS_OF_A_PATH:])}" if open_set.path else text


class SetBar(QFrame):
    def __init__(self, bench: Workbench, files: Files, dialogs: FileDialogs) -> None:
        super().__init__()
        self._bench, self._files = bench, files
        self._carried_words, self._open_words = label(kind="problem", wrap=True), label(wrap=True)
        self._carried = _line(self._carried_words, button(tr("Take the set out…"), dialogs.take_set_out))
        self._open = _line(self._open_words, button(tr("Close the set"), lambda: bench.take_set(None)))
        self.setLayout(column(self._carried, self._open, gap=0))
        bench.setup_changed.connect(self._refresh)
        files.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        bench, path, carried = self._bench, self._files.path, self._files.carried_set
        open_set = bench.open_set
        if bench.mode.lesson:
            carried = open_set = None
        if carried and path:
            self._carried_words.setText(
                tr(
                    "{name} also holds a set of homework, with its roster and seed. Students: {count:,}.",
                    name=path.name,
                    count=len(carried.students),
                )
            )
            open_set = None if open_set and open_set.path == path else open_set
        if open_set:
            self._open_words.setText(_open_set_text(open_set))
        self._carried.setHidden(carried is None)
        self._open.setHidden(open_set is None)
