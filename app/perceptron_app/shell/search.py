"""The one search, which drops from the top of the window."""

from PySide6.QtCore import QMargins, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import drop_down
from perceptron_app.controls.search_list import VALUE, SearchList
from perceptron_app.controls.tables import Index as ModelIndex
from perceptron_app.i18n import explain, tr
from perceptron_engine.base.reasons import Refusal

from .commands import Host
from .search_entry import Entry
from .search_index import Index

_KIND = Qt.ItemDataRole.AccessibleDescriptionRole


class _Row(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(1, theme.current().px(34))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        style, middle = theme.current(), Qt.AlignmentFlag.AlignVCenter
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(style.brush("chosen"))
            painter.drawRoundedRect(option.rect, style.px(8), style.px(8))
        area, kind = option.rect - QMargins(style.px(10), 0, style.px(10), 0), index.data(_KIND) or ""
        painter.setFont(style.font())
        painter.setPen(style.colour("faint"))
        painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, kind)
        room = area.width() - painter.fontMetrics().horizontalAdvance(kind) - style.px(16)
        if option.state & QStyle.StateFlag.State_Enabled:
            painter.setPen(style.colour("ink"))
        title = painter.fontMetrics().elidedText(index.data(), Qt.TextElideMode.ElideRight, room)
        painter.drawText(area, middle, title)


class Search(SearchList):
    def __init__(self, host: Host) -> None:
        hint = tr("A command, setting, preset, view or topic")
        super().__init__(tr("Search"), hint, self._list_found, self._run)
        self._bench, self._index = host.bench, Index(host)
        self._found: list[Entry] = []
        self.list.setItemDelegate(_Row(self))
        self.refill()

    def _list_found(self, query: str) -> None:
        self._found = self._index.find(query) if query else []
        for place, entry in enumerate(self._found):
            item = QListWidgetItem(entry.title, self.list)
            item.setData(VALUE, place)
            item.setData(_KIND, entry.kind if entry.is_enabled else tr("does not apply now"))
            if not entry.is_enabled:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
        if not self._found:
            advice = tr("Nothing has those words.") if query else tr("Try “dual”, “XOR” or “homework”.")
            QListWidgetItem(advice, self.list).setFlags(Qt.ItemFlag.NoItemFlags)

    def _run(self, place: int) -> None:
        try:
            self._found[place].run()
        except Refusal as refusal:
            self._bench.told.emit(explain(refusal))


def open_search(host: Host, under: QWidget) -> None:
    style = theme.current()
    drop_down(Search(host), under, QSize(style.px(600), style.px(420)), is_centred=True)
