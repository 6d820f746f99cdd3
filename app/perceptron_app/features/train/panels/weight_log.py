"""The book's table of updates. It grows as the cursor moves on, so it never gives the answer away."""

import re
from collections.abc import Iterator
from html import escape
from math import ceil
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QFont, QFontMetrics, QFontMetricsF, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QTableView

from perceptron_app.controls import tables
from perceptron_app.controls.basic import column, lay_own_paper
from perceptron_app.controls.lights import Lights, Spotlight
from perceptron_app.controls.panel import Panel
from perceptron_app.features.train.words.log_pieces import pieces_of
from perceptron_app.i18n import tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.spots import Spot, box_spot, word_spot
from perceptron_app.state.tempo import Haste
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import first_few, maths, small
from perceptron_app.text.targets import EVERY_INPUT, Target
from perceptron_app.theme import Style
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.runs.weight_log import Layout, WeightLog


class _Detail(NamedTuple):
    """How fully the log is written."""

    digits: int
    vector_entries: int
    hidden_columns: tuple[str, ...] = ()
    is_tight: bool = False
    """Whether the columns stand closer, under smaller headers."""


_ROW_HEIGHT = 29
_FEW_ENTRIES = 3
"""Where vectors are this short, so is the list of a batch's points."""
_ALSO_IN_THE_CARD = ("eta", "tested")
_NOT_WEIGHTS = ("update", "points", "class", *_ALSO_IN_THE_CARD)
_GAP, _TIGHT_GAP = 14, 9
_SPACE_AT_A_SIGN = re.compile(r"\s*([+·])\s*")
_DETAILS = (
    _Detail(digits=9, vector_entries=6),
    _Detail(digits=6, vector_entries=5),
    _Detail(digits=4, vector_entries=4),
    _Detail(digits=6, vector_entries=5, is_tight=True),
    _Detail(digits=4, vector_entries=4, is_tight=True),
    _Detail(digits=6, vector_entries=5, hidden_columns=_ALSO_IN_THE_CARD),
    _Detail(digits=4, vector_entries=4, hidden_columns=_ALSO_IN_THE_CARD),
    _Detail(digits=4, vector_entries=3, hidden_columns=_ALSO_IN_THE_CARD),
    _Detail(digits=3, vector_entries=3, hidden_columns=_ALSO_IN_THE_CARD),
    _Detail(digits=3, vector_entries=2, hidden_columns=_ALSO_IN_THE_CARD),
    _Detail(digits=3, vector_entries=1, hidden_columns=_ALSO_IN_THE_CARD),
)
"""From the fullest to the shortest. The first that fits is used."""


def header_markup(log: WeightLog, key: str) -> str:
    text = log.headers[key]
    if key in ("points", "class") or key in log.worded_headers:
        return escape(text)
    return maths(re.sub(r"(?<=\w)\+", " + ", text))


