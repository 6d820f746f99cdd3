"""A printed page, scaled to fit."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_app import theme
from perceptron_app.i18n import tr


class SheetPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sheet: QImage | None = None
        self.setAccessibleName(tr("The first student’s worksheet"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_sheet(self, sheet: QImage | None) -> None:
        self.sheet = sheet
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.sheet is None:
            return
        room, fitted = QRectF(self.rect()).adjusted(1, 1, -1, -1), Qt.AspectRatioMode.KeepAspectRatio
        page = QRectF(room.topLeft(), QSizeF(self.sheet.size()).scaled(room.size(), fitted))
        page.moveCenter(room.center())
        pixels = (page.size() * self.devicePixelRatioF()).toSize()
        with QPainter(self) as painter:
            painter.drawImage(
                page, self.sheet.scaled(pixels, fitted, Qt.TransformationMode.SmoothTransformation)
            )
            painter.setPen(QColor(theme.current().colours.border))
            painter.drawRect(page)
