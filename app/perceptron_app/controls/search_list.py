"""A search field over a list. Typing stays in the field, while the arrow keys and Enter work the list."""

from collections.abc import Callable, Iterable
from typing import Any
from unicodedata import normalize

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QListWidgetItem, QWidget

from perceptron_app import theme

from .basic import column, icon

VALUE = Qt.ItemDataRole.UserRole
_LONGEST_QUERY = 200
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_SIDEWAYS = (Qt.Key.Key_Left, Qt.Key.Key_Right)


def folded(text: str) -> str:
    """As it might be typed: in any case and width, and with a hyphen for a minus sign."""
    return normalize("NFKC", text).casefold().replace("−", "-").replace("’", "'")


def holds_all(query: str, texts: Iterable[str]) -> bool:
    text = folded(" ".join(texts))
    return all(word in text for word in folded(query).split())


class SearchList(QWidget):
    def __init__(
        self, name: str, hint: str, fill: Callable[[str], None], take: Callable[[Any], None]
    ) -> None:
        """`fill` adds the items for a query. `take` gets the chosen one's `VALUE`."""
        super().__init__()
        self._fill, self._take = fill, take
        self.query = QLineEdit(placeholderText=hint, maxLength=_LONGEST_QUERY)
        self.query.setAccessibleName(name)
        self.query.addAction(icon("search", theme.current()), QLineEdit.ActionPosition.LeadingPosition)
        self.query.textChanged.connect(self.refill)
        self.query.returnPressed.connect(lambda: self._choose(self.list.currentItem()))
        self.query.installEventFilter(self)
        self.list: QListWidget = QListWidget()
        self.list.setObjectName("found")
        self.list.setAccessibleName(name)
        self.list.setMouseTracking(True)
        self.list.setFocusProxy(self.query)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._choose)
        self.list.itemEntered.connect(self._make_current)
        self.column = column(self.query, (self.list, 1), margin=10)
        self.setLayout(self.column)
        self.setFocusProxy(self.query)

    def refill(self) -> None:
        self.list.clear()
        self._fill(self.query.text().strip())
        items = map(self.list.item, range(self.list.count()))
        self._make_current(next(filter(_can_be_chosen, items), None))

    def _make_current(self, item: QListWidgetItem | None) -> None:
        if item and _can_be_chosen(item):
            self.list.setCurrentItem(item)

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item and _can_be_chosen(item) and self.isVisible():
            value = item.data(VALUE)
            self.window().close()
            self._take(value)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() is not QEvent.Type.KeyPress:
            return False
        is_for_list = event.key() in _LIST_KEYS or (event.key() in _SIDEWAYS and not self.query.text())
        if is_for_list:
            QApplication.sendEvent(self.list, event)
        return is_for_list


def _can_be_chosen(item: QListWidgetItem) -> bool:
    return bool(item.flags() & Qt.ItemFlag.ItemIsEnabled)
