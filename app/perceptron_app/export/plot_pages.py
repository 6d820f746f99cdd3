"""Each figure, chart and card of a page, as a page of its own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from html import escape
from itertools import pairwise

from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter

from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart
from perceptron_app.plot.chart_view import paint_chart
from perceptron_app.plot.rich_text import laid_out, paint_fitted
from perceptron_app.text.markup import paragraph, quiet, shortened
from perceptron_app.theme import Style
from perceptron_app.views.exhibits import Card, ChartExhibit, Exhibit, Exhibits, FigureExhibit

from .sheets import Drawing


def plot_pages(exhibits: Exhibits, subject: str, numbers: str) -> list[tuple[str, Drawing]]:
    """By name, with the main picture first. Charts are headed by the texts `subject` and `numbers`."""
    listed = exhibits.listed()
    figures = [each for each in listed if isinstance(each, FigureExhibit)]
    pages: list[tuple[str, Drawing]] = [(each.name, each.paint) for each in figures]
    if len(figures) > 1:
        pages.insert(0, (tr("Side by side"), side_by_side(figures)))
    heading = paragraph(f'<span class="title">{escape(shortened(subject))}</span>', "tight")
    heading += quiet(escape(numbers))
    for before, each in pairwise([None, *listed]):
        if isinstance(each, ChartExhibit):
            chart = each.make()
            if not chart.title and isinstance(before, Card):  # On screen, that card introduces it.
                chart = replace(chart, title=escape(before.name))
            pages.append((chart_name(chart), partial(_paint_chart, chart, heading)))
    cards = [each for each in listed if isinstance(each, Card)]
    return pages + [(card.name, partial(_paint_card, card)) for card in cards]


def side_by_side(exhibits: Sequence[Exhibit]) -> Drawing:
    def paint(painter: QPainter, size: QSize, style: Style) -> None:
        gap = style.px(6)
        width = (size.width() + gap) / len(exhibits)
        for place, exhibit in enumerate(exhibits):
            painter.save()
            painter.translate(place * width, 0)
            exhibit.paint(painter, QSizeF(width - gap, size.height()), style.scaled(0.85))
            painter.restore()

    return paint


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
