"""A file that is marked by eye, as a picture: a photo, or the first pages of a PDF."""

from contextlib import closing
from itertools import accumulate, islice
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QByteArray, QMimeDatabase, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from perceptron_engine.teaching.marking.hand_ins import HandIn

_LONGEST_SIDE = 2000
"""In pixels."""
MOST_PAGES, _PAGE_WIDTH, _PAGE_GAP = 6, 1200, 12
_PICTURES = {f"image/{kind}" for kind in ("jpeg", "png", "gif", "webp", "bmp", "tiff", "heif", "heic")}
_WITHOUT_MACROS = (".docx", ".odt")


class Handed(NamedTuple):
    content: bytes
    picture: QImage | None
    suffix: str
    """For a copy that the system's viewer opens. Empty if the file is of no safe kind."""
    pages: int = 1
    """`picture` has the first of them, one under another."""


def read_handed(file: HandIn) -> Handed:
    """The content tells the kind, since a student chooses the name."""
    content, named = file.content(), file.place.suffix.lower()
    kind = QMimeDatabase().mimeTypeForData(QByteArray(content[:4096]))
    if kind.name() in _PICTURES:
        return Handed(content, _upright(content), f".{kind.preferredSuffix()}")
    if kind.name() == "application/pdf":
        return _pdf(content)
    is_text_document = named in _WITHOUT_MACROS and kind.inherits("application/zip")
    return Handed(content, None, named if is_text_document else "")


def _pdf(content: bytes) -> Handed:
    """PDFium may run on only one thread at a time, so only this one topic of the worker calls it."""
    import pypdfium2

    sheets = []
    try:
        with pypdfium2.PdfDocument(content) as document:
            count = len(document)
            for page in islice(document, MOST_PAGES):
                scale = min(_PAGE_WIDTH / page.get_width(), _LONGEST_SIDE / page.get_height())
                with closing(page.render(scale, rev_byteorder=True)) as drawn:
                    size = drawn.width, drawn.height, drawn.stride
                    sheets.append(QImage(bytes(drawn.buffer), *size, QImage.Format.Format_RGB888).copy())
    except pypdfium2.PdfiumError:  # It is damaged, or has a password.
        return Handed(content, None, ".pdf")
    return Handed(content, _stacked(sheets), ".pdf", count)


def _stacked(sheets: list[QImage]) -> QImage:
    tops = list(accumulate((sheet.height() + _PAGE_GAP for sheet in sheets), initial=0))
    picture = QImage(max(sheet.width() for sheet in sheets), tops[-1] - _PAGE_GAP, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.gray)
    with QPainter(picture) as painter:
        for top, sheet in zip(tops, sheets, strict=False):
            painter.drawImage(0, top, sheet)
    return picture


def _upright(content: bytes) -> QImage | None:
    buffer = QBuffer()
    buffer.setData(QByteArray(content))
    reader = QImageReader(buffer)
    reader.setAutoTransform(True)
    size = reader.size()
    if max(size.width(), size.height()) > _LONGEST_SIDE:
        reader.setScaledSize(size.scaled(_LONGEST_SIDE, _LONGEST_SIDE, Qt.AspectRatioMode.KeepAspectRatio))
    picture = reader.read()
    return None if picture.isNull() else picture
