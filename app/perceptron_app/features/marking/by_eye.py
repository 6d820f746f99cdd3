"""A photo or a document beside its student's key."""

from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QMouseEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QScrollArea, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import button, column, label, row, say
from perceptron_app.controls.tables import table_view
from perceptron_app.i18n import explain, tr
from perceptron_app.state.worker import Job, Worker
from perceptron_app.text.markup import shortened
from perceptron_engine.formats.storage import write_atomically
from perceptron_engine.teaching.hand_forms import HandForm
from perceptron_engine.teaching.homework import Homework
from perceptron_engine.teaching.marking.checking import Move
from perceptron_engine.teaching.marking.hand_ins import HandIn
from perceptron_engine.teaching.marking.report import move_cells, step_header

from .documents import MOST_PAGES, Handed, read_handed
from .work import Cell, Rows, points_text

_FILE, _KEY, _COPY = "marking-file", "marking-key", "marking-copy"
_ENLARGED = 2.5
_KEY_WIDTHS = (170, 300)

Key = tuple[HandForm, list[Move]]


def _key(homework: Homework, id: str) -> Key:
    student = next(each for each in homework.students if each.id == id)
    run, form = homework.run(student), homework.form(student)
    updates = range(1, run.updates + 1)
    return form, [Move(tuple(run.update(k).points.tolist()), form.state_of(run, k)) for k in updates]


class Photo(QScrollArea):
    """A photo shows whole, and pages fill the width. A click enlarges it there, and the next undoes that."""

    def __init__(self) -> None:
        super().__init__()
        self.picture: QImage | None = None
        self._is_enlarged = self._is_paper = False
        self._face = label()
        self.setWidget(self._face)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.setAccessibleName(tr("The student’s photo"))
        self._face.setToolTip(tr("Click to enlarge it, and again to see it whole."))
        self._face.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_picture(self, picture: QImage | None, is_paper: bool = False) -> None:
        self.picture, self._is_paper, self._is_enlarged = picture, is_paper, False
        self._fit()

    def _fit(self) -> None:
        pixmap, ratio = QPixmap(), self.devicePixelRatioF()
        if self.picture:
            room = self.size() - QSize(2, 2)
            if self._is_paper:
                room = QSize(
                    room.width() - self.verticalScrollBar().sizeHint().width(), self.picture.height()
                )
            room *= ratio * (_ENLARGED if self._is_enlarged else 1)
            how = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            pixmap = QPixmap.fromImage(self.picture.scaled(room, *how))
            pixmap.setDevicePixelRatio(ratio)
        self._face.setPixmap(pixmap)
        self._face.resize(pixmap.deviceIndependentSize().toSize())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place, before = event.position().toPoint() - self._face.pos(), max(1, self._face.width())
        self._is_enlarged = not self._is_enlarged
        self._fit()
        place *= self._face.width() / before
        self.ensureVisible(place.x(), place.y(), self.width() // 2, self.height() // 2)


class EyeView(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._shown: tuple[HandIn, Homework | None, str] | None = None
        self._handed: Handed | None = None
        self._copies: TemporaryDirectory[str] | None = None
        self.photo, self.message = Photo(), label(wrap=True)
        self.viewer = button(tr("Open in the system’s viewer"), self._open_copy)
        self._steps, self._points = Rows(theme.current()), label(kind="quiet", wrap=True)
        self.message.setMinimumWidth(1)
        self.key = table_view(self._steps, theme.current(), tr("Key"))
        self.key.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._key_side = QWidget()
        self._key_side.setLayout(column(label(tr("Key"), "heading"), (self.key, 1), self._points))
        self._key_side.setFixedWidth(theme.current().px(_KEY_WIDTHS[0]))
        handed = column(self.message, (self.photo, 1), row(self.viewer, None))
        handed.addStretch(0)
        self.setLayout(row((handed, 1), self._key_side, gap=12))

    def show_file(self, file: HandIn, homework: Homework | None, id: str) -> None:
        """With no homework there is no key."""
        if (file, homework, id) == self._shown:
            return
        self._shown, self._handed = (file, homework, id), None
        self._say("")
        self.photo.show_picture(None)
        self.photo.show()
        self.viewer.hide()
        self._steps.show((), 0, lambda at: [], ())
        self._points.clear()
        self._key_side.setVisible(homework is not None)
        name = shortened(file.place.name)
        self._worker.drop(_KEY)
        self._worker.submit(
            Job(_FILE, lambda job: read_handed(file), lambda handed: self._show(handed, name), self._fail)
        )
        if homework:
            self._worker.submit(Job(_KEY, lambda job: _key(homework, id), self._show_key, self._fail))

    def stop(self) -> None:
        """The copies go too."""
        for topic in (_FILE, _KEY, _COPY):
            self._worker.drop(topic)
        if self._copies:
            self._copies.cleanup()

    def _say(self, text: str) -> None:
        say(self.message, text)

    def _fail(self, error: Exception) -> None:
        self._say(explain(error))

    def _show(self, handed: Handed, name: str) -> None:
        self._handed = handed
        self.viewer.setVisible(bool(handed.suffix))
        self.photo.setVisible(handed.picture is not None)
        self.photo.show_picture(handed.picture, is_paper=handed.suffix == ".pdf")
        if not handed.suffix:
            self._say(
                tr(
                    "{name} is of a kind that is not opened from here. See it on the course website.",
                    name=name,
                )
            )
        elif handed.picture is None and handed.suffix == ".pdf":
            self._say(tr("This PDF is damaged or has a password. Ask for it again."))
        elif handed.picture is None:
            self._say(tr("{name} cannot be shown here.", name=name))
        elif handed.pages > MOST_PAGES:
            self._say(
                tr("These are the first {shown} of {count:,} pages.", shown=MOST_PAGES, count=handed.pages)
            )

    def _show_key(self, key: Key) -> None:
        form, moves = key
        header, px = step_header(form, tr), theme.current().px
        self._steps.show(
            header,
            len(moves),
            lambda at: [Cell(str(at + 1), "quiet"), *map(Cell, move_cells(moves[at], form))],
            worded=(),
        )
        self.key.resizeColumnsToContents()
        for at in range(1, len(header)):
            self.key.setColumnWidth(at, max(self.key.columnWidth(at), px(36)))
        least, most = map(px, _KEY_WIDTHS)
        self._key_side.setFixedWidth(max(least, min(self.key.horizontalHeader().length() + px(16), most)))
        self._points.setText(points_text(form))

    def _open_copy(self) -> None:
        """Only this user can read the copy, and its name tells nothing of the student."""
        if (handed := self._handed) is None:
            return
        try:
            self._copies = self._copies or TemporaryDirectory(
                prefix="perceptron-", ignore_cleanup_errors=True
            )
            path = Path(mkdtemp(dir=self._copies.name), f"handed-in{handed.suffix}")
        except OSError as error:
            self._fail(error)
            return

        def show(_: None) -> None:
            if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
                self._say(tr("This computer has no viewer for {suffix} files.", suffix=handed.suffix))

        self._worker.submit(
            Job(_COPY, lambda job: write_atomically(path, [handed.content]), show, self._fail)
        )
