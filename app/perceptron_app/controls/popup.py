"""A panel that drops from a button, and goes when the user clicks elsewhere."""

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QWidget

from perceptron_app import theme

from .basic import box, column

_EDGE = 10


def drop_down(content: QWidget, under: QWidget, size: QSize) -> QWidget:
    """Show `content` in a popup below `under`, kept inside the window. Returns the popup."""
    popup, window = box(column(content)), under.window()
    popup.setParent(under, Qt.WindowType.Popup)
    popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    corner = under.mapTo(window, QPoint(0, min(under.height() + 2, theme.current().px(40))))
    popup.resize(size.boundedTo(window.size() - QSize(2 * _EDGE, corner.y() + _EDGE)))
    corner.setX(min(max(_EDGE, corner.x()), window.width() - _EDGE - popup.width()))
    popup.move(window.mapToGlobal(corner))
    popup.show()
    content.setFocus()
    return popup
