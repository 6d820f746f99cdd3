"""Widgets that show rich text."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QAccessible, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.rich_text import Text, fitted, laid_out
from perceptron_app.plot.spots import Spot, text_spots
from perceptron_app.text.markup import with_narrower_heading
from perceptron_app.text.targets import marked
from perceptron_app.theme import Style

from .lights import Lights, Spotlight

_BELOW = 3
"""A subscript reaches below its line."""


class FittedText(QWidget):
    """Rich text whose type shrinks to fit the widget."""

    def __init__(self, style: Style, name: str) -> None:
        super().__init__()
        self.text_style, self.html = style, ""
        self.corner_width = 0
        """Of what floats over its top right corner, which the heading keeps clear of."""
        self.lights: Lights | None = None
        self._spots: tuple[object, list[Spot]] = (None, [])
        """With the text and the size that they were found in."""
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

    def answer_pointing(self, spotlight: Spotlight, write: Callable[[], str]) -> None:
        """`write` words the present text afresh, so that its marks can be had when they are wanted."""
        self.lights = Lights(spotlight, self, partial(self._find_spots, write))

    def _find_spots(self, write: Callable[[], str]) -> list[Spot]:
        if self._spots[0] != (key := (self.html, self.size())):
            self._spots = key, text_spots(self._fitted(), marked(write), self.text_style.scale)
        return self._spots[1]

    def _fitted(self) -> Text:
        html = with_narrower_heading(self.html, self.corner_width) if self.corner_width else self.html
        return fitted(html, self.text_style, float(self.width()), float(self.height()))

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._fitted().paint(painter, QPointF(), self.text_style.colours.ink)
            if self.lights:
                self.lights.paint(painter)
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
