"""Pictures that a lecturer puts on a scene."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from perceptron_engine.base.reasons import Reason, Refusal

_LARGEST = QSize(1920, 1080)
_MOST_BYTES = 50_000_000


class ImageReason(Reason):
    TOO_LARGE = "{name} is past the limit of 50 MB for a picture."
    UNREADABLE = "{name} cannot be read as a picture. Use PNG or JPEG."


def slide_image(path: Path) -> bytes:
    """The picture upright and at most a slide's size, without the file's metadata."""
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise Refusal(ImageReason.TOO_LARGE, name=path.name)
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    reader.setDecideFormatFromContent(True)
    is_photo, image = reader.format() == b"jpeg", reader.read()
    if image.isNull():
        raise Refusal(ImageReason.UNREADABLE, name=path.name)
    if image.width() > _LARGEST.width() or image.height() > _LARGEST.height():
        smooth = Qt.TransformationMode.SmoothTransformation
        image = image.scaled(_LARGEST, Qt.AspectRatioMode.KeepAspectRatio, smooth)
    image = image.convertToFormat(QImage.Format.Format_ARGB32)
    pixels = QImage(image.constBits(), image.width(), image.height(), image.format())
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    pixels.save(buffer, "JPEG" if is_photo else "PNG", 88 if is_photo else -1)  # type: ignore[call-overload]
    return bytes(buffer.data().data())
