"""What stands within a line of rich text, but is no row of letters: a fraction, its bracket or a formula."""

import re
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QTextCharFormat

from perceptron_app.text.formulas import EM, FORMULA_SCALE, Formula, as_text, formula
from perceptron_app.text.markup import FRACTION, TALL, without_tags
from perceptron_app.theme import Palette
from perceptron_app.typefaces import SERIF, font

from .typeset_page import paint_formula

PLACE = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands for an inset in the text that Qt lays out."""
_FORMULA = r'<svg [^>]*class="formula"[^>]*aria-label="([^"]*)"[^>]*>.*?</svg>'
_INSET = re.compile(f"{FRACTION.pattern}|{TALL.pattern}|{_FORMULA}")
_PART_SIZE, _AXIS, _BAR, _GAP, _SIDE = 0.82, 0.28, 0.06, 0.13, 0.1
"""In units of the line's type size."""
_DIGIT_HEIGHT, _LETTER_HEIGHT, _LETTER_DEPTH = 0.71, 0.8, 0.22
"""In units of a part's type size."""
_STRETCH, _POWER_RISE = 1.6, 0.35


class _Part(NamedTuple):
    """A numerator or a denominator."""

    runs: list[tuple[float, str, bool]]
    """Each with its left edge, and whether it slants."""
    width: float
    ascent: float
    descent: float


@lru_cache(maxsize=256)
def _part(html: str, pixels: int, is_bold: bool) -> _Part:
    runs, width = [], 0.0
    for place, piece in enumerate(re.split("</?i>", html)):
        if text := without_tags(piece):
            runs.append((width, text, place % 2 == 1))
            width += QFontMetricsF(font(SERIF, pixels, is_bold, place % 2 == 1)).horizontalAdvance(text)
    if html.replace(".", "").isdecimal():
        return _Part(runs, width, _DIGIT_HEIGHT * pixels, 0)
    return _Part(runs, width, _LETTER_HEIGHT * pixels, _LETTER_DEPTH * pixels)


def _colour_of(letters: QTextCharFormat) -> QColor | None:
    has_colour = letters.hasProperty(QTextCharFormat.Property.ForegroundBrush)
    return letters.foreground().color() if has_colour else None


class Stacked:
    """A fraction, in the glyphs of the text around it."""

    def __init__(self, text: str, over: str, under: str, letters: QTextCharFormat) -> None:
        around = letters.font()
        self.text, self._size, self._is_bold = text, around.pixelSize(), around.bold()
        self._colour = _colour_of(letters)
        self._pixels = max(1, round(_PART_SIZE * self._size))
        above, below = (_part(html, self._pixels, self._is_bold) for html in (over, under))
        rise = (_AXIS + _BAR / 2 + _GAP) * self._size + above.descent
        drop = (_BAR / 2 + _GAP - _AXIS) * self._size + below.ascent
        self._parts = ((above, -rise), (below, drop))
        self.width = max(above.width, below.width) + 3 * _SIDE * self._size
        self.ascent = rise + above.ascent + _SIDE * self._size
        self.descent = drop + below.descent + _SIDE * self._size

    def paint(self, painter: QPainter, origin: QPointF, colour: str) -> None:
        """`origin` is at its left, on the baseline."""
        ink, side = self._colour or QColor(colour), _SIDE * self._size
        painter.save()
        painter.setPen(ink)
        for part, baseline in self._parts:
            for left, text, is_italic in part.runs:
                painter.setFont(font(SERIF, self._pixels, self._is_bold, is_italic))
                painter.drawText(origin + QPointF((self.width - part.width) / 2 + left, baseline), text)
        thickness = max(1, round(_BAR * self._size))
        top = round(origin.y() - _AXIS * self._size - thickness / 2)
        painter.fillRect(QRectF(origin.x() + side, top, self.width - 2 * side, thickness), ink)
        painter.restore()


class Tall:
    """A bracket, stretched to the height of the fraction that it encloses, and so needing no more."""

    ascent = descent = 0.0

    def __init__(self, bracket: str, power: str, letters: QTextCharFormat) -> None:
        self.text, self._bracket, self._power = bracket + power, bracket, power
        self._font = font(SERIF, letters.font().pixelSize(), letters.font().bold())
        self._colour, metrics = _colour_of(letters), QFontMetricsF(self._font)
        self.width, self._bracket_width = map(metrics.horizontalAdvance, (self.text, bracket))

    def paint(self, painter: QPainter, origin: QPointF, colour: str) -> None:
        size = self._font.pixelSize()
        painter.save()
        painter.setPen(self._colour or QColor(colour))
        painter.setFont(self._font)
        painter.drawText(origin + QPointF(self._bracket_width, -_POWER_RISE * size), self._power)
        painter.translate(origin + QPointF(0, (_STRETCH - 1) * _AXIS * size))
        painter.scale(1, _STRETCH)
        painter.drawText(QPointF(), self._bracket)
        painter.restore()


@dataclass
class Outlined:
    """A formula from LaTeX."""

    text: str
    outline: Formula
    scale: float
    palette: Palette

    def __post_init__(self) -> None:
        self.width = self.outline.width * self.scale
        self.ascent, self.descent = self.outline.ascent * self.scale, self.outline.descent * self.scale

    def paint(self, painter: QPainter, origin: QPointF, colour: str) -> None:
        area = QRectF(0, -self.ascent, self.width, self.ascent + self.descent)
        paint_formula(self.outline, painter, area.translated(origin), self.palette, "ink")


Inset = Stacked | Tall | Outlined


def without_insets(html: str) -> tuple[str, list[re.Match[str]]]:
    """With `PLACE` for each, and their markup in order."""
    html = html.replace(PLACE, "")
    if 'class="f' not in html:
        return html, []
    return _INSET.sub(PLACE, html), list(_INSET.finditer(html))


def inset_of(markup: re.Match[str], letters: QTextCharFormat, palette: Palette) -> Inset:
    """`letters` are those of the text at its place."""
    over, under, bracket, power, latex = markup.groups()
    if bracket:
        return Tall(bracket, power, letters)
    if latex is None:
        return Stacked(without_tags(markup[0]), over, under, letters)
    outline = formula(unescape(latex))
    assert isinstance(outline, Formula)  # A bad formula's markup is plain text.
    scale = letters.font().pixelSize() * FORMULA_SCALE / EM
    return Outlined(as_text(unescape(latex)), outline, scale, palette)
