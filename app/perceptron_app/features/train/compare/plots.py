"""Both compared runs as figures with headings, for slides and exports."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from perceptron_app.export.exhibits import Display, FigurePlot
from perceptron_app.features.train.pictures import KINDS, shown_pictures
from perceptron_app.features.train.words.sides import side_heading, side_name
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.rich_text import paint_fitted
from perceptron_app.state.results import Results
from perceptron_app.state.rival import both_sides
from perceptron_app.theme import Style

_HEADING_HEIGHT = 54


@dataclass
class _HeadedFigure(Figure):
    heading: str = ""

    def paint(self, painter: QPainter, size: QSizeF, style: Style) -> None:
        height, margin = style.px(_HEADING_HEIGHT), style.px(8)
        area = QRectF(margin, margin / 2, size.width() - 2 * margin, height - margin / 2)
        paint_fitted(painter, self.heading, style.scaled(1.15), area)
        painter.save()
        painter.translate(0, height)
        super().paint(painter, QSizeF(size.width(), size.height() - height), style)
        painter.restore()


def side_figure(side: Results, display: Display) -> Figure:
    return KINDS[shown_pictures(side.document.board)[0]].plot(side, display).figure


def compared_plots(results: Results, display: Display) -> list[FigurePlot]:
    return [
        FigurePlot(
            side_name(side), _HeadedFigure(**vars(side_figure(side, display)), heading=side_heading(side))
        )
        for side in both_sides(results)
    ]
