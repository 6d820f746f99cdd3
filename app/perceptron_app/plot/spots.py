"""The places on screen that stand for a point or a weight, and how they look when lit."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker, QTransform

from perceptron_app.text.markup import without_tags, wordings
from perceptron_app.text.targets import CLOSING, EVERY_INPUT, OPENING, Marked, Target
from perceptron_app.theme import Style, mixed

from .insets import PLACE
from .rich_text import Text

_UNCOUNTED = re.compile(rf"[\s=≈{PLACE}]")
"""Marks may alter how these are written."""
_TOKEN = re.compile(f"{OPENING.pattern}|.", re.S)
_CORNER, _SIDE = 4, 3


class Spot(NamedTuple):
    shape: QPainterPath
    target: Target
    is_shown: bool = True
    """False for a place that only answers the mouse."""
    is_outlined: bool = False


def box_spot(box: QRectF, target: Target, corner: float, is_shown: bool = True) -> Spot:
    shape = QPainterPath()
    shape.addRoundedRect(box, corner, corner)
    return Spot(shape, target, is_shown)


def word_spot(box: QRectF, target: Target, scale: float) -> Spot:
    return box_spot(box.adjusted(-_SIDE * scale, 0, _SIDE * scale, 0), target, _CORNER * scale)


def line_spot(line: QLineF, target: Target, width: float) -> Spot:
    path, stroker = QPainterPath(line.p1()), QPainterPathStroker()
    path.lineTo(line.p2())
    stroker.setWidth(width)
    stroker.setCapStyle(Qt.PenCapStyle.RoundCap)
    return Spot(stroker.createStroke(path), target)


def paint_spots(painter: QPainter, spots: Iterable[Spot], style: Style) -> None:
    """Like a highlighter, over what is there. A dark ground also needs a bright rim."""
    colours, modes = style.colours, QPainter.CompositionMode
    fill = mixed(colours.focus, colours.highlight, 0.08 if colours.is_dark else 0.4)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setCompositionMode(
        modes.CompositionMode_Lighten if colours.is_dark else modes.CompositionMode_Darken
    )
    for spot in spots:
        painter.fillPath(spot.shape, style.brush(fill))
        if spot.is_outlined:
            painter.strokePath(spot.shape, style.pen("focus" if colours.is_dark else "ink", 2))
        elif colours.is_dark:
            painter.strokePath(spot.shape, style.pen("focus", 1))
    painter.restore()


class _Letter(NamedTuple):
    text: str
    box: QRectF
    baseline: float


def _letters(text: Text) -> Iterator[_Letter]:
    """Each letter of a stacked fraction has the box of the whole."""
    for layout, written, corner, insets in text.blocks():
        end = 0
        for letter in written:
            place, end = end, end + (2 if ord(letter) > 0xFFFF else 1)  # As Qt counts.
            inset = insets.get(place)
            if counted := _UNCOUNTED.sub("", inset.text if inset else letter):
                line = layout.lineForTextPosition(place)
                left, right = (line.cursorToX(each)[0] for each in (place, end))  # type: ignore[index]
                baseline = line.y() + line.ascent()
                top = baseline - max(line.ascent(), inset.ascent if inset else 0)
                bottom = baseline + max(line.descent(), inset.descent if inset else 0)
                box = QRectF(QPointF(left, top), QPointF(right, bottom)).translated(corner)
                yield from (_Letter(each, box, corner.y() + baseline) for each in counted)


def _spans(html: str) -> tuple[str, list[tuple[int, slice]]]:
    """The letters that count, and which of them each numbered mark holds."""
    letters, opened, spans = "", [], []
    for token in _TOKEN.finditer(_UNCOUNTED.sub("", without_tags(html))):
        if token[1]:
            opened.append((int(token[1]), len(letters)))
        elif token[0] == CLOSING and opened:
            number, start = opened.pop()
            spans.append((number, slice(start + letters.startswith("+", start), len(letters))))
        else:
            letters += token[0]
    return letters, spans


def text_spots(text: Text, source: Marked, scale: float, placing: QTransform | None = None) -> list[Spot]:
    """The marks of `source`, in a text laid out without them. There are none if its words differ."""
    letters = list(_letters(text))
    shown = "".join(letter.text for letter in letters)
    spans = next((spans for written, spans in map(_spans, wordings(source.html)) if written == shown), [])
    spots = []
    for number, span in spans:
        for _, line in groupby(letters[span], lambda letter: letter.baseline):
            box = QRectF()
            for letter in line:
                box |= letter.box
            if placing is None:  # A widget would cut off what reaches past its left edge.
                box.setLeft(max(box.left(), (_SIDE + 0.5) * scale))
            target = source.targets[number]
            is_shown = target.weight != EVERY_INPUT  # A whole vector lights by its entries.
            spots.append(word_spot(box, target, scale)._replace(is_shown=is_shown))
    return [spot._replace(shape=placing.map(spot.shape)) for spot in spots] if placing else spots
