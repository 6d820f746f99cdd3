"""Many lines or stamps in one call. Qt reads them from an array, so none needs a Python object."""

from typing import TypeVar, cast

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter, QPixmap
from shiboken6 import Shiboken

from perceptron_engine.data.dataset import Floats, Indices

T = TypeVar("T")


def _first(kind: type[T], rows: Floats) -> T:
    """Each row holds the fields of one. It is valid only while the array lives."""
    return cast(T, Shiboken.wrapInstance(rows.ctypes.data, kind))


def draw_lines(painter: QPainter, ends: Floats) -> None:
    """From pairs of pixels, with the painter's pen."""
    rows = np.ascontiguousarray(ends, np.float64).reshape(-1, 4)
    if len(rows):
        painter.drawLines(_first(QLineF, rows), len(rows))


def draw_stamps(painter: QPainter, sheet: QPixmap, corners: Floats, chosen: Indices) -> None:
    """The `sheet` is a column of square stamps. At each corner goes a copy of the one `chosen` there."""
    if not len(corners):
        return
    side, shrinking = sheet.width(), 1 / sheet.devicePixelRatio()
    # The fields of a fragment: its centre, its box in the sheet, two scales, a rotation and an opacity.
    rows = np.empty((len(corners), 10), np.float64)
    rows[:] = 0, 0, 0, 0, side, side, shrinking, shrinking, 0, 1
    rows[:, :2], rows[:, 3] = corners + side * shrinking / 2, chosen * side
    painter.drawPixmapFragments(_first(QPainter.PixmapFragment, rows), len(rows), sheet)
