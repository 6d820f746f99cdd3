"""The weights as pictures, each with its score and its part in the step."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from perceptron_app.i18n import tr
from perceptron_app.plot.pixels import Pixels, signed_rows
from perceptron_app.plot.plotter import DASHED, NO_PEN, SOLID, Plotter
from perceptron_app.text.markup import DIGITS
from perceptron_engine.base.numerals import Number, readable, short
from perceptron_engine.runs.notation import Notation

from .drawing import InkRange, line_under, paint_edge, times, write
from .layout import BAR, NUMBER, TAG, TITLE
from .scoring import Scoring

_REACH = 4
"""How far a tile's words may go past its picture."""


class Tile(NamedTuple):
    title: str
    pixels: Pixels
    bar: float | None = None
    """From −1 to 1."""
    number: str = ""
    tag: str = ""
    is_true: bool = False
    is_said: bool = False


def weight_limit(scoring: Scoring) -> float:
    """The one scale of all the tiles: the size of the largest weight."""
    return float(np.abs(scoring.weights).max(initial=0))


def weight_pixels(scoring: Scoring) -> list[Pixels]:
    return signed_rows(np.array(scoring.weights), weight_limit(scoring)) if scoring.weights else []


def tiles_of(scoring: Scoring, names: list[str], ink: InkRange) -> list[Tile]:
    if not scoring.weights:
        return _heavy_tiles(scoring, names, ink)
    symbols = Notation(scoring.frame.settings).symbols
    subject, is_alone = scoring.answers.subject, len(scoring.weights) == 1
    answer = subject.answer if subject else None
    tiles = []
    for unit, pixels in enumerate(weight_pixels(scoring)):
        tile = Tile(symbols.w if is_alone else names[unit], pixels)
        if subject and answer:
            change = (
                times(scoring.answers.corrected[unit]) + symbols.x
                if unit in scoring.answers.corrected
                else ""
            )
            score = readable(answer.scores[unit], DIGITS, 4)
            if is_alone:
                tag = f"{symbols.w} ← {symbols.w} {change}" if change else ""
                tile = tile._replace(number=tr("score {score}", score=score), tag=tag)
            else:
                tile = tile._replace(is_true=unit == subject.true, is_said=unit == answer.said, number=score)
                tile = tile._replace(bar=_share(answer.scores[unit], answer.scores), tag=_tag(tile, change))
        tiles.append(tile)
    return tiles


def _heavy_tiles(scoring: Scoring, names: list[str], ink: InkRange) -> list[Tile]:
    sizes: list[Number] = [heavy.alpha for heavy in scoring.heavy]
    return [
        Tile(
            names[picture.classes[0]],
            ink.pixels(picture.points[0]),
            _share(alpha, sizes) * int(picture.labels[0]),
            f"α = {short(alpha)}",
        )
        for picture, alpha in scoring.heavy
    ]


def _share(value: Number, values: Sequence[Number]) -> float:
    return float(value) / (max(abs(float(each)) for each in values) or 1)


def _tag(tile: Tile, change: str) -> str:
    if tile.is_true and tile.is_said:
        return f"✓ {change}" if change else tr("correct")
    if tile.is_true:
        role = tr("true")
    elif tile.is_said:
        role = tr("said")
    else:
        return change
    return f"{role}: {change}" if change else role


def paint_tile(plotter: Plotter, tile: Tile, square: QRectF) -> None:
    """What surrounds its picture."""
    scale, colour = plotter.scale, "proof" if tile.is_true else "ink"
    wide = square.adjusted(-_REACH * scale, 0, _REACH * scale, 0)
    title = QRectF(wide.left(), square.top() - TITLE * scale, wide.width(), TITLE * scale)
    bar = line_under(square, BAR * scale)
    number = line_under(wide, NUMBER * scale, 0 if tile.bar is None else bar.height())
    tag = line_under(number, (TAG - 2) * scale)
    write(plotter, tile.title, title, size=19, bold=True)
    paint_edge(plotter, square)
    if tile.bar is not None:
        _paint_bar(plotter, tile.bar, bar.adjusted(0, 6 * scale, 0, -scale))
    write(plotter, tile.number, number, size=16, bold=tile.is_true or tile.is_said)
    if tile.tag:
        write(plotter, tile.tag, tag.adjusted(scale, 0, -scale, 0), colour, bold=True)
        is_named = tile.is_true or tile.is_said
        pen = plotter.style.pen(colour, 2.4, SOLID) if is_named else plotter.style.pen("quiet", 1.4, DASHED)
        frame = title.united(tag).adjusted(-scale, -scale, scale, 2 * scale)
        plotter.use(pen).drawRoundedRect(frame, 7 * scale, 7 * scale)


def _paint_bar(plotter: Plotter, share: float, track: QRectF) -> None:
    middle = track.center().x()
    plotter.use(NO_PEN, "backdrop").drawRect(track)
    bar = QRectF(middle, track.top(), share * track.width() / 2, track.height())
    plotter.use(NO_PEN, "positive" if share > 0 else "negative").drawRect(bar.normalized())
    zero = QRectF(
        middle - plotter.scale / 2,
        track.top() - plotter.scale,
        plotter.scale,
        track.height() + 2 * plotter.scale,
    )
    plotter.use(NO_PEN, "faint").drawRect(zero)
