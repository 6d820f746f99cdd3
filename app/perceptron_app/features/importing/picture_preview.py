"""The first rows of a table as pictures, so that one can see whether that is what they are."""

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from perceptron_app.i18n import tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_engine.data.dataset import Dataset

_ACROSS, _DOWN = 6, 4
_GAP = 4


class PicturePreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("The first pictures"))
        self.pictures: list[tuple[QImage, str]] = []

    def show_pictures(self, dataset: Dataset) -> None:
        side, points = dataset.picture_side, dataset.points[: _ACROSS * _DOWN]
        ink = (points - points.min()) / (np.ptp(points) or 1)
        greys = np.rint(255 * (1 - ink)).astype(np.uint8)
        self.pictures = [
            (
                QImage(grey.tobytes(), side, side, side, QImage.Format.Format_Grayscale8).copy(),
                dataset.class_names[number],
            )
            for grey, number in zip(greys, dataset.classes, strict=False)
        ]
        self.update()

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        size = min(self.width() // _ACROSS, self.height() // _DOWN - metrics.height()) - _GAP
        with QPainter(self) as painter:
            for index, (image, name) in enumerate(self.pictures):
                row, place = divmod(index, _ACROSS)
                frame = QRect(place * (size + _GAP), row * (size + metrics.height() + _GAP), size, size)
                painter.drawImage(frame, image)
                below = QRect(frame.left(), frame.bottom(), size, metrics.height())
                shortened = metrics.elidedText(name, Qt.TextElideMode.ElideRight, size)
                painter.drawText(below, Qt.AlignmentFlag.AlignCenter, shortened)
