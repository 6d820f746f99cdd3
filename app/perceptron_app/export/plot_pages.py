"""Each figure, chart and card of a page, as a page of its own."""

from dataclasses import replace
from functools import partial
from html import escape
from itertools import pairwise

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart
from perceptron_app.plot.chart_view import paint_chart
from perceptron_app.plot.rich_text import laid_out, paint_fitted
from perceptron_app.text.markup import paragraph, quiet, shortened
from perceptron_app.theme import Style

from .exhibits import Card, ChartPlot, Exhibits, FigurePlot
from .pages import figure_page, side_by_side
from .sheets import Drawing


def plot_pages(exhibits: Exhibits, subject: str, numbers: str) -> list[tuple[str, Drawing]]:
    """By name, with the main picture first. Charts are headed by the texts `subject` and `numbers`."""
    listed = exhibits.listed()
    figures = [each for each in listed if isinstance(each, FigurePlot)]
    pages = [(each.name, figure_page(each.figure)) for each in figures]
    if len(figures) > 1:
        pages.insert(0, (tr("Side by side"), side_by_side([each.figure for each in figures])))
    heading = paragraph(f'<span class="title">{escape(shortened(subject))}</span>', "tight")
    heading += quiet(escape(numbers))
    for before, each in pairwise([None, *listed]):
        if isinstance(each, ChartPlot) and (chart := each.make()):
            if not chart.title and isinstance(before, Card):  # On screen, that card introduces it.
                chart = replace(chart, title=escape(before.name))
            pages.append((chart_name(chart), partial(_paint_chart, chart, heading)))
    cards = [each for each in listed if isinstance(each, Card) and each.html]
    return pages + [(card.name, partial(_paint_card, card)) for card in cards]


def chart_name(chart: Chart) -> str:
    return " / ".join(laid_out(html, Style()).toPlainText() for html in (chart.title, chart.x_name) if html)


def _paint_chart(chart: Chart, heading: str, painter: QPainter, size: QSize, style: Style) -> None:
    margin = style.px(12)
    width = size.width() - 2 * margin
    height = min(size.height() // 4, round(laid_out(heading, style, width).size().height()) + 1)
    paint_fitted(painter, heading, style, QRectF(margin, margin, width, height))
    painter.translate(0, height + margin // 2)
    paint_chart(chart, None, painter, size - QSize(0, height + margin // 2), style)


def _paint_card(card: Card, painter: QPainter, size: QSize, style: Style) -> None:
    margin = style.px(24)
    area = QRectF(margin, margin, size.width() - 2 * margin, size.height() - 2 * margin)
    paint_fitted(painter, card.html, style.scaled(1.4), area)
