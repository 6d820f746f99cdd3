"""A page's two columns, and its settings, which take the place of its words and leave its picture in view."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSizePolicy, QStackedLayout, QWidget

from perceptron_app import theme
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench

from .basic import box, column, icon_button, label, row, scrolling, split
from .panel import SetupPanel


def page_layout(pictures: QWidget, words: QWidget) -> QLayout:
    """Every page has its pictures on the left, and its words on the right."""
    layout = column(split(Qt.Orientation.Horizontal, {pictures: 65, words: 35}))
    layout.setContentsMargins(*map(theme.current().px, (16, 11, 18, 12)))
    return layout


class WordsOrSheet(SetupPanel):
    """The right of a page. The sheet is built when it is first opened."""

    def __init__(self, bench: Workbench, words: QWidget, title: str, build: Callable[[], QWidget]) -> None:
        super().__init__(bench)
        self._words, self._title, self._build = words, title, build
        self._sheet: QWidget | None = None
        self._area = QScrollArea()
        self._stack = QStackedLayout(self)
        self._stack.addWidget(words)
        self.setMinimumWidth(self.look.px(300))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        bench.setting_wanted.connect(self._point_at)

    def refresh(self) -> None:
        if self.bench.is_sheet_open and self._sheet is None:
            close = icon_button("x", tr("Close"), partial(self.bench.open_sheet, False), tr("Close (Esc)"))
            settings = column(self._build(), None)
            settings.setContentsMargins(0, 0, self.look.px(6), 0)
            self._area = scrolling(settings)
            self._sheet = box(column(row(label(self._title, "title"), None, close), (self._area, 1)), "")
            self._stack.addWidget(self._sheet)
        wanted = self._sheet if self._sheet and self.bench.is_sheet_open else self._words
        if wanted is not self._stack.currentWidget():
            # Qt would pass the focus on to a field, which would then take the arrow keys.
            had_focus = self.isAncestorOf(self.window().focusWidget())
            if had_focus:
                self.window().setFocus()
            self._stack.setCurrentWidget(wanted)

    def _point_at(self, name: str) -> None:
        """Focus the control with this accessible name, or with that name and a value."""
        for control in self._area.findChildren(QWidget) if self.isVisible() else ():
            if control.accessibleName().partition(": ")[0] == name and control.isVisible():
                self._area.ensureWidgetVisible(control)
                control.setFocus()
                return
