"""Progress and messages, which float over the window, so that none blocks a lecture or moves the layout."""

import traceback

from PySide6.QtCore import QPoint, QRect, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QMainWindow

from perceptron_app import theme
from perceptron_app.controls.activity import Activity
from perceptron_app.controls.basic import icon_button, label, link, row
from perceptron_app.controls.sheet import WordsOrSheet
from perceptron_app.features.train.page import TrainPage
from perceptron_app.features.train.picture_panels import Pictures
from perceptron_app.i18n import explain, language, tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job, Worker

from .pages import Pages

_NARROWEST = 260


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


class Notice(QFrame):
    def __init__(
        self, bench: Workbench, parent: QMainWindow, progress: Progress, earlier: "Notice | None"
    ) -> None:
        """`earlier` is the notice from before a change of style. In another language only a failure stays."""
        super().__init__(parent)
        self.setObjectName("notice")
        self._bench, self._over, self._details = bench, parent, ""
        self._progress, self._language = progress, language()
        self.words = label(wrap=True)
        self.copy = link(tr("Copy details"), lambda: QApplication.clipboard().setText(self._details))
        self._close = icon_button("x", tr("Close"), self.hide)
        self._row = row((self.words, 1), self.copy, self._close)
        self.setLayout(self._row)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self._laid_out = QTimer(self, singleShot=True, interval=30)
        """The canvas moves a moment after the change that brought the message."""
        self._laid_out.timeout.connect(self.place)
        self.hide()
        bench.setup_changed.connect(self._follow)
        progress.appeared.connect(self._follow)
        bench.told.connect(self.tell)
        bench.moved_on.connect(self.outdate)
        bench.failed.connect(self.report)
        if earlier and earlier.is_showing and (earlier._details or earlier._language == self._language):
            self.tell(earlier.words.text(), earlier._details)

    @property
    def is_showing(self) -> bool:
        return not self.isHidden()

    def tell(self, message: str, details: str = "") -> None:
        """Show a message for long enough to read it, or until it is closed if it has details."""
        self._details = details
        self.words.setText(message)
        self.copy.setVisible(bool(details))
        self._timer.stop()
        if not details:
            self._timer.start(3000 + 120 * len(message))
        self.place()
        self.show()
        self.raise_()
        self._follow()

    def _follow(self) -> None:
        if self.is_showing and not self._laid_out.isActive():
            self._laid_out.start()

    def outdate(self) -> None:
        if not self._details:
            self.hide()

    def report(self, error: BaseException) -> None:
        self.tell(explain(error), "".join(traceback.format_exception(error)))

    def _room(self) -> QRect:
        """Beside the page's pictures, so that it covers no point. Within them if nothing is beside."""
        px, over = theme.current().px, self._over
        for page in over.findChildren(TrainPage):
            stack = page.tabs.stack
            if stack.isVisible() and stack.width() >= px(_NARROWEST):
                area = QRect(stack.mapTo(over, QPoint()), stack.size())
                return area.adjusted(px(4), 0, -px(4), -px(4))
        for words in over.findChildren(WordsOrSheet):
            if words.isVisible():
                return QRect(words.mapTo(over, QPoint()), words.size()).adjusted(px(4), 0, -px(4), -px(4))
        for pictures in over.findChildren(Pictures):
            if pictures.isVisible():
                area = QRect(pictures.mapTo(over, QPoint()), pictures.size())
                if over.width() - area.right() >= px(_NARROWEST):
                    area.setCoords(area.right(), area.top(), over.width(), area.bottom())
                return area.adjusted(px(10), 0, -px(10), -px(40))
        return over.rect().adjusted(px(24), 0, -px(16), -px(110))

    def _restyle(self, type_size: int, close_size: int, above_and_below: int) -> None:
        sheet = (
            f"* {{ font-size: {type_size}px; }} "
            "QPushButton#icon, QPushButton#link { min-height: 0; padding: 0; }"
        )
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)
        self._close.setFixedSize(close_size, close_size)
        self._close.setIconSize(self._close.size() * 0.6)
        self._row.setContentsMargins(type_size, above_and_below, type_size // 3, above_and_below)
        self.ensurePolished()

    def _width_in_one_line(self) -> int:
        others = self._row.sizeHint().width() - self.words.sizeHint().width()
        return self.words.fontMetrics().horizontalAdvance(self.words.text()) + others + self._row.spacing()

    def place(self) -> None:
        if self._bench.mode.scene:
            self._place_at_foot()
        elif not self._place_in_top_row():
            self._place_in_room()

    def _place_in_top_row(self) -> bool:
        """There it covers nothing. False if the row is missing, taken or too small."""
        shell, px = self._over.centralWidget(), theme.current().px
        if not (isinstance(shell, Pages) and self._progress.isHidden()):
            return False
        room = shell.free_room()
        self._restyle(px(14), px(28), 0)
        width = min(self._width_in_one_line(), room.width())
        if (
            width < min(self._width_in_one_line(), px(_NARROWEST))
            or self.heightForWidth(width) > room.height()
        ):
            return False
        self.setGeometry(room.left() + (room.width() - width) // 2, room.top(), width, room.height())
        return True

    def _place_at_foot(self) -> None:
        """A line of it fits under a slide's words. In the middle, it leaves the buttons there free."""
        from perceptron_app.features.lessons.slides.layout import unit_of

        over, unit = self._over, unit_of(self._over.size())
        self._restyle(round(20 * unit), round(28 * unit), round(2 * unit))
        width = min(self._width_in_one_line(), over.width())
        height = self.heightForWidth(width)
        aside = round(140 * unit) if self._bench.mode.is_presenting else 0  # The bar has more on its left.
        left = min((over.width() - width + aside) // 2, over.width() - width)
        self.setGeometry(left, max(0, over.height() - height - 1), width, height)

    def _place_in_room(self) -> None:
        style, room = theme.current(), self._room()
        self._restyle(style.px(15), style.px(28), style.px(8))
        width = min(self._width_in_one_line(), style.px(720), room.width())
        height = self.heightForWidth(width)
        self.setGeometry(room.left(), max(0, room.bottom() - height), width, height)