class LogModel(QAbstractTableModel):
    def __init__(self, style: Style) -> None:
        super().__init__()
        self.log: WeightLog | None = None
        self.current, self._rows = 0, 0
        self.is_asking = False
        self._detail_level = 0
        self.keys: list[str] = []
        self._cells: dict[int, tuple[list[str], set[str]]] = {}
        """By row: its cells, and the keys of those that only repeat earlier weights."""
        self.maths_font = QFont(style.font(17, serif=True))  # A copy, since the style's own is shared.
        self.maths_font.setItalic(True)

    def follow(self, frame: AnyFrame | None, hides_future: bool, is_asking: bool, is_dragged: bool) -> None:
        """Practice asks for the dual form's w at the end, so until then the log has none."""
        has_spoilers = hides_future and frame and frame.updates + 1 < self._rows
        is_other_run = (frame and frame.run) is not (self.log and self.log.run)
        if has_spoilers or is_other_run or is_asking != self.is_asking:
            self.is_asking = is_asking
            log = WeightLog(frame.run, tr, alpha_alone=is_asking) if frame else None
            level = self._detail_level
            self._reset(log, frame.updates + 1 if frame else 0)
            if is_dragged and frame and frame.run.is_on_floats:  # They would need as much shortening again.
                self._detail_level = level
        elif frame and frame.updates >= self._rows:
            self.beginInsertRows(tables.ROOT, self._rows, frame.updates)
            self._rows = frame.updates + 1
            self.endInsertRows()
        self.current = frame.updates if frame else 0

    def _reset(self, log: WeightLog | None, rows: int) -> None:
        self.beginResetModel()
        self.log, self._rows, self._cells, self._detail_level = log, rows, {}, 0
        self.keys = list(log.headers) if log else []
        self.endResetModel()

    def _written(self, row: int) -> tuple[list[str], set[str]]:
        if row not in self._cells and self.log:
            if len(self._cells) > 500:
                self._cells.clear()
            detail = _DETAILS[self._detail_level]
            cells = self.log.cells(row, detail.digits, detail.vector_entries)
            if detail.vector_entries <= _FEW_ENTRIES:
                points = self.keys.index("points")
                cells[points] = first_few(cells[points].split(", "), detail.vector_entries)
            self._cells[row] = cells, self.log.unchanged(row)
        return self._cells[row]

    def cells(self, row: int) -> list[str]:
        return self._written(row)[0]

    def unchanged(self, row: int) -> set[str]:
        return self._written(row)[1]

    def shows(self, key: str) -> bool:
        return key not in _DETAILS[self._detail_level].hidden_columns

    @property
    def is_tight(self) -> bool:
        return _DETAILS[self._detail_level].is_tight

    def restore_detail(self) -> None:
        self._detail_level, self._cells = 0, {}
        if self.log and self.log.is_by_class:
            self._reset(WeightLog(self.log.run, tr), self._rows)

    def shorten(self) -> bool:
        """Go to the next, shorter level of detail. Returns False if there is none."""
        if self.log and self._detail_level == 1 and (narrower := self.log.narrower()):
            self._reset(narrower, self._rows)
            return True
        if self._detail_level + 1 == len(_DETAILS):
            return False
        log, level = self.log, self._detail_level + 1
        if log and log.layout is Layout.STACKED and _DETAILS[level].vector_entries < log.entries:
            self._reset(WeightLog(log.run, tr, Layout.CHANGED), self._rows)  # Names alone fit side by side.
        self._detail_level, self._cells = level, {}
        return True

    def rowCount(self, parent: tables.Index = tables.ROOT) -> int:
        return self._rows

    def columnCount(self, parent: tables.Index = tables.ROOT) -> int:
        return len(self.keys)

    def data(self, index: tables.Index, role: int = tables.DISPLAY) -> Any:
        if role == tables.DISPLAY:
            return self.cells(index.row())[index.column()]
        if role == tables.TOOLTIP and self.log:
            text = self.log.cells(index.row(), digits=20, most=12)[index.column()]
            if text == self.cells(index.row())[index.column()]:
                return None
            # Qt would take a class's name that looks like markup for markup.
            return f"<nobr>{escape(text)}</nobr>" if "<" in text else text
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = tables.DISPLAY) -> Any:
        if role == tables.DISPLAY and self.log and orientation == tables.ACROSS:
            return self.log.headers[self.keys[section]]
        return None

    def header_markup(self, section: int) -> str:
        html = header_markup(self.log, self.keys[section]) if self.log else ""
        return small(_SPACE_AT_A_SIGN.sub(r"\1", html)) if self.is_tight else html


