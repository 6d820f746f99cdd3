"""Too many points to draw, as an image of how many of each class fall in each small cell."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage

from perceptron_app.plot.figure import Sheet
from perceptron_app.plot.viewport import Viewport
from perceptron_engine.data.dataset import Floats, Indices

_CELL = 3
_BLOCK = 65_536


def cell_counts(view: Viewport, points: Floats, classes: Indices, class_count: int) -> Indices:
    """By row, column and class number."""
    columns, rows = (int(side // _CELL) + 1 for side in (view.width, view.height))
    counts = np.zeros(class_count * rows * columns, np.intp)
    # Blocks stay in the processor's cache, and need no fresh memory.
    for start in range(0, len(points), _BLOCK):
        pixels = view.pixels(points[start : start + _BLOCK])
        seen = view.holds(pixels)
        across, down = (pixels.compress(seen, axis=0) / _CELL).astype(np.intp).T
        np.add.at(counts, (down * columns + across) * class_count + classes[start : start + _BLOCK][seen], 1)
    return counts.reshape(rows, columns, class_count)


def paint_density(sheet: Sheet, counts: Indices) -> None:
    rows, columns, class_count = counts.shape
    totals = np.einsum("ijk->ij", counts)
    filled = totals > 0
    total = totals[filled][:, np.newaxis]
    inks = np.array([QColor(sheet.colours.of_number(n)).getRgb() for n in range(class_count)], float)
    blend = counts[filled] @ inks / total
    blend[:, 3:] *= 0.4 + 0.6 * np.log1p(total) / np.log1p(total.max())
    rgba = np.zeros((rows, columns, 4), np.uint8)
    rgba[filled] = blend.round()
    image = QImage(rgba.tobytes(), columns, rows, QImage.Format.Format_RGBA8888)
    sheet.painter.drawImage(QRectF(0, 0, columns * _CELL, rows * _CELL), image.copy())
