"""The shipped typefaces, with which text has the same measures on every machine."""

from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtGui import QFont, QFontDatabase

from perceptron_resources import typeface_path

SANS, SERIF, MONO = "Perceptron Sans", "Perceptron Serif", "Perceptron Mono"
"""For words, mathematics and code: cut from Inter, STIX Two and Source Code Pro."""
_CHINESE = ("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC")
"""Named, since a system's own choice may have the Japanese forms of the characters."""


class Face(NamedTuple):
    family: str
    is_bold: bool = False
    is_italic: bool = False

    @property
    def file_stem(self) -> str:
        style = "Bold" * self.is_bold + "Italic" * self.is_italic
        return f"{self.family.replace(' ', '')}-{style or 'Regular'}"


FACES = (
    *(
        Face(family, is_bold, is_italic)
        for family in (SANS, SERIF)
        for is_bold in (False, True)
        for is_italic in (False, True)
    ),
    Face(MONO),
)


@cache
def _load() -> None:
    for face in FACES:
        QFontDatabase.addApplicationFont(str(typeface_path(f"{face.file_stem}.ttf")))


@lru_cache(maxsize=256)
def font(family: str, pixels: int, is_bold: bool = False, is_italic: bool = False) -> QFont:
    """Shared, so copy it to change it. It needs a `QApplication`."""
    _load()
    result = QFont([family, *_CHINESE])
    result.setPixelSize(pixels)
    result.setBold(is_bold)
    result.setItalic(is_italic)
    # Widths then hold at any scale, and whatever hinting the system prefers.
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return result


def css_families(family: str) -> str:
    """The value of `font-family`, in Qt's rich text or a web page."""
    return ", ".join(f"'{name}'" for name in (family, *_CHINESE))
