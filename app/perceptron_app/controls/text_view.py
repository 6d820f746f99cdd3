"""Widgets that show rich text."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QAccessible, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_app.plot.rich_text import laid_out, paint_fitted
from perceptron_app.text.markup import with_narrower_heading
from perceptron_app.theme import Style

_BELOW = 3
"""A subscript reaches below its line."""


class FittedText(QWidget):
    """Rich text whose type shrinks to fit the widget."""

    def __init__(self, style: Style, name: str) -> None:
        super().__init__()
        self.text_style, self.html = style, ""
        self.corner_width = 0
        """Of what floats over its top right corner, which the heading keeps clear of."""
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
        html = with_narrower_heading(self.html, self.corner_width) if self.corner_width else self.html
        with QPainter(self) as painter:
            paint_fitted(painter, html, self.text_style, QRectF(self.rect()))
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
        height = laid_out(self.html, self.text_style, float(width)).size().height()
        return int(height) + self.text_style.px(_BELOW)

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))
