"""Opens the marking dialog, drops files on it and reads its tables."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from driver import LEFT
from perceptron_app.features.marking.dialog import MarkDialog


def opened(lab):
    lab.command("Mark homework…")
    return lab.find(MarkDialog)


def texts(view):
    model = view.model()
    columns = range(model.columnCount())
    return [
        [model.index(row, column).data().strip() for column in columns] for row in range(model.rowCount())
    ]


def drop(lab, dialog, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = (Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(dialog, QDragEnterEvent(QPointF(dialog.rect().center()), *how))
    QApplication.sendEvent(dialog, QDropEvent(QPointF(dialog.rect().center()), *how))
    lab.settle()
