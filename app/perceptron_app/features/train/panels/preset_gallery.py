"""The Presets button, and the gallery of thumbnails that it opens."""

from html import escape

from PySide6.QtCore import QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from perceptron_app import theme
from perceptron_app.controls.basic import drop_down, row
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.tables import Index
from perceptron_app.features.train.pixels.drawing import InkRange, paint_pixels
from perceptron_app.i18n import tr, wording
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers.points import marker_radius, markers
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.rich_text import paint_fitted
from perceptron_app.state.presets import TOPICS, preset, presets_by_topic
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_app.theme import Style
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane, bounds_around
from perceptron_engine.document.board import Board

_NAME = Qt.ItemDataRole.UserRole


def _thumbnail(board: Board) -> Figure:
    dataset = board.dataset
    if dataset.picture_side:
        return Figure((0, 0, 1, 1)).add(Role.POINTS, _first_pictures, dataset=dataset)
    points = Plane(dataset, board.view.axes).points
    radius = max(1.4, marker_radius(len(points)) * 0.42)
    return Figure(bounds_around(points, 0.1)).add(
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
        """A heading takes a whole row."""
        style, width = self._style, self._view.viewport().width() - 2
        if index.data(_NAME) is None:
            return QSize(width, style.px(34))
        return QSize(width // max(1, width // style.px(350)), style.px(76))

    @reporting_errors
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index.data(_NAME) is None:
            self._paint_heading(painter, option.rect, index.data())
        else:
            self._paint_preset(painter, option, preset(index.data(_NAME)))

    def _paint_heading(self, painter: QPainter, area: QRect, text: str) -> None:
        painter.setFont(self._style.font(bold=True))
        painter.setPen(self._style.colour("weights"))
        inset = self._style.px(5)
        alignment = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom
        painter.drawText(area.adjusted(inset, 0, 0, -inset // 2), alignment, text)

    def _paint_preset(self, painter: QPainter, option: QStyleOptionViewItem, board: Board) -> None:
        style = self._style
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(option.rect, style.colour("highlight"))
        gap = style.px(5)
        area = QRectF(option.rect).adjusted(gap, gap, -gap, -gap)
        size = QSizeF(style.px(84), area.height())
        painter.save()
        painter.translate(area.topLeft())
        _thumbnail(board).paint(painter, size, style)
        painter.setPen(style.pen("border", 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(0.5, 0.5, size.width() - 1, size.height() - 1))
        painter.restore()
        name, note = escape(wording(board.title)), escape(wording(board.note))
        html = f'<b>{name}</b><br><span class="aside">{note}</span>'
        paint_fitted(painter, html, style.scaled(0.93), area.adjusted(size.width() + 2 * gap, 0, 0, 0))


class _Gallery(QListWidget):
    def __init__(self, style: Style) -> None:
        super().__init__()
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setWrapping(True)
        self.setAccessibleName(tr("Presets"))
        self.setMouseTracking(True)
        self.setItemDelegate(_Tile(self, style))
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for topic, names in presets_by_topic().items():
            QListWidgetItem(tr(TOPICS[topic]), self).setFlags(Qt.ItemFlag.NoItemFlags)
            for name in names:
                QListWidgetItem(wording(preset(name).title), self).setData(_NAME, name)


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
    style = theme.current()
    gallery = _Gallery(style)
    popup = drop_down(gallery, under, QSize(style.px(1260), style.px(630)))

    def take(item: QListWidgetItem) -> None:
        if popup.isVisible() and item.data(_NAME):  # Some desktops send both signals for one click.
            board = preset(item.data(_NAME))
            popup.close()
            bench.load_example(board)

    gallery.itemClicked.connect(take)
    gallery.itemActivated.connect(take)
