"""Controls that pick from a few values."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QActionGroup, QIcon, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QWidget,
)

from perceptron_app import theme

from .basic import button, icon, literal

_MOST_ACROSS = 3
_LONGEST_CAPTION, _SHORTEST_CAPTION = 270, 44
_CHEVRON, _INSET = 15, 9
"""In pixels."""


class DropButton(QPushButton):
    """A button that opens something. It is as wide as its caption, and takes a briefer one to fit."""

    is_never_cut = False
    """Whether it asks for room for its briefest caption."""
    widest = ""
    """A caption that it keeps room for, so that its neighbours hold still."""

    def __init__(self, name: str, kind: str = "") -> None:
        super().__init__()
        self.setObjectName(kind)
        self.setProperty("drops", True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(False)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.name, self._look = name, theme.current()
        self._captions: tuple[str, ...] = ()
        self.set_caption(name)

    def set_caption(self, *captions: str) -> None:
        """Show the first of these captions that fits the button."""
        if captions != self._captions:
            self._captions = captions
            self.setAccessibleName(f"{self.name}: {captions[0]}" if captions[0] != self.name else self.name)
            self.updateGeometry()
            self._shorten()

    def _shorten(self) -> None:
        room, metrics = self.width() - self._trim(), self.fontMetrics()
        fitting = (text for text in self._captions if metrics.horizontalAdvance(text) <= room)
        elided = metrics.elidedText(self._captions[-1], Qt.TextElideMode.ElideRight, room)
        self.setText(literal(next(fitting, elided)))

    def _trim(self) -> int:
        """The width of all but the caption."""
        return self._look.px(_CHEVRON + _INSET + (6 if self.objectName() == "tab" else 17))

    def _size_for(self, caption: str, most: float) -> QSize:
        self.ensurePolished()
        width = min(self.fontMetrics().horizontalAdvance(caption) + 1, self._look.px(most))
        return QSize(width + self._trim(), super().sizeHint().height())

    def sizeHint(self) -> QSize:
        own, widest = (self._size_for(text, _LONGEST_CAPTION) for text in (self._captions[0], self.widest))
        return own.expandedTo(widest)

    def minimumSizeHint(self) -> QSize:
        return self._size_for(
            self._captions[-1], _LONGEST_CAPTION if self.is_never_cut else _SHORTEST_CAPTION
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._shorten()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would move the caption of a button that has a menu."""
        side, inset, option = self._look.px(_CHEVRON), self._look.px(_INSET), QStyleOptionButton()
        chevron = QRect(self.width() - inset - side, (self.height() - side) // 2 + 1, side, side)
        mode = QIcon.Mode.Normal if self.isEnabled() else QIcon.Mode.Disabled
        self.initStyleOption(option)
        option.features &= ~QStyleOptionButton.ButtonFeature.HasMenu
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)
            icon("chevron-down", self._look, "quiet", _CHEVRON).paint(painter, chevron, mode=mode)


class Chooser(DropButton):
    """A drop-down choice that ignores the wheel and page keys, so a clicker cannot change it."""

    def __init__(self, name: str, options: Mapping[Any, str], on_choice: Callable[[Any], None]) -> None:
        super().__init__(name)
        self.value: Any = None
        self.objection: Callable[[Any], str] = lambda value: ""
        """Why a value cannot be chosen now."""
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
        self.set_caption(self.options.get(value, otherwise))

    def _fill(self) -> None:
        self._menu.clear()
        for value, text in self.options.items():
            objection = self.objection(value)
            action = self._menu.addAction(literal(f"{text}   ({objection})" if objection else text))
            action.setCheckable(True)
            action.setChecked(value == self.value)
            action.setEnabled(not objection)
            action.setActionGroup(self._group)
            action.triggered.connect(partial(self.pick, value))

    def pick(self, value: Any, checked: bool = True) -> None:
        self.show_value(value)
        self._choose(value)


class Choices(QWidget):
    """A few values side by side, each one click away. One that cannot be chosen says why."""

    def __init__(self, name: str, options: Mapping[Any, str], on_choice: Callable[[Any], None]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.value: Any = None
        self.objection: Callable[[Any], str] = lambda value: ""
        self.buttons = {
            value: button(literal(text), partial(on_choice, value), kind="choice")
            for value, text in options.items()
        }
        self.name, self.pick = name, on_choice
        self._grid = QGridLayout(self)
        self._grid.setSpacing(theme.current().px(4))
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.is_one_row = len(options) <= _MOST_ACROSS
        for widget in self.buttons.values():
            widget.setCheckable(True)
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._across = 0
        self._most_across = len(options) if self.is_one_row else 2
        self._arrange(self._most_across)

    def _arrange(self, across: int) -> None:
        if across != self._across:
            self._across = across
            for place, widget in enumerate(self.buttons.values()):
                self._grid.removeWidget(widget)
                self._grid.addWidget(widget, *divmod(place, across))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """One under another, where their words would be cut."""
        widest = max(each.fontMetrics().horizontalAdvance(each.text()) for each in self.buttons.values())
        fits = (widest + 2 * self._grid.spacing()) * self._most_across <= self.width()
        self._arrange(self._most_across if fits else 1)

    def show_value(self, value: Any) -> None:
        self.value = value
        for option, widget in self.buttons.items():
            objection = "" if option == value else self.objection(option)
            widget.setChecked(option == value)
            if option == value:
                self.setFocusProxy(widget)
            widget.setEnabled(not objection)
            widget.setToolTip(objection)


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
