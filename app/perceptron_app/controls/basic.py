"""Short ways to make the usual widgets and layouts."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from perceptron_app import theme

Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""None is empty space that stretches. A pair gives a part its share of the stretch."""


def literal(text: str) -> str:
    """The text with each & doubled, since buttons and menus take a single one to mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    """A plain-text label, so that nothing a user wrote is taken for markup."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(kind)
    return widget


def button(text: str, action: Callable[[], Any] | None = None, tip: str = "", kind: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setObjectName(kind)
    widget.setToolTip(tip)
    widget.setAutoDefault(False)
    # A click leaves the focus where it was, so that Space and the arrows keep driving the run.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        widget.clicked.connect(lambda: action())
    return widget


def _filled(layout: Box, parts: tuple[Part, ...], margin: float, gap: float) -> Box:
    style = theme.current()
    layout.setContentsMargins(*[round(margin * style.scale)] * 4)
    layout.setSpacing(round(gap * style.scale))
    for entry in parts:
        part, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        else:
            layout.addLayout(part, stretch)
    return layout


def row(*parts: Part, margin: float = 0, gap: float = 7) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, gap)


def column(*parts: Part, margin: float = 0, gap: float = 7) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, gap)


def box(layout: QLayout, kind: str = "box") -> QFrame:
    frame = QFrame()
    frame.setObjectName(kind)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(box(layout, ""))
    return area


def split(direction: Qt.Orientation, shares: dict[QWidget, int]) -> QSplitter:
    """A splitter whose widgets get these shares of the room, until the user drags a handle."""
    splitter = QSplitter(direction, handleWidth=theme.current().px(8), childrenCollapsible=False)
    for widget in shares:
        splitter.addWidget(widget)
    splitter.setSizes([share * 100 for share in shares.values()])
    return splitter
