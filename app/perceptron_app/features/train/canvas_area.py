"""The pictures with their controls, which float over a lone plane and stand clear of anything else."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import button, column, put_icon, row
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.features.train.panels.tool_palette import ToolPalette
from perceptron_app.features.train.words.proofs import headline
from perceptron_app.i18n import tr
from perceptron_app.plot.border import CORNER_RADIUS
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.workbench import Workbench
from perceptron_engine.analysis.separability import Overlap, Separable, why_no_verdict
from perceptron_engine.document.board import Board

from .canvas import Canvas
from .compare import Compared
from .pictures import shown_pictures, shows_only_pixels
from .testing import TestingButton
from .view_chooser import ViewChooser

_INSET, _GAP = 10, 6


class Plate(QWidget):
    """It is opaque within its mask, so Qt need not paint it again at each frame of the picture."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self._look = theme.current()
        self.setLayout(layout)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def resizeEvent(self, event: QResizeEvent) -> None:
        outline, radius = QPainterPath(), self._look.px(CORNER_RADIUS) - 1
        outline.addRoundedRect(QRectF(self.rect()), radius, radius)
        self.setMask(QRegion(outline.toFillPolygon().toPolygon()))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, radius = self._look.colours, self._look.px(CORNER_RADIUS)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self._look.colour("paper"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._look.colour(theme.mixed(colours.border, colours.paper, 0.8)))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)


def _has_verdict(board: Board) -> bool:
    dataset = board.dataset
    has_two_classes = len(dataset) > 1 and not (dataset.has_several_classes or dataset.is_of_one_class)
    return has_two_classes and not (
        shows_only_pixels(board) or board.is_asking or why_no_verdict(board.settings)
    )


class VerdictButton(SetupPanel):
    """Says whether a line can do it, and opens or closes the proof."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.button = button("", self._toggle_proof, kind="plain")
        self._shown: object = None
        self.setLayout(row(self.button))

    @property
    def _shows_proof(self) -> bool:
        return self.bench.board.view.panel == "proofs" and not self.bench.is_sheet_open

    def _toggle_proof(self) -> None:
        is_cancelled = self.bench.request(verdict_of(self.bench.board)).was_cancelled
        panel = "log" if self._shows_proof and not is_cancelled else "proofs"
        self.bench.retry()
        self.bench.open_sheet(False)
        self.bench.look(panel=panel)

    def _verdict(self) -> tuple[str, str, str]:
        """Its words, icon and colour. Under a kernel it says that it speaks of a straight boundary."""
        derived = self.bench.request(verdict_of(self.bench.board))
        is_curved = not self.bench.board.settings.has_w
        if (verdict := derived.value) is None:
            return tr("No verdict") if derived.problem else tr("Deciding…"), "circle-help", "quiet"
        if isinstance(verdict, Separable):
            return tr("A line will do") if is_curved else headline(verdict), "check", "proof"
        if isinstance(verdict, Overlap):
            return tr("No straight line") if is_curved else headline(verdict), "x", "negative"
        return headline(verdict), "circle-help", "quiet"

    def refresh(self) -> None:
        self.button.setToolTip(
            tr("Click to go back to the log.")
            if self._shows_proof
            else tr("Can a line do it? Click for the proof.")
        )
        if _has_verdict(self.bench.board) and (verdict := self._verdict()) != self._shown:
            self._shown = words, icon, role = verdict
            self.button.setText(words)
            put_icon(self.button, icon, role)
            self.updateGeometry()  # At once, so that no frame shows the words cut.


class CanvasArea(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._pictures, self._testing = Compared(bench), TestingButton(bench)
        self._verdict_button = VerdictButton(bench)
        self._tools = Plate(column(ToolPalette(bench), margin=4))
        self._verdict, self._tests, self._view = (
            Plate(row(control, margin=1))
            for control in (self._verdict_button, self._testing, ViewChooser(bench))
        )
        self._plates = (self._tools, self._verdict, self._tests, self._view)
        for part in (self._pictures, *self._plates):
            part.setParent(self)
        self.setFocusProxy(self._pictures)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(self.look.px(300), self.look.px(200))

    def refresh(self) -> None:
        bench, board = self.bench, self.bench.board
        self._testing.refresh()
        self._verdict_button.refresh()
        self._tools.setVisible("plane" in shown_pictures(board))
        self._verdict.setVisible(_has_verdict(board))
        self._tests.setVisible(bool(board.test_count) or bench.adds_test_points)
        self._arrange()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._arrange()
        return super().event(event)

    def _arrange(self) -> None:
        board, gap = self.bench.board, self.look.px(_GAP)
        floats = shown_pictures(board) == ["plane"] and board.shown_rival is None
        inset = self.look.px(_INSET) if floats else 0
        room, pictures = self.rect().adjusted(inset, inset, -inset, -inset), self.rect()
        for plate in self._plates:
            plate.adjustSize()
        self._tools.move(room.topLeft())
        left, top = room.left(), room.bottom() + 1 - self._view.height()
        if not floats:
            pictures.setBottom(top - gap - 1)
            if not self._tools.isHidden():
                pictures.setLeft(self._tools.width() + gap)
            left = pictures.left()
        for plate in (self._verdict, self._tests):
            if not plate.isHidden():
                plate.move(left, top)
                left += plate.width() + gap
        self._view.move(room.right() + 1 - self._view.width(), top)
        self._pictures.setGeometry(pictures)
        covered = tuple(QRectF(plate.geometry()) for plate in self._plates if floats and not plate.isHidden())
        if canvas := self._pictures.findChild(Canvas):
            canvas.surface.keep_labels_off(covered)