class _LogView(QTableView):
    """Paints its own rows: through Qt's delegates and style sheet, they would take half of a frame's time."""

    def __init__(self, model: LogModel, style: Style, spotlight: Spotlight) -> None:
        super().__init__()
        self._model, self._style = model, style
        self._painted: dict[object, QPixmap] = {}
        """The rows of the last paint, by all that decides their look. A step changes only a few."""
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        model.modelReset.connect(self._painted.clear)
        lay_own_paper(self.verticalScrollBar())
        self.lights = Lights(spotlight, self.viewport(), self._spots)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        """Qt would copy pixels that the next paint covers anyway."""
        self.viewport().setUpdatesEnabled(False)
        super().scrollContentsBy(dx, dy)
        self.viewport().setUpdatesEnabled(True)

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        model, viewport = self._model, self.viewport()
        first, height = max(0, self.rowAt(0)), self.verticalHeader().defaultSectionSize()
        columns = tuple(
            (number, self.columnViewportPosition(number), self.columnWidth(number))
            for number, key in enumerate(model.keys)
            if model.shows(key)
        )
        size, ratio = QSize(viewport.width(), height), self.devicePixelRatioF()
        earlier, top = self._painted.copy(), self.rowViewportPosition(first) if model.rowCount() else 0
        self._painted.clear()
        with QPainter(viewport) as painter:
            for row in range(first, min(model.rowCount(), first + viewport.height() // height + 2)):
                place = (row > model.current, row == model.current)
                key = (row, place, tuple(model.cells(row)), columns, size.toTuple(), ratio)
                self._painted[key] = earlier.get(key) or self._row_picture(row, columns, size)
                painter.drawPixmap(0, top, self._painted[key])
                top += height
            painter.fillRect(0, top, size.width(), viewport.height(), self._style.colour("paper"))
            self.lights.paint(painter)

    def _font(self, row: int, key: str) -> QFont:
        model = self._model
        if key == "points" and row:
            return model.maths_font
        return self._style.font(bold=row == model.current and key not in model.unchanged(row))

    def _spots(self) -> Iterator[Spot]:
        """Weights that the window does not show stand for their row, and the rest of a row for its point."""
        model, log = self._model, self._model.log
        if log is None:
            return
        for row in tables.sections_in_view(self):
            for number, key in enumerate(model.keys):
                if model.shows(key) and (key == "points" or row == model.current):
                    yield from self._cell_spots(log, row, number)
                if model.shows(key) and key not in _NOT_WEIGHTS:
                    is_w = key == "w" and row == model.current
                    target = Target(weight=EVERY_INPUT) if is_w else Target(update=row)
                    cell = QRectF(self.visualRect(model.index(row, number)))
                    yield box_spot(cell, target, 0, is_shown=False)
            area = tables.row_area(self, row)
            if len(points := log.row(row).points) == 1:
                yield box_spot(area, Target((points[0],)), 0, is_shown=False)
            yield box_spot(area.adjusted(1, 1, -1, -1), Target(update=row), self._style.px(4))

    def _cell_spots(self, log: WeightLog, row: int, number: int) -> Iterator[Spot]:
        model, style, cell = self._model, self._style, self.visualRect(self._model.index(row, number))
        key, text = model.keys[number], model.cells(row)[number]
        metrics, lines = QFontMetricsF(self._font(row, key)), text.splitlines()
        right, height = cell.x() + cell.width() - style.px(tables.PADDING), metrics.height()
        top = cell.y() + (cell.height() - height * len(lines)) / 2
        for line, span, target in pieces_of(log, row, key, text, row == model.current):
            start, end = (right - metrics.horizontalAdvance(lines[line][place:]) for place in span)
            yield word_spot(QRectF(start, top + line * height, end - start, height), target, style.scale)

    def _row_picture(self, row: int, columns: tuple[tuple[int, int, int], ...], size: QSize) -> QPixmap:
        model, style, ratio = self._model, self._style, self.devicePixelRatioF()
        picture = QPixmap(ceil(size.width() * ratio), ceil(size.height() * ratio))
        picture.setDevicePixelRatio(ratio)
        picture.fill(style.colour("backdrop" if row == model.current else "paper"))
        unchanged, cells = model.unchanged(row), model.cells(row)
        with QPainter(picture) as painter:
            for number, left, width in columns:
                key = model.keys[number]
                ink = "faint" if row > model.current else "quiet" if key in unchanged else "ink"
                painter.setPen(style.colour(ink))
                painter.setFont(self._font(row, key))
                cell = QRect(left, 0, width - style.px(tables.PADDING), size.height())
                painter.drawText(cell, tables.RIGHT, cells[number])
        return picture


class WeightLogPanel(Panel):
    is_words = True

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.model = LogModel(self.look)
        self.model.setParent(self)
        view = _LogView(self.model, self.look, Spotlight.of(bench))
        self._header = tables.MarkupHeader(self.look, self.model.header_markup)
        view.setHorizontalHeader(self._header)
        self.table = tables.table_view(self.model, self.look, tr("Weight log"), view)
        self.table.setSelectionMode(self.table.SelectionMode.NoSelection)
        # The arrow keys already move through the log, so it has no use for the focus.
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.clicked.connect(self._jump)
        self.setLayout(column(self.table))
        self._widths: list[int] = []
        self._measured = range(0)
        """The rows that were in view when the widths were last fitted."""
        self._row_height = self.look.px(_ROW_HEIGHT)
        self._metrics = QFontMetrics(self.look.font(bold=True))
        self._maths_metrics = QFontMetrics(self.model.maths_font)
        self.table.verticalScrollBar().actionTriggered.connect(self._refit_soon)

    def _refit_soon(self) -> None:
        QTimer.singleShot(0, self, self._fit_columns)

    def _jump(self, index: QModelIndex) -> None:
        if self.model.log:
            self.bench.playback.to_visit(self.model.log.run.place(Unit.UPDATE, index.row()))

    def inputs(self) -> object:
        bench, frame = self.bench, self.bench.frame
        return frame and (frame.run, frame.updates), bench.playback.hides_future, bench.board.is_asking

    def refresh(self) -> None:
        bench, model, log = self.bench, self.model, self.model.log
        is_dragged = bench.tempo.haste is Haste.DRAG
        model.follow(bench.frame, bench.playback.hides_future, bench.board.is_asking, is_dragged)
        self.table.viewport().update()
        if model.log:
            self._show_current_row()
            if model.log is not log:
                self._widths = []
            self._fit_columns()

    def _show_current_row(self) -> None:
        height, rows = self._row_height, self.table.verticalHeader()
        if self.model.log and self.model.log.layout is Layout.STACKED:
            height += self._metrics.lineSpacing()
        if height != rows.defaultSectionSize():
            rows.setDefaultSectionSize(height)
        self.table.updateGeometries()
        self.table.verticalScrollBar().setValue(self._first_row())

    @property
    def _rows_in_view(self) -> int:
        return max(1, self.table.viewport().height() // self.table.verticalHeader().defaultSectionSize())

    def _first_row(self) -> int:
        """The row to put at the top, so that the current row shows with the least scrolling."""
        current = self.model.current
        return min(current, max(self.table.verticalScrollBar().value(), current - self._rows_in_view + 1))

    def _fit_columns(self) -> None:
        """Size the columns, shortening the numbers until they fit. During a run they only widen."""
        model, room, before = self.model, self.width() - self.look.px(16), self._widths
        while log := model.log:
            first = self.table.verticalScrollBar().value()
            in_view = range(first, min(model.rowCount(), first + self._rows_in_view + 1))
            rows = [model.cells(row) for row in in_view if not (self._widths and row in self._measured)]
            self._measured = in_view
            columns = zip(range(len(log.headers)), *rows, strict=True)
            widths = [self._width_needed(section, cells) for section, *cells in columns]
            self._widths = list(map(max, widths, self._widths or widths))
            if sum(self._widths) <= room or not model.shorten():
                break
            self._widths, before = [], []
            if model.log is not log:
                self._show_current_row()
        if model.log and self._widths != before:
            spare = max(0, room - sum(self._widths)) // max(1, sum(map(bool, self._widths)))
            for section, width in enumerate(self._widths):
                self.table.setColumnHidden(section, not width)
                self.table.setColumnWidth(section, width + spare)

    def _width_needed(self, section: int, cells: list[str]) -> int:
        key = self.model.keys[section]
        if not self.model.shows(key):
            return 0
        metrics = self._maths_metrics if key == "points" else self._metrics
        lines = (line for cell in cells for line in cell.splitlines())
        longest = metrics.horizontalAdvance(max(lines, key=len, default=""))
        if not self._widths:  # Otherwise they allow for the header already.
            longest = max(longest, self._header.width_of(section))
        return longest + self.look.px(_TIGHT_GAP if self.model.is_tight else _GAP)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._widths = []
        self.model.restore_detail()
        self.refresh()
