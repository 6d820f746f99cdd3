"""Widgets that show rich text."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QAccessible, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_app.plot.rich_text import laid_out, paint_fitted
from perceptron_app.theme import Style


class FittedText(QWidget):
    """Rich text whose type shrinks to fit the widget."""

    def __init__(self, style: Style, name: str) -> None:
        super().__init__()
        self.text_style, self.html = style, ""
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def show_html(self, html: str) -> None:
        if html != self.html:
            self.html = html
            if self.hasHeightForWidth():
                self.updateGeometry()
            self.update()

    def text(self) -> str:
        return laid_out(self.html, self.text_style, float(self.width())).toPlainText()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_fitted(painter, self.html, self.text_style, QRectF(self.rect()))
        if QAccessible.isActive():
            self.setAccessibleDescription(self.text())


class FlowingText(FittedText):
    """Rich text that asks its layout for the height it needs."""

    def __init__(self, style: Style, name: str) -> None:
        super().__init__(style, name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return int(laid_out(self.html, self.text_style, float(width)).size().height()) + 1

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))
