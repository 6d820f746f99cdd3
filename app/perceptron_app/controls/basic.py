"""Short ways to make the usual icons, widgets and layouts. The icons are Lucide's."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from perceptron_app import theme
from perceptron_app.plot.layers.points import draw_marker
from perceptron_app.plot.layers.shapes import draw_shape
from perceptron_app.theme import Style, mixed
from perceptron_resources import icon_text

ICON_SIZE = 19
_PIXEL_RATIOS = (1, 2, 3)
Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""None is empty space that stretches. A pair gives a part its share of the stretch."""

_EDGE = 10
"""What a popup keeps clear at the edge of the window."""


def icon_size(style: Style, size: float = ICON_SIZE) -> QSize:
    return QSize(style.px(size), style.px(size))


@lru_cache(maxsize=128)
def icon(name: str, style: Style, role: str = "quiet", size: float = ICON_SIZE, gap: int = 0) -> QIcon:
    """With a `gap` of so many pixels on its right, or if negative on its left."""
    result, ink, side = QIcon(), style.colour(role).name(), style.px(size)
    # A dark button turns pale when it is disabled, so its icon cannot stay the colour of paper.
    disabled = style.colours.faint if role == "paper" else mixed(ink, style.colours.paper, 0.35)
    colours = {QIcon.Mode.Normal: ink, QIcon.Mode.Disabled: disabled}
    for mode, colour in colours.items():
        renderer = QSvgRenderer(icon_text(name).replace("currentColor", colour).encode())
        for ratio in _PIXEL_RATIOS:
            pixmap = QPixmap(QSize(side + abs(gap), side) * ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter, QRectF(max(0, -gap) * ratio, 0, side * ratio, side * ratio))
            result.addPixmap(pixmap, mode)
    return result


def _drawn_icon(draw: Callable[[QPainter, QPointF], None]) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(painter, QPointF(32, 32))
    return QIcon(pixmap)


def put_class_icon(button: QPushButton, y: int, style: Style, size: float) -> None:
    button.setIcon(_drawn_icon(partial(draw_marker, radius=29, y=y, style=Style(style.colours, 2.4))))
    button.setIconSize(icon_size(style, size))


def class_icon(number: int, style: Style, is_hollow: bool = False) -> QIcon:
    """A class number's shape, with no sign on it."""
    bold = Style(style.colours, 3)
    return _drawn_icon(partial(draw_shape, radius=23, number=number, style=bold, is_hollow=is_hollow))


def literal(text: str) -> str:
    """The text with each & doubled, since buttons and menus take a single one to mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    """A plain-text label, so that nothing a user wrote is taken for markup."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(kind)
    return widget


def say(note: QLabel, text: str) -> None:
    """The label is hidden while it has nothing to say."""
    note.setText(text)
    note.setVisible(bool(text))


def say_as(note: QLabel, text: str, kind: str) -> None:
    """In the style of that kind of label, such as "problem"."""
    note.setText(text)
    note.setObjectName(kind)
    note.style().polish(note)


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


def put_icon(button: QPushButton, name: str, role: str = "quiet") -> None:
    """Call it once the button has its words, which Qt would set too close to the icon."""
    style = theme.current()
    gap = style.px(5) if button.text() else 0
    button.setIcon(icon(name, style, role, gap=-gap if button.isRightToLeft() else gap))
    button.setIconSize(icon_size(style) + QSize(gap, 0))


def icon_button(icon: str, name: str, action: Callable[[], Any] | None = None, tip: str = "") -> QPushButton:
    """`name` is for screen readers, and is also the tooltip unless there is a `tip`."""
    widget = button("", action, tip or name, "icon")
    widget.setAccessibleName(name)
    widget.setFixedSize(icon_size(theme.current(), 36))
    put_icon(widget, icon)
    return widget


def link(text: str, action: Callable[[], Any] | None, tip: str = "") -> QPushButton:
    widget = button(text, action, tip, "link")
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    return widget


def add_check(menu: QMenu, text: str, is_checked: bool, action: Callable[[], Any]) -> QAction:
    entry = menu.addAction(literal(text), action)
    entry.setCheckable(True)
    entry.setChecked(is_checked)
    return entry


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


def swap(layout: QLayout, old: QWidget, new: QWidget) -> None:
    layout.replaceWidget(old, new)
    old.hide()
    old.deleteLater()


def box(layout: QLayout, kind: str = "box") -> QFrame:
    frame = QFrame()
    frame.setObjectName(kind)
    frame.setLayout(layout)
    return frame


class _OwnPaper(QObject):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._paper = theme.current().colour("paper")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QPaintEvent) and isinstance(watched, QWidget):
            watched.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # The style sheet may clear it.
            with QPainter(watched) as painter:
                painter.fillRect(event.rect(), self._paper)
        return False


def lay_own_paper(*widgets: QWidget) -> None:
    """For widgets on paper that change at every step. Qt then need not paint all that lies behind them."""
    for widget in widgets:
        widget.installEventFilter(_OwnPaper(widget))


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(box(layout, ""))
    return area


def split(direction: Qt.Orientation, shares: dict[QWidget, int]) -> QSplitter:
    """A splitter whose widgets get these shares of the room, until the user drags a handle."""
    is_across = direction is Qt.Orientation.Horizontal
    splitter = QSplitter(
        direction, handleWidth=theme.current().px(24 if is_across else 6), childrenCollapsible=False
    )
    for widget in shares:
        splitter.addWidget(widget)
    splitter.setSizes([share * 100 for share in shares.values()])
    return splitter


class FoldingRow(QWidget):
    """Two groups of controls that share a line, or take one each when the window is narrow."""

    def __init__(self, first: QLayout, second: QLayout, stretches: tuple[int, int] = (1, 0)) -> None:
        super().__init__()
        self._groups = (first, second)
        self._row = row((first, stretches[0]), (second, stretches[1]))
        self._row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(max(group.minimumSize().width() for group in self._groups), self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self.fold()
        return super().event(event)

    def fold(self) -> None:
        """Call this when controls have come or gone, so that no frame shows them misplaced."""
        fits = (
            sum(group.minimumSize().width() for group in self._groups) + self._row.spacing() <= self.width()
        )
        direction = QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom
        if direction != self._row.direction():
            self._row.setDirection(direction)
            self._row.activate()  # Or the controls keep their old places for a frame.


def drop_down(content: QWidget, under: QWidget, size: QSize, is_centred: bool = False) -> QWidget:
    """Show `content` in a popup below `under`, kept inside the window. Returns the popup."""
    popup, window = box(column(content), "popup"), under.window()
    popup.setParent(under, Qt.WindowType.Popup)
    popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    corner = under.mapTo(window, QPoint(0, min(under.height() + 2, theme.current().px(40))))
    popup.resize(size.boundedTo(window.size() - QSize(2 * _EDGE, corner.y() + _EDGE)))
    left = (window.width() - popup.width()) // 2 if is_centred else corner.x()
    corner.setX(min(max(_EDGE, left), window.width() - _EDGE - popup.width()))
    popup.move(window.mapToGlobal(corner))
    popup.show()
    content.setFocus()
    return popup
