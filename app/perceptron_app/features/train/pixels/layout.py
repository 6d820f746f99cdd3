"""Where the parts of the Pictures view go. Measures are in pixels at a scale of 1."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF

MARGIN, HEADING, CAPTION = 14, 26, 26
"""A panel is a heading, a square and a caption."""
TITLE, BAR, NUMBER, TAG = 24, 16, 20, 22
"""A tile is a title, a square and then the others."""
FOOT = 22
_GAP, _TILE_GAP, _SEEN = 20, 13, 52
_LARGEST_PANEL, _LARGEST_TILE = 230, 330
_RAGGED = 0.75
"""A grid with a short last row must have much larger tiles to be chosen."""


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
