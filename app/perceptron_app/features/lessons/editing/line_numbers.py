"""The numbers of a text field's lines, in its left margin."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from perceptron_app import theme
from perceptron_app.plot.paint_errors import reporting_errors


class LineNumbers(QWidget):
    def __init__(self, field: QPlainTextEdit) -> None:
        super().__init__(field)
        self._field, self._look = field, theme.current()
        self.setFont(self._look.font(12))
        field.blockCountChanged.connect(self._fit)
        field.updateRequest.connect(lambda *_: self.update())
        field.viewport().installEventFilter(self)
        self._fit()

    def _fit(self) -> None:
        digits = max(2, len(str(self._field.blockCount())))
        width = self.fontMetrics().horizontalAdvance("0" * digits) + self._look.px(4)
        if width != self._field.viewportMargins().left():
            self._field.setViewportMargins(width, 0, 0, 0)
        text = self._field.viewport().geometry()
        self.setGeometry(text.left() - width, text.top(), width, text.height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._fit()
        return False

    def in_sight(self) -> dict[int, float]:
        """Each line's number, with its top edge."""
        field, tops = self._field, {}
        block = field.firstVisibleBlock()
        top = field.blockBoundingGeometry(block).translated(field.contentOffset()).top()
        while block.isValid() and top < self.height():
            tops[block.blockNumber() + 1] = top
            top, block = top + field.blockBoundingRect(block).height(), block.next()
        return tops

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        height = self._field.fontMetrics().height()
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setPen(self._look.colour("quiet"))
            for number, top in self.in_sight().items():
                painter.drawText(QRectF(0, top, self.width(), height), right, str(number))
