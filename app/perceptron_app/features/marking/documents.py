"""Reads a photo or a document that was handed in. It runs on the worker."""

from typing import NamedTuple

from PySide6.QtCore import QBuffer, QByteArray, QMimeDatabase, Qt
from PySide6.QtGui import QImage, QImageReader

from perceptron_engine.teaching.marking.hand_ins import HandIn

LONGEST_SIDE = 2000
"""In pixels."""
_PICTURES = {f"image/{kind}" for kind in ("jpeg", "png", "gif", "webp", "bmp", "tiff", "heif", "heic")}
_WITHOUT_MACROS = (".docx", ".odt")


class Handed(NamedTuple):
    content: bytes
    picture: QImage | None
    suffix: str
    """For a copy that the system's viewer opens. Empty if the file is of no safe kind."""


def read_handed(file: HandIn) -> Handed:
    """The content tells the kind, since a student chooses the name."""
    content, named = file.content(), file.place.suffix.lower()
    kind = QMimeDatabase().mimeTypeForData(QByteArray(content[:4096]))
    if kind.name() in _PICTURES:
        return Handed(content, _upright(content), f".{kind.preferredSuffix()}")
    if kind.name() == "application/pdf":
        return Handed(content, None, ".pdf")
    is_text_document = named in _WITHOUT_MACROS and kind.inherits("application/zip")
    return Handed(content, None, named if is_text_document else "")


def _upright(content: bytes) -> QImage | None:
    buffer = QBuffer()
    buffer.setData(QByteArray(content))
    reader = QImageReader(buffer)
    reader.setAutoTransform(True)
    size = reader.size()
    if max(size.width(), size.height()) > LONGEST_SIDE:
        reader.setScaledSize(size.scaled(LONGEST_SIDE, LONGEST_SIDE, Qt.AspectRatioMode.KeepAspectRatio))
    picture = reader.read()
    return None if picture.isNull() else picture
