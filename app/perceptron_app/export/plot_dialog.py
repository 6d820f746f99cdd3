"""Any plot on screen, to the clipboard or a file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from itertools import pairwise

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import button, column, label, row
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.export import sheets
from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart
from perceptron_app.plot.chart_view import paint_chart
from perceptron_app.plot.rich_text import laid_out, paint_fitted
from perceptron_app.text.markup import paragraph, quiet, shortened
from perceptron_app.theme import Style
from perceptron_app.views.exhibits import Card, ChartExhibit, Exhibit, Exhibits, FigureExhibit

from .sheets import Drawing

_SIZES = (sheets.WIDE, sheets.CLASSIC, sheets.SQUARE)


def plot_pages(exhibits: Exhibits, subject: str, numbers: str) -> list[tuple[str, Drawing]]:
    """By name, with the main picture first. Charts are headed by the texts `subject` and `numbers`."""
    listed = exhibits.listed()
    figures = [each for each in listed if isinstance(each, FigureExhibit)]
    pages: list[tuple[str, Drawing]] = [(each.name, each.paint) for each in figures]
    if len(figures) > 1:
        pages.insert(0, (tr("Side by side"), side_by_side(figures)))
    title = paragraph(f'<span class="title">{escape(shortened(subject))}</span>', "tight")
    for before, each in pairwise([None, *listed]):
        if isinstance(each, ChartExhibit):
            chart = each.make()
            if not chart.title and isinstance(before, Card):  # On screen, that card introduces it.
                chart = replace(chart, title=escape(before.name))
            heading = title + (each.heading or each.words_above or quiet(escape(numbers)))
            pages.append((each.name or chart_name(chart), partial(_paint_chart, chart, heading)))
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


class PlotDialog(Dialog):
    def __init__(
        self,
        plots: list[tuple[str, Drawing]],
        save: Callable[[Drawing, QSize, str], None],
        why_not: Callable[[Drawing, QSize], str],
        parent: QWidget,
    ) -> None:
        """`why_not` tells why a plot cannot be exported in a size, or gives nothing."""
        super().__init__(tr("Export a plot"), parent)
        self._plots, self._save, self._why_not = plots, save, why_not
        self.plot = Chooser(tr("Plot"), {i: name for i, (name, _) in enumerate(plots)}, self._show)
        names = (tr("16:9 slide"), tr("4:3 slide"), tr("Square"))
        self.shape = Chooser(tr("Size"), dict(enumerate(names)), self._show)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName(tr("Preview"))
        self._height = min(theme.current().px(340), parent.height() // 2)
        kinds = [
            button(f"{kind}…", partial(self._export, f".{kind.lower()}")) for kind in ("PNG", "SVG", "PDF")
        ]
        copy = button(tr("Copy"), self._copy, kind="primary")
        copy.setDefault(True)
        self._buttons, self.refusal = (copy, *kinds), label(wrap=True)
        choices = row(label(tr("Plot"), "quiet"), self.plot, label(tr("Size"), "quiet"), self.shape, None)
        for chooser in (self.plot, self.shape):
            chooser.show_value(0)
        self._show()
        self.lay_out(
            column(
                choices,
                self.preview,
                self.refusal,
                row(None, copy, *kinds, button(tr("Cancel"), self.reject)),
                margin=14,
            ),
            640,
        )

    @property
    def _chosen(self) -> tuple[Drawing, QSize]:
        return self._plots[self.plot.value][1], _SIZES[self.shape.value]

    def _show(self, *_: object) -> None:
        ratio = self.devicePixelRatioF()
        picture = sheets.image(*self._chosen).scaledToHeight(
            round(self._height * ratio), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(picture))
        cause = self._why_not(*self._chosen)
        self.refusal.setText(cause)
        for each in self._buttons:
            each.setEnabled(not cause)

    def _copy(self) -> None:
        QApplication.clipboard().setImage(sheets.image(*self._chosen))
        self.accept()

    def _export(self, suffix: str) -> None:
        self.accept()
        self._save(*self._chosen, suffix)
