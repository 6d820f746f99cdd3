"""The button with the data’s name, and the gallery of thumbnails that it opens."""

from html import escape

from PySide6.QtCore import QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from perceptron_app import theme
from perceptron_app.controls.basic import drop_down, label, link, row
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.search_list import VALUE, SearchList, holds_all
from perceptron_app.controls.tables import Index
from perceptron_app.features.train.pixels.drawing import InkRange, paint_pixels
from perceptron_app.i18n import tr, wording
from perceptron_app.plot.border import paint_border
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers.points import marker_radius, markers
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.rich_text import paint_fitted
from perceptron_app.state.presets import FEATURED, TOPICS, preset, preset_words, presets_by_topic
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_app.theme import Style
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane, bounds_around
from perceptron_engine.document.board import Board
from perceptron_resources import preset_paths

_ACROSS, _SLACK = 4, 6
_TILE, _CAPTION, _GAP = QSize(184, 148), 30, 7


def _thumbnail(board: Board) -> Figure:
    dataset = board.dataset
    if dataset.picture_side:
        return Figure((0, 0, 1, 1)).add(Role.POINTS, _first_pictures, dataset=dataset)
    points = Plane(dataset, board.view.axes).points
    radius = max(1.8, marker_radius(len(points)) * 0.6)
    return Figure(bounds_around(points, 0.18)).add(
        Role.POINTS,
        markers,
        points=points[:400],
        labels=dataset.labels[:400],
        radius=radius,
        class_count=dataset.class_count,
    )


def _first_pictures(plotter: Plotter, dataset: Dataset) -> None:
    """Two rows of three."""
    width, height = plotter.area.width() / 3, plotter.area.height() / 2
    ink = InkRange.of(dataset)
    for index in range(6):
        area = QRectF(index % 3 * width, index // 3 * height, width, height)
        paint_pixels(plotter, ink.pixels(dataset.points[index]), area)


class _Tile(QStyledItemDelegate):
    def __init__(self, view: QListWidget, style: Style) -> None:
        super().__init__(view)
        self._view, self._style = view, style

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """A heading takes a whole row. Qt keeps room for the scroll bar, whether or not it shows."""
        style, bar = self._style, self._view.verticalScrollBar().sizeHint().width()
        width = self._view.maximumViewportSize().width() - bar - _SLACK
        if index.data(VALUE) is None:
            return QSize(width, style.px(36))
        return QSize(width // max(1, round(width / style.px(_TILE.width()))), style.px(_TILE.height()))

    @reporting_errors
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        style, gap = self._style, self._style.px(_GAP)
        area = option.rect.adjusted(gap, gap, -gap, 0)
        if index.data(VALUE) is None:
            painter.setFont(style.font(bold=True))
            painter.setPen(style.colour("ink"))
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, index.data())
            return
        picture = QRect(0, 0, area.width(), area.height() - style.px(_CAPTION))
        is_current = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.translate(area.topLeft())
        _thumbnail(preset(index.data(VALUE))).paint(painter, QSizeF(picture.size()), style)
        paint_border(painter, picture, style, *(("positive", 3) if is_current else ("border", 1)))
        painter.restore()
        area.setTop(area.top() + picture.height() + gap // 2)
        paint_fitted(painter, escape(index.data()), style.scaled(0.95), QRectF(area))


class Gallery(SearchList):
    """It opens on a few presets. The rest are found by typing, or are all shown by topic."""

    def __init__(self, bench: Workbench) -> None:
        hint = tr("Search all {count} presets", count=len(preset_paths()))
        super().__init__(
            tr("Presets"), hint, self._list_presets, lambda name: bench.load_example(preset(name))
        )
        self._shows_all = False
        self.list.setFlow(QListWidget.Flow.LeftToRight)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setWrapping(True)
        self.list.setItemDelegate(_Tile(self.list, theme.current()))
        self.list.currentItemChanged.connect(self._describe)
        self.note = label(kind="quiet")
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.all = link(tr("Show all"), self._show_all)
        self.column.addLayout(row((self.note, 1), self.all, margin=4, gap=14))
        self.refill()

    def _show_all(self) -> None:
        self._shows_all = True
        self.all.hide()
        self.query.clear()
        self.refill()

    def _list_presets(self, query: str) -> None:
        if query:
            found = [name for name in preset_paths() if holds_all(query, preset_words(name))]
            found.sort(key=lambda name: not holds_all(query, preset(name).title.values()))
            groups = {"" if found else tr("Nothing has those words."): found}
        elif self._shows_all:
            groups = {tr(TOPICS[topic]): names for topic, names in presets_by_topic().items()}
        else:
            groups = {"": list(FEATURED)}
        for heading, names in groups.items():
            if heading:
                QListWidgetItem(heading, self.list).setFlags(Qt.ItemFlag.NoItemFlags)
            for name in names:
                item = QListWidgetItem(wording(preset(name).title), self.list)
                item.setData(VALUE, name)

    def _describe(self, item: QListWidgetItem | None) -> None:
        note = wording(preset(item.data(VALUE)).note).partition("\n")[0] if item and item.data(VALUE) else ""
        self.note.setText(
            self.note.fontMetrics().elidedText(note, Qt.TextElideMode.ElideRight, self.note.width())
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._describe(self.list.currentItem())


class PresetButton(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.button = DropButton(tr("Data"), kind="strong")
        self.button.setToolTip(tr("Choose a preset (Ctrl+P)"))
        self.button.clicked.connect(lambda: open_gallery(bench, self))
        self.setLayout(row(self.button))

    def refresh(self) -> None:
        title = shortened(wording(self.bench.board.title))
        self.button.set_caption(title or tr("Your points"))


def open_gallery(bench: Workbench, under: QWidget) -> None:
    px, rows = theme.current().px, len(FEATURED) // _ACROSS
    drop_down(Gallery(bench), under, QSize(px(_ACROSS * _TILE.width() + 36), px(rows * _TILE.height() + 112)))
