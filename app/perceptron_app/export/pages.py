"""What goes on a page: a figure, or two side by side."""

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtGui import QPainter

from perceptron_app.plot.figure import Figure
from perceptron_app.theme import Style

from .sheets import Drawing


def figure_page(figure: Figure) -> Drawing:
    return lambda painter, size, style: figure.paint(painter, QSizeF(size), style)


def side_by_side(figures: list[Figure]) -> Drawing:
    def paint(painter: QPainter, size: QSize, style: Style) -> None:
        gap = style.px(6)
        width = (size.width() + gap) / len(figures)
        for place, figure in enumerate(figures):
            painter.save()
            painter.translate(place * width, 0)
            figure.paint(painter, QSizeF(width - gap, size.height()), style.scaled(0.85))
            painter.restore()

    return paint
