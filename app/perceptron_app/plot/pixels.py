"""Square pictures of pixels, in a figure or within rich text."""

import math
import re
from base64 import b64decode, b64encode
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QBuffer, QUrl
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTextDocument

from perceptron_app.theme import LIGHT, Palette, Style, mixed
from perceptron_engine.data.dataset import Floats

_TOP_LEVEL = 254
"""Even, so that a weight of 0 has a level of its own."""
_SHARP_SIDE = 224
"""Readers of PDF and SVG blur a small image, so it is enlarged to about this."""
_INLINE_SIDE = 56
_TAG = re.compile(r'<img class="pixels (\w+)" alt="" src="data:image/png;base64,([^"]*)">')


class Shading(StrEnum):
    INK = "ink"
    """From paper to ink."""
    SIGNED = "signed"
    """From the negative colour, through paper, to the positive one."""


class Pixels(NamedTuple):
    levels: bytes
    """Row by row."""
    shading: Shading

    @property
    def side(self) -> int:
        return math.isqrt(len(self.levels))

    def image(self, palette: Palette) -> QImage:
        image = QImage(self.levels, self.side, self.side, self.side, QImage.Format.Format_Indexed8).copy()
        image.setColorTable(_colour_table(self.shading, palette))
        return image

    def sharp_image(self, palette: Palette) -> QImage:
        return _enlarged(self.image(palette))

    def markup(self) -> str:
        """An image that a browser shows as it is. `with_pixels` gives it a style's size and colours."""
        buffer = QBuffer()
        self.image(LIGHT).save(buffer, "PNG")  # type: ignore[call-overload]
        content = b64encode(buffer.data().data()).decode()
        return f'<img class="pixels {self.shading}" alt="" src="data:image/png;base64,{content}">'


@lru_cache(maxsize=32)  # A step leaves most classes' pictures as they were.
def plain_image(pixels: Pixels, palette: Palette) -> QImage:
    """Qt scales it several times quicker than one with a table of colours."""
    colours = _colour_array(pixels.shading, palette)[np.frombuffer(pixels.levels, np.uint8)]
    return QImage(colours.tobytes(), pixels.side, pixels.side, QImage.Format.Format_RGB32).copy()


def inked(values: Floats, low: float, high: float) -> Pixels:
    return Pixels(_levels(values, low, high), Shading.INK)


def signed(values: Floats, limit: float) -> Pixels:
    """Colour is in proportion to the value, and is full at ±`limit`."""
    limit = limit or 1
    return Pixels(_levels(values, -limit, limit), Shading.SIGNED)


def signed_rows(rows: Floats, limit: float) -> list[Pixels]:
    levels, size = signed(rows, limit).levels, rows.shape[1]
    return [Pixels(levels[start : start + size], Shading.SIGNED) for start in range(0, len(levels), size)]


def with_pixels(html: str, document: QTextDocument, style: Style) -> str:
    """Hands the markup's pictures to the document, and returns markup that refers to them."""

    def referred(found: re.Match[str]) -> str:
        name, side = f"pixels{found.start()}", style.px(_INLINE_SIDE)
        edge = math.ceil(_SHARP_SIDE / side)  # A pixel, at its size in the text.
        image = _edged(found[2], Shading(found[1]), style.colours, edge)
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        return f'<img src="{name}" width="{side}" height="{side}" style="vertical-align: bottom">'

    return _TAG.sub(referred, html)


def _levels(values: Floats, low: float, high: float) -> bytes:
    shares = np.clip((values - low) / ((high - low) or 1), 0, 1)
    return np.rint(shares * _TOP_LEVEL).astype(np.uint8).tobytes()


def _enlarged(image: QImage) -> QImage:
    side = image.width() * math.ceil(_SHARP_SIDE / image.width())
    return image.convertToFormat(QImage.Format.Format_RGB32).scaled(side, side)


@lru_cache(maxsize=8)
def _edged(content: str, shading: Shading, palette: Palette, width: int) -> QImage:
    """Enlarged, with an edge of this width. Kept, since fitting a card lays it out in several sizes."""
    image = QImage.fromData(b64decode(content))
    image.setColorTable(_colour_table(shading, palette))
    large = _enlarged(image)
    with QPainter(large) as painter:
        painter.setPen(QPen(QColor(palette.border), 2 * width))
        painter.drawRect(large.rect())
    return large


@lru_cache(maxsize=8)
def _colour_table(shading: Shading, palette: Palette) -> list[int]:
    stops = [palette.paper, palette.ink]
    if shading is Shading.SIGNED:
        weak = mixed(palette.negative_wash, palette.paper, 0.5), mixed(palette.positive, palette.paper, 0.5)
        stops = [palette.negative, weak[0], palette.paper, weak[1], palette.positive]
    colours = [QColor(stop) for stop in stops]
    places = np.linspace(0, _TOP_LEVEL, len(stops))
    channels = [
        np.rint(np.interp(range(_TOP_LEVEL + 1), places, [read(colour) for colour in colours])).astype(int)
        for read in (QColor.red, QColor.green, QColor.blue)
    ]
    return [QColor(*map(int, colour)).rgb() for colour in zip(*channels, strict=True)]


@lru_cache(maxsize=8)
def _colour_array(shading: Shading, palette: Palette) -> np.ndarray:
    return np.array(_colour_table(shading, palette), np.uint32)
