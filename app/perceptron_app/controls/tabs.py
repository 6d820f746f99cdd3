"""A row of tabs over a stack of pages. Those that are rare, or do not fit, are under More."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QStackedWidget, QTabBar, QWidget

from perceptron_app import theme
from perceptron_app.i18n import tr

from .basic import literal, row
from .chooser import DropButton

TAB_GAP = 22
"""Pixels between two titles."""
_MOST_IN_A_ROW = 4


class Tabs(QFrame):
    """Each page is built when it is first shown. The owner places the `stack`."""

    def __init__(
        self,
        name: str,
        pages: Mapping[Any, tuple[str, Callable[[], QWidget]]],
        on_choice: Callable[[Any], None],
        most: int = _MOST_IN_A_ROW,
    ) -> None:
        """Of the pages on offer, the first `most` stand in the row, and so does the open one."""
        super().__init__()
        self.setObjectName("tabs")
        self._pages, self._keys, self._choose, self._most = dict(pages), list(pages), on_choice, most
        self._offered, self._open = self._keys, self._keys[0]
        self._built: dict[Any, QWidget] = {}
        self._under_more: list[Any] = []
        self.bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.bar.setAccessibleName(name)
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title, _ in pages.values():
            self.bar.addTab(literal(title))
        self.bar.currentChanged.connect(lambda index: on_choice(self._keys[index]))
        self.more = DropButton(tr("More"), kind="tab")
        self.more.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(self._fill_more)
        self.stack = QStackedWidget()
        self.stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(row(self.bar, self.more, None, gap=0))

    def offer(self, keys: Collection[Any]) -> None:
        """Hide the other pages."""
        self._offered = [key for key in self._keys if key in keys]
        self._arrange()

    def rename(self, key: Any, title: str) -> None:
        self._pages[key] = title, self._pages[key][1]
        self.bar.setTabText(self._keys.index(key), literal(title))
        self._arrange()

    def show_page(self, key: Any) -> QWidget:
        if key not in self._built:
            self._built[key] = self._pages[key][1]()
            self.stack.addWidget(self._built[key])
        self._open = key
        self._arrange()
        if self.stack.currentWidget() is not self._built[key]:
            # Qt would pass the focus on to the new page's first field, which would then take the arrow keys.
            focused = self.window().focusWidget()
            if focused and self.stack.isAncestorOf(focused):
                focused.clearFocus()
            self.stack.setCurrentWidget(self._built[key])
        return self._built[key]

    def _fit(self, keys: list[Any]) -> bool:
        measure, gap = self.bar.fontMetrics().horizontalAdvance, theme.current().px(TAB_GAP + 4)
        more = self.more.sizeHint().width() if len(keys) < len(self._offered) else 0
        return sum(measure(self._pages[key][0]) + gap for key in keys) + more <= self.width()

    def _arrange(self) -> None:
        shown = [key for place, key in enumerate(self._offered) if place < self._most or key == self._open]
        while not self._fit(shown) and (others := [key for key in shown if key != self._open]):
            shown.remove(others[-1])
        self._under_more = [key for key in self._offered if key not in shown]
        with QSignalBlocker(self.bar):
            for index, key in enumerate(self._keys):
                if self.bar.isTabVisible(index) != (key in shown):
                    self.bar.setTabVisible(index, key in shown)
                    self.bar.updateGeometry()
            self.bar.setCurrentIndex(self._keys.index(self._open))
        self.more.setVisible(bool(self._under_more))

    def _fill_more(self) -> None:
        menu = self.more.menu()
        menu.clear()
        for key in self._under_more:
            menu.addAction(literal(self._pages[key][0]), partial(self._choose, key))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
