"""Colours, type and sizes. Everything drawn takes its measures from a `Style`, so it all scales."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPen

from . import typefaces

TEXT_SIZE = 15
SIZES = (0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.5, 3)
CLASS_ROLES = ("positive", "negative", *(f"class{number}" for number in range(2, 10)))
"""The palette's name for each class number's colour."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Palette:
    """Each is made once, and compared by identity, since it is in the key of many caches."""

    ink: str
    quiet: str
    paper: str
    backdrop: str
    border: str
    faint: str
    """For lines that matter less, and for controls that are off."""
    positive: str
    positive_side: str
    positive_faded: str
    negative: str
    negative_side: str
    negative_faded: str
    negative_wash: str
    """For see-through fills. Over dark paper, orange would turn brown."""
    weights: str
    proof: str
    proof_wash: str
    """For see-through fills. Over the orange side, green would turn khaki."""
    focus: str
    highlight: str
    haze: str
    """What colours fade toward."""
    class2: str
    class3: str
    class4: str
    class5: str
    class6: str
    class7: str
    class8: str
    class9: str

    @property
    def is_dark(self) -> bool:
        return QColor(self.paper).lightnessF() < 0.5

    @property
    def hovered(self) -> str:
        """Behind a button under the mouse."""
        return mixed(self.ink, self.paper, 0.14 if self.is_dark else 0.11)

    @property
    def chosen(self) -> str:
        """Behind the row of a menu or a list that Enter would take."""
        return mixed(self.positive, self.paper, 0.3 if self.is_dark else 0.2)

    def of_class(self, y: int) -> str:
        """For a label of +1 or −1."""
        return self.positive if y > 0 else self.negative

    def of_number(self, number: int) -> str:
        """For a class number."""
        return str(getattr(self, CLASS_ROLES[number]))

    def wash(self, colour: str, opacity: float) -> QColor:
        """A see-through fill of one of the palette's colours."""
        washes = {self.negative: self.negative_wash, self.proof: self.proof_wash}
        return tinted(washes.get(colour, colour), opacity)

    def faded_of_number(self, number: int) -> str:
        """For the points of a crowd that are right. Opaque, so that many never add up to a strong one."""
        if number < 2:
            return (self.positive_faded, self.negative_faded)[number]
        return mixed(self.of_number(number), self.haze, 0.55 if self.is_dark else 0.4)

    def side_of_number(self, number: int) -> str:
        """The pale fill of a class's region."""
        if number < 2:
            return (self.positive_side, self.negative_side)[number]
        return mixed(self.of_number(number), mixed(self.haze, self.paper, 0.4), 0.11)


@lru_cache(maxsize=64)
def mixed(ink: str, paper: str, share: float) -> str:
    """The paper with this share of the ink."""
    pairs = zip(bytes.fromhex(paper[1:]), bytes.fromhex(ink[1:]), strict=True)
    return QColor(*(round((1 - share) * ground + share * colour) for ground, colour in pairs)).name()


LIGHT = Palette(
    ink="#1B1F27",
    quiet="#4A5261",
    paper="#FFFFFF",
    backdrop="#F3F4F7",
    border="#CDD2DB",
    faint="#616978",
    positive="#0B63B6",
    positive_side="#EAF3FC",
    positive_faded="#9DC1E2",
    negative="#B84309",
    negative_side="#FDF1E8",
    negative_faded="#E3B49D",
    negative_wash="#B84309",
    weights="#6B35B0",
    proof="#0A6E4E",
    proof_wash="#00C2AE",
    focus="#FFD54A",
    highlight="#FFF1BF",
    haze="#FFFFFF",
    class2="#17772F",
    class3="#B01C7D",
    class4="#7A6200",
    class5="#006F7C",
    class6="#5645CF",
    class7="#BE1830",
    class8="#74462A",
    class9="#46566B",
)


DARK = Palette(
    ink="#EEF1F6",
    quiet="#B9C0CD",
    paper="#1B1F27",
    backdrop="#11141A",
    border="#454D5C",
    faint="#A3ABBA",
    positive="#7DBDFF",
    positive_side="#172436",
    positive_faded="#3572BE",
    negative="#FF9F7A",
    negative_side="#2A202B",
    negative_faded="#BC4B52",
    negative_wash="#FF7C9C",
    weights="#CDAEFF",
    proof="#62D9AA",
    proof_wash="#2FE0C8",
    focus="#FFD54A",
    highlight="#343C58",
    haze="#1F2047",
    class2="#74DB86",
    class3="#FF9AD8",
    class4="#E6CC54",
    class5="#5CDBE3",
    class6="#B7AEFF",
    class7="#FF8A9E",
    class8="#D6B79C",
    class9="#B4C3D6",
)


@dataclass(frozen=True)
class Style:
    colours: Palette = LIGHT
    scale: float = 1
    is_animated: bool = True

    def px(self, size: float) -> int:
        return max(1, round(size * self.scale))

    def scaled(self, factor: float) -> "Style":
        return Style(self.colours, self.scale * factor, self.is_animated)

    def font(self, size: float = TEXT_SIZE, serif: bool = False, bold: bool = False) -> QFont:
        return typefaces.font(typefaces.SERIF if serif else typefaces.SANS, self.px(size), bold)

    def colour(self, colour: str | QColor) -> QColor:
        return QColor(getattr(self.colours, colour, colour) if isinstance(colour, str) else colour)

    def pen(self, colour: str | QColor, width: float, dashes: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
        """A pen at this style's scale. `colour` may be a role: the name of a colour of the palette."""
        return QPen(_pen(self._named(colour), width * self.scale, dashes))

    def brush(self, colour: str | QColor) -> QBrush:
        """Shared, so copy it to change it."""
        return _brush(self._named(colour))

    def _named(self, colour: str | QColor) -> str | tuple[float, ...]:
        if isinstance(colour, str):
            return getattr(self.colours, colour, colour)
        return cast(tuple[float, ...], colour.getRgbF())


@lru_cache(maxsize=512)
def _brush(colour: str | tuple[float, ...]) -> QBrush:
    return QBrush(QColor(colour) if isinstance(colour, str) else QColor.fromRgbF(*colour))


@lru_cache(maxsize=512)
def _pen(colour: str | tuple[float, ...], width: float, dashes: Qt.PenStyle) -> QPen:
    """Making a pen takes ten times as long as copying one."""
    cap = Qt.PenCapStyle.RoundCap if dashes is Qt.PenStyle.SolidLine else Qt.PenCapStyle.FlatCap
    return QPen(_brush(colour), width, dashes, cap, Qt.PenJoinStyle.RoundJoin)


def fitting_scale(size: float, width: int, height: int, is_presenting: bool) -> float:
    """The user's size, on top of what suits the window, and never so large that the layout is clipped."""
    if is_presenting:
        usual, most = min(width / 780, height / 520), min(width / 640, height / 400)
    else:
        most = min(width / 940, height / 560)
        usual = min(most, max(1, min(width / 1440, height / 810)))
    return math.floor(20 * min(size * usual, most) + 1e-6) / 20


def tinted(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


_current = Style()


def current() -> Style:
    """The style that new widgets take."""
    return _current


def choose(style: Style) -> None:
    global _current
    _current = style
