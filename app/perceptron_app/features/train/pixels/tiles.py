"""The weights as pictures, each with its score and its part in the step."""

import math
from collections.abc import Sequence
from functools import lru_cache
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
from .scoring import Scoring

MARGIN, HEADING, CAPTION = 14, 26, 26
"""A panel is a heading, a square and a caption."""
TITLE, BAR, NUMBER, TAG = 24, 16, 20, 22
"""A tile is a title, a square and then the others."""
FOOT = 22
_GAP, _TILE_GAP, _SEEN = 20, 13, 52
_LARGEST_PANEL, _LARGEST_TILE = 230, 330
_RAGGED = 0.75
"""A grid with a short last row must have much larger tiles to be chosen."""
_REACH = 4
"""How far a tile's words may go past its picture."""


class Panel(NamedTuple):
    heading: QRectF
    square: QRectF
    caption: QRectF


class Layout(NamedTuple):
    subject: Panel
    pad: Panel
    seen: QRectF
    """The pad's picture as the model sees it."""
    heading: QRectF
    tiles: list[QRectF]
    """The squares."""
    foot: QRectF


@lru_cache(maxsize=4)
def layout_of(width: float, height: float, scale: float, tiles: int, has_pad: bool) -> Layout:
    """The two panels go beside the tiles or above them, whichever leaves the pictures larger."""
    margin = MARGIN * scale
    inside = QRectF(0, 0, width, height).adjusted(margin, 0.6 * margin, -margin, -0.4 * margin)
    layouts = [arrange(inside, scale, tiles, has_pad) for arrange in (_beside, _above)]
    return max(layouts, key=lambda each: each.tiles[0].width() ** 2 * each.subject.square.width())


def _panel(left: float, top: float, side: float, width: float, scale: float) -> Panel:
    heading = QRectF(left, top, width, HEADING * scale)
    square = QRectF(left, heading.bottom() + 6 * scale, side, side)
    return Panel(heading, square, QRectF(left, square.bottom() + 6 * scale, width, CAPTION * scale))


def _beside(area: QRectF, scale: float, tiles: int, has_pad: bool) -> Layout:
    words = (HEADING + CAPTION + 12) * scale
    tallest = (area.height() - 2 * words - (_SEEN - CAPTION + 10) * scale) / 2 if has_pad else math.inf
    width = min(_LARGEST_PANEL * scale, area.width() * (0.225 if tiles > 1 else 0.33))
    side = max(1, min(width, tallest, area.height() - words))
    width = max(side, min(width, 150 * scale))
    subject = _panel(area.left(), area.top(), side, width, scale)
    pad = _panel(area.left(), subject.caption.bottom() + 4 * scale, side, width, scale)
    small = min(_SEEN * scale, 0.36 * width)
    seen = QRectF(area.left(), pad.caption.top() + 4 * scale, small, small)
    caption = QRectF(seen.right() + 8 * scale, seen.top(), width - small + 4 * scale, max(small, 42 * scale))
    pad = pad._replace(caption=caption)
    return Layout(subject, pad, seen, *_tiles(area.adjusted(width + _GAP * scale, 0, 0, 0), scale, tiles))


def _above(area: QRectF, scale: float, tiles: int, has_pad: bool) -> Layout:
    """Each caption is beside its square."""
    side = max(1, min(area.height() * 0.22, area.width() * 0.24, _LARGEST_PANEL * scale))
    share = 0.46 * area.width() if has_pad else area.width()
    subject = _panel(area.left(), area.top(), side, share - 8 * scale, scale)
    pad = _panel(area.left() + share, area.top(), side, area.width() - share, scale)

    def rest(panel: Panel) -> QRectF:
        left = panel.square.right() + 12 * scale
        return QRectF(left, panel.square.top(), panel.heading.right() - left, side)

    small = max(1, min(_SEEN * scale, side - 44 * scale))
    seen = QRectF(rest(pad).left(), pad.square.top(), small, small)
    subject = subject._replace(caption=rest(subject))
    pad = pad._replace(caption=rest(pad).adjusted(0, small + 2 * scale, 0, 0))
    below = area.adjusted(0, subject.square.bottom() + 10 * scale - area.top(), 0, 0)
    return Layout(subject, pad, seen, *_tiles(below, scale, tiles))


def _tiles(area: QRectF, scale: float, count: int) -> tuple[QRectF, list[QRectF], QRectF]:
    heading = QRectF(area.left(), area.top(), area.width(), HEADING * scale)
    foot = QRectF(area.left(), area.bottom() - FOOT * scale, area.width(), FOOT * scale)
    room, gap = foot.top() - heading.bottom(), _TILE_GAP * scale
    words = (TITLE + BAR + NUMBER + TAG + 6) * scale

    def side_with(columns: int) -> float:
        widest = (area.width() + gap) / columns - gap
        return max(1, min(widest, room / math.ceil(count / columns) - words, _LARGEST_TILE * scale))

    def merit(columns: int) -> float:
        return side_with(columns) * (_RAGGED if count % columns else 1)

    columns = max((math.ceil(count / rows) for rows in range(1, count + 1)), key=merit)
    side, rows = side_with(columns), math.ceil(count / columns)
    across, down = (area.width() + gap) / columns, room / rows
    left = area.left() + (across - gap - side) / 2
    top = heading.bottom() + (TITLE + 4) * scale + (down - side - words) / 2
    squares = [
        QRectF(left + across * (n % columns), top + down * (n // columns), side, side) for n in range(count)
    ]
    return heading, squares, foot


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
    return float(np.abs(scoring.pictured).max(initial=0))


def weight_pixels(scoring: Scoring) -> list[Pixels]:
    return signed_rows(scoring.pictured, weight_limit(scoring)) if scoring.weights else []


def tiles_of(scoring: Scoring, names: list[str], ink: InkRange) -> list[Tile]:
    if not scoring.weights:
        return _heavy_tiles(scoring, names, ink)
    symbols = Notation(scoring.frame.settings).symbols
    subject, is_alone = scoring.answers.subject, len(scoring.weights) == 1
    answer = subject.answer if subject else None
    tiles = []
    mean = sum(map(float, answer.scores)) / len(answer.scores) if answer and scoring.is_centred else 0
    bars = [float(score) - mean for score in answer.scores] if answer else []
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
                tile = tile._replace(bar=_share(bars[unit], bars), tag=_tag(tile, change))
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
