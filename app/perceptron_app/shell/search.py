"""The one search, which drops from the top of the window."""

from functools import partial

from PySide6.QtCore import QMargins, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from perceptron_app import i18n, theme
from perceptron_app.controls.basic import drop_down
from perceptron_app.controls.search_list import VALUE, SearchList, folded, holds_all
from perceptron_app.controls.tables import Index as ModelIndex
from perceptron_app.i18n import tr
from perceptron_engine.base.reasons import Refusal

from . import manual_pages
from .commands import Host
from .help import open_manual
from .search_entries import Entry, entries

_KIND = Qt.ItemDataRole.AccessibleDescriptionRole
_MOST_SECTIONS = 8


class Index:
    """Of the window as it is now."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._versions = [[entry] for entry in entries(host)]
        """Each entry in the user's language, and then in the others."""
        for code in set(i18n.LANGUAGES) - {i18n.language()}:
            with i18n.speaking(code):
                for versions, entry in zip(self._versions, entries(host), strict=True):
                    versions.append(entry)

    def find(self, query: str) -> list[Entry]:
        """Titles that begin so come first, then titles, then other words, and then the manual."""
        ranked = []
        for versions in self._versions:
            entry, titles = versions[0], [each.title for each in versions]
            words = [word for each in versions for word in (*each.words, each.kind)]
            if holds_all(query, titles):
                rank = 0 if any(folded(title).startswith(folded(query)) for title in titles) else 1
            elif holds_all(query, titles + words):
                rank = 2
            else:
                continue
            ranked.append(((not entry.is_enabled, rank, len(entry.title)), entry))
        ranked.sort(key=lambda pair: pair[0])
        return [entry for _, entry in ranked] + self._sections(query)

    def _sections(self, query: str) -> list[Entry]:
        """From the manual in the user's language, or failing that in another."""
        show = partial(open_manual, self._host.bench, self._host.window())
        by_language = (manual_pages.search(query, code) for code in (i18n.language(), *i18n.LANGUAGES))
        return [
            Entry(section.heading, tr("Manual"), partial(show, section.link.page, section.link.anchor, query))
            for section, _ in next(filter(None, by_language), [])[:_MOST_SECTIONS]
        ]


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
            self._bench.report(refusal)


def open_search(host: Host, under: QWidget) -> None:
    style = theme.current()
    drop_down(Search(host), under, QSize(style.px(600), style.px(420)), is_centred=True)
