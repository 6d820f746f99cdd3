"""Labels in space, each on the clearest side of its place."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from perceptron_app.plot.figure import NO_PEN
from perceptron_app.plot.rich_text import laid_out, paint_document
from perceptron_app.theme import tinted
from perceptron_engine.data.dataset import Floats, Mask

from .stage import Stage

_SIDES = np.array([(1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1)], float)
_FURTHER = np.array([0, 22, 48, 80.0])
_STEPS, _WAYS = np.repeat(_FURTHER, len(_SIDES)), np.tile(_SIDES, (len(_FURTHER), 1))
"""Each side at each distance, the nearest first."""
_LENGTHS = np.linalg.norm(_WAYS, axis=1)
_PIXELS_PER_COST = 45
_ALONG = np.linspace(0, 1, 24)[:, None, None]


class Label(NamedTuple):
    place: Floats
    html: str
    colour: str = "ink"
    size: float = 18
    gap: float = 7
    brief: str = ""
    """Takes the place of `html` in a narrow picture."""
    is_optional: bool = False
    """Left out where it would cover something."""
    may_stray: bool = False
    """It may stand further off, with a thin line to its place."""


def _overlaps(boxes: Floats, others: Floats) -> Mask:
    """For each pair of rows (left, top, right, bottom)."""
    left, top, right, bottom = boxes.T[:, :, None]
    across = (left < others[:, 2]) & (right > others[:, 0])
    return np.asarray(across & (top < others[:, 3]) & (bottom > others[:, 1]))


def paint_labels(stage: Stage, labels: list[Label], spots: Floats, radius: float, lines: Floats) -> None:
    """Earlier labels choose first. All keep off the markers at `spots`, and if they can off `lines`."""
    sheet = stage.sheet
    centres, reach = stage.pixels(spots), radius * sheet.scale
    taken = np.hstack([centres - reach, centres + reach])
    costs = np.full(len(taken), 30.0 if len(taken) <= 40 else 4.0)
    traced = stage.pixels(lines[:, 0] + (lines[:, 1] - lines[:, 0]) * _ALONG)
    traced = np.asfortranarray(np.hstack([traced, traced]))
    room, middle = np.array([sheet.view.width, sheet.view.height]), stage.pixels(stage.camera.box.centre)[0]
    anchors = stage.pixels(np.array([label.place for label in labels]))
    for label, anchor in zip(labels, anchors, strict=True):
        html = label.brief if stage.is_narrow and label.brief else label.html
        document = laid_out(html, sheet.style, size=label.size)
        half = np.array(document.size().toTuple()) / 2
        count = len(_WAYS if label.may_stray else _SIDES)
        further, sides = _STEPS[:count], _WAYS[:count]
        gaps = ((label.gap + further) * sheet.scale / _LENGTHS[:count])[:, None]
        wanted = anchor + sides * (half + gaps)
        choices = np.minimum(np.maximum(wanted, half + 3), room - half - 3)
        boxes = np.concatenate([choices - half, choices + half], axis=1)
        covered, crossed = _overlaps(boxes, taken) @ costs, _overlaps(boxes, traced).sum(axis=1)
        inward = sides @ (anchor - middle) < 0
        shifted = np.abs(choices - wanted).sum(axis=1) / (8 * sheet.scale)
        best = int((covered + crossed + 0.5 * inward + shifted + further / _PIXELS_PER_COST).argmin())
        if label.is_optional and (covered[best] or crossed[best] > 2):
            continue
        corner = choices[best] - half
        if further[best]:
            end = np.clip(anchor, boxes[best, :2], boxes[best, 2:])
            sheet.use(sheet.style.pen("faint", 1)).drawLine(QPointF(*anchor), QPointF(*end))
        if crossed[best] or covered[best]:
            patch = QRectF(QPointF(*corner), document.size())
            sheet.use(NO_PEN, tinted(sheet.colours.paper, 0.7)).drawRoundedRect(patch, 4, 4)
        paint_document(sheet.painter, document, QPointF(*corner), sheet.style.colour(label.colour).name())
        taken, costs = np.concatenate([taken, boxes[best : best + 1]]), np.append(costs, 40)
