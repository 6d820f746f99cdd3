"""The pictures with their controls, which float over a lone plane and stand clear of anything else."""

from PySide6.QtCore import QEvent, QRectF, QSize
from PySide6.QtWidgets import QSizePolicy

from perceptron_app.controls.basic import column, row
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.plate import Plate
from perceptron_app.state.workbench import Workbench

from .canvas import Canvas
from .compare import Compared
from .panels.tool_palette import ToolPalette
from .panels.verdict_button import VerdictButton, has_verdict
from .pictures import shown_pictures
from .testing import TestingButton
from .view_chooser import ViewChooser

_INSET, _GAP = 10, 6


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
        self._verdict.setVisible(has_verdict(board))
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
