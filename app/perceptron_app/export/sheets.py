"""Paints pages into PNG, SVG, PDF or GIF bytes."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from html import unescape

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QFont, QImage, QPageSize, QPainter, QPainterPath, QPdfWriter

from perceptron_app.theme import LIGHT, Style
from perceptron_app.typefaces import font
from perceptron_engine.base.progress import Progress

from .window_thread import WindowThread

_TEXT = re.compile(r"<text ([^>]*)>([^<]*)</text>")
_COMMANDS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}

Drawing = Callable[[QPainter, QSize, Style], None]
Page = Callable[[], Drawing]
"""Computes what a page shows, on any thread."""
WIDE, CLASSIC, SQUARE = QSize(1920, 1080), QSize(1440, 1080), QSize(1080, 1080)
_DPI = 144
"""Makes 1920 × 1080 the usual slide of 13⅓ × 7½ inches."""


def font_of(attributes: Mapping[str, str]) -> QFont:
    return font(
        attributes["font-family"].partition(",")[0],
        max(1, round(float(attributes["font-size"]))),
        is_bold=int(attributes["font-weight"]) > 500,
        is_italic=attributes["font-style"] != "normal",
    )


def with_outlined_text(svg: str) -> str:
    """Slide programs ignore a font inside an SVG file. The text stays too, unpainted, to be searched."""
    return _TEXT.sub(_outlined, svg)


def _outlined(text: re.Match[str]) -> str:
    attributes = dict(re.findall(r'([\w:-]+)="([^"]*)"', text[1]))
    path = QPainterPath()
    path.addText(float(attributes["x"]), float(attributes["y"]), font_of(attributes), unescape(text[2]))
    steps = map(path.elementAt, range(path.elementCount()))
    outline = "".join(f"{_COMMANDS[step.type]}{step.x:.2f},{step.y:.2f}" for step in steps)
    fill = f'fill="{attributes["fill"]}"'
    look = f'{fill} fill-opacity="{attributes["fill-opacity"]}" fill-rule="nonzero" stroke="none"'
    return f'<path {look} d="{outline}"/>' + text[0].replace(fill, 'fill="none"', 1)


def slide_style(size: QSize) -> Style:
    return Style(LIGHT, min(size.width(), size.height()) / 480)


def image(page: Drawing, size: QSize) -> QImage:
    result = QImage(size, QImage.Format.Format_RGB32)
    result.fill(LIGHT.paper)
    with QPainter(result) as painter:
        page(painter, size, slide_style(size))
    return result


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def png(page: Drawing, size: QSize) -> bytes:
    buffer = _buffer()
    image(page, size).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(page: Drawing, size: QSize) -> bytes:
    return with_outlined_text(svg_with_text(page, size)).encode()


def svg_with_text(page: Drawing, size: QSize) -> str:
    """For a reader that has the typefaces."""
    from PySide6.QtSvg import QSvgGenerator

    buffer, generator = _buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(size)
    generator.setViewBox(QRect(0, 0, size.width(), size.height()))
    generator.setResolution(96)
    with QPainter(generator) as painter:
        painter.fillRect(generator.viewBox(), LIGHT.paper)
        page(painter, size, slide_style(size))
    return bytes(buffer.data().data()).decode()


class PdfBook:
    """A PDF that grows a page at a time. Add its pages and finish it on one thread."""

    def __init__(self, size: QSize, title: str = "") -> None:
        self._size, self._title = size, title
        self._open: tuple[QBuffer, QPdfWriter, QPainter] | None = None

    def add(self, page: Drawing) -> None:
        if self._open:
            self._open[1].newPage()
        else:
            self._open = self._begin()
        painter, dots = self._open[2], self._size * (96 / _DPI)
        painter.save()
        page(painter, dots, slide_style(dots))
        painter.restore()

    def finish(self) -> bytes:
        """Its content, or nothing if it is already finished."""
        if self._open is None:
            return b""
        buffer, _writer, painter = self._open
        painter.end()
        self._open = None
        return bytes(buffer.data().data())

    def _begin(self) -> tuple[QBuffer, QPdfWriter, QPainter]:
        buffer = _buffer()
        writer = QPdfWriter(buffer)
        writer.setCreator("Perceptron Lab")
        writer.setTitle(self._title)
        # Qt lays rich text out at 96 dots an inch, whatever it is painted on.
        writer.setResolution(96)
        inches = QSizeF(self._size) / _DPI
        writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        painter = QPainter(writer)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        return buffer, writer, painter


def pdf(pages: Iterable[Drawing], size: QSize) -> bytes:
    book = PdfBook(size)
    try:
        for page in pages:
            book.add(page)
        return book.finish()
    finally:
        book.finish()


def long_pdf(pages: Sequence[Page], size: QSize, progress: Progress, window: WindowThread) -> bytes:
    book = PdfBook(size)
    try:
        for done, page in enumerate(pages):
            report = partial(progress, done / len(pages))
            report()
            window.call(partial(book.add, page()), report)
        return window.call(book.finish, partial(progress, 1))
    finally:
        window.post(book.finish)


def gif(
    pages: Sequence[Page], size: QSize, seconds: float, progress: Progress, window: WindowThread
) -> bytes:
    from PIL import Image

    def picture(page: Page, share: float = 0) -> Image.Image:
        progress(share)
        painted = window.call(partial(image, page(), size), partial(progress, share))
        return Image.frombytes(
            "RGB", (size.width(), size.height()), bytes(painted.constBits()), "raw", "BGRX"
        )

    # One palette for every frame is much quicker, and keeps the colours from flickering.
    samples = Image.new("RGB", (size.width(), 4 * size.height()))
    for place in range(4):
        samples.paste(picture(pages[place * (len(pages) - 1) // 3]), (0, place * size.height()))
    palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)

    # Pillow matches colours coarsely, and would take a neighbour of white for the paper.
    colours = np.reshape(palette.getpalette() or [], (-1, 3))
    colours[colours.min(axis=1) >= 248] = 255
    palette.putpalette(colours.ravel().tolist())

    def frames() -> Iterator[Image.Image]:
        for done, page in enumerate(pages):
            yield picture(page, done / len(pages)).quantize(palette=palette, dither=Image.Dither.NONE)

    durations = [max(20, round(1000 * seconds))] * (len(pages) - 1) + [3000]
    stream, rest = io.BytesIO(), frames()
    next(rest).save(
        stream, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False
    )
    return stream.getvalue()
