"""Controls that pick from a few values."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from perceptron_app import theme

from .basic import literal

_MOST_ROOMY_TABS = 7
_LONGEST_CAPTION, _SPARE = 230, 8
"""In pixels. A squeezed button gives up its spare room."""


class DropButton(QPushButton):
    """A button that opens something. It takes a briefer caption to fit, and grows only for its briefest."""

    def __init__(self, name: str, widest: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(False)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.widest = widest or name
        self._captions: tuple[str, ...] = ()
        self.set_caption(name)

    def set_caption(self, *captions: str) -> None:
        """Show the first of these captions that fits the button."""
        if captions != self._captions:
            self._captions = captions
            self.updateGeometry()
            self._shorten()

    def _shorten(self) -> None:
        room = self.width() - self._trim() + theme.current().px(_SPARE)
        metrics = self.fontMetrics()
        fitting = (text for text in self._captions if metrics.horizontalAdvance(text) < room)
        text = next(fitting, metrics.elidedText(self._captions[-1], Qt.TextElideMode.ElideRight, room))
        self.setText(literal(text) + " ▾")

    def _trim(self) -> int:
        return self.fontMetrics().horizontalAdvance(" ▾") + theme.current().px(28)

    def _usual_width(self) -> int:
        return self.fontMetrics().horizontalAdvance(self.widest) + self._trim()

    def _briefest_width(self) -> int:
        """A longer caption, such as a file's name, ends in an ellipsis."""
        px = theme.current().px
        text = min(self.fontMetrics().horizontalAdvance(self._captions[-1]) + 1, px(_LONGEST_CAPTION))
        return text + self._trim() - px(_SPARE)

    def sizeHint(self) -> QSize:
        return QSize(max(self._usual_width(), self._briefest_width()), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        least = min(self._usual_width(), theme.current().px(96))
        return QSize(max(least, self._briefest_width()), super().sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._shorten()


class Chooser(DropButton):
    """A drop-down choice that ignores the wheel and page keys, so a clicker cannot change it."""

    def __init__(self, name: str, options: Mapping[Any, str], on_choice: Callable[[Any], None]) -> None:
        super().__init__(name)
        self.value: Any = None
        self.objection: Callable[[Any], str] = lambda value: ""
        """Why a value cannot be chosen now."""
        self.briefly: Mapping[Any, str] = {}
        """Captions for a button too narrow for the option's own."""
        self._choose = on_choice
        self._menu = QMenu(self)
        self._menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self._group = QActionGroup(self)
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)
        self.set_options(options)

    def set_options(self, options: Mapping[Any, str]) -> None:
        self.options = options
        self.widest = max(options.values(), key=self.fontMetrics().horizontalAdvance, default="")[:30]
        self.updateGeometry()

    def show_value(self, value: Any, otherwise: str = "") -> None:
        self.value = value
        caption = self.options.get(value, otherwise)
        self.set_caption(caption, self.briefly.get(value, caption))

    def _fill(self) -> None:
        self._menu.clear()
        for value, text in self.options.items():
            objection = self.objection(value)
            action = self._menu.addAction(literal(f"{text}   ({objection})" if objection else text))
            action.setCheckable(True)
            action.setChecked(value == self.value)
            action.setEnabled(not objection)
            action.setActionGroup(self._group)
            action.triggered.connect(partial(self._pick, value))

    def _pick(self, value: Any, checked: bool = True) -> None:
        self.show_value(value)
        self._choose(value)


class Tabs(QTabBar):
    """A tab bar with a stack of pages, each built when it is first shown."""

    def __init__(
        self,
        name: str,
        pages: Mapping[Any, tuple[str, Callable[[], QWidget]]],
        on_choice: Callable[[Any], None],
    ) -> None:
        super().__init__(drawBase=False, expanding=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.stack = QStackedWidget()
        self.stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages, self._keys = pages, list(pages)
        self._built: dict[Any, QWidget] = {}
        for title, _ in pages.values():
            self.addTab(title)
        self.currentChanged.connect(lambda index: on_choice(self._keys[index]))

    def offer(self, keys: Collection[Any]) -> None:
        """Hide the other tabs. Many tabs stand closer together."""
        self.blockSignals(True)
        for index, key in enumerate(self._keys):
            if self.isTabVisible(index) != (key in keys):
                self.setTabVisible(index, key in keys)
                self.updateGeometry()
        self.blockSignals(False)
        gap = theme.current().px(5)
        crowded = f"QTabBar::tab {{ padding-left: {gap}px; padding-right: {gap}px; }}"
        sheet = crowded if len(keys) > _MOST_ROOMY_TABS else ""
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)

    def show_page(self, key: Any) -> QWidget:
        if key not in self._built:
            self._built[key] = self._pages[key][1]()
            self.stack.addWidget(self._built[key])
        self.blockSignals(True)
        self.setCurrentIndex(self._keys.index(key))
        self.blockSignals(False)
        if self.stack.currentWidget() is not self._built[key]:
            # Qt would pass the focus on to the new page's first field, which would then take the arrow keys.
            focused = self.window().focusWidget()
            if focused and self.stack.isAncestorOf(focused):
                focused.clearFocus()
            self.stack.setCurrentWidget(self._built[key])
        return self._built[key]


class CheckList(QListWidget):
    """A list in which any of the entries can be ticked."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self._entries: dict[Any, str] = {}

    def fill(self, entries: dict[Any, str], checked: tuple[Any, ...]) -> None:
        self.blockSignals(True)
        if entries != self._entries:
            self._entries = entries
            self.clear()
            for text in entries.values():
                QListWidgetItem(text, self)
        wanted = set(checked)
        for place, key in enumerate(entries):
            self.item(place).setCheckState(
                Qt.CheckState.Checked if key in wanted else Qt.CheckState.Unchecked
            )
        self.blockSignals(False)

    def checked(self) -> tuple[Any, ...]:
        states = (self.item(place).checkState() for place in range(self.count()))
        return tuple(
            key for key, state in zip(self._entries, states, strict=True) if state is Qt.CheckState.Checked
        )
