"""The window's own progress display."""

from PySide6.QtCore import QRect, Signal
from PySide6.QtWidgets import QMainWindow

from perceptron_app import theme
from perceptron_app.controls.activity import Activity
from perceptron_app.state.worker import Job, Worker

from .pages import Pages


class Progress(Activity):
    """It floats in the top row, or at the top of the stage, so that it does not shift the layout."""

    appeared = Signal()

    def __init__(self, worker: Worker, window: QMainWindow) -> None:
        super().__init__(worker)
        self.setParent(window)
        self.setObjectName("box")
        px = theme.current().px
        self._row.setContentsMargins(px(10), px(2), px(2), px(2))
        self._show(self._job)

    def _show(self, job: Job | None) -> None:
        super()._show(job)
        window = self.parentWidget()
        if not isinstance(window, QMainWindow):
            return
        is_new = job is not None and self.isHidden()
        self.setVisible(job is not None)
        if job:
            self._place(window)
        if is_new:
            self.appeared.emit()

    def _place(self, window: QMainWindow) -> None:
        shell = window.centralWidget()
        if isinstance(shell, Pages):
            room = shell.free_room()
        else:
            room = QRect(0, theme.current().px(4), window.width(), self._row.sizeHint().height())
        if self._row.sizeHint().width() > room.width():
            self.title.hide()
        width = min(self._row.sizeHint().width(), room.width())
        self.setGeometry(room.left() + (room.width() - width) // 2, room.top(), width, room.height())
        self.raise_()
