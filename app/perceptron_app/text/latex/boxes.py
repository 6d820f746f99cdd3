"""Boxes of outlines, and the glyphs of STIX Two Math, which ziamath reads. Heights count upward."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

from . import faults
from .faults import Fault, LatexError

EM = 100
"""The type size of every formula."""
FORMULA_SCALE = 1.08
"""The formulas' font looks smaller than the text's."""
FONT_UNITS = 1000
"""In an em."""
_LONGEST_STRETCH = 100 * EM
_SCRIPT_SCALES = (1, 0.7, 0.55)
_ALPHABETS = {"sans-serif": "sans", "monospace": "mono", "double-struck": "double", "roundhand": "script"}


class Style(NamedTuple):
    is_display: bool
    level: int = 0
    """1 in a script, and 2 in a script's script."""
    scale: float = 1
    colour: str = "ink"

    @property
    def size(self) -> float:
        return EM * self.scale * _SCRIPT_SCALES[self.level]

    @property
    def smaller(self) -> "Style":
        return self._replace(is_display=False, level=min(2, self.level + 1))

    def measure(self, name: str, in_display: str = "") -> float:
        """One of the constants in the font's MATH table."""
        name = in_display if in_display and self.is_display else name
        return float(getattr(_font().math.consts, name)) * self.size / FONT_UNITS


class Mark(NamedTuple):
    """An SVG path in font units, or a Chinese character, which is left to the lesson's typeface."""

    x: float
    y: float
    size: float
    colour: str
    path: str = ""
    character: str = ""
    is_bold: bool = False


class Box(NamedTuple):
    width: float = 0
    ascent: float = 0
    descent: float = 0
    marks: tuple[Mark, ...] = ()
    slant: float = 0
    """How far left of its right edge a subscript starts."""
    accent_x: float | None = None
    """Where an accent goes, if it is a single letter."""
    overhang: tuple[float, float] = (0, 0)
    """How far its ink passes its left and right edges."""


Placed = tuple[Box, float, float]


def joined(width: float, *parts: Placed) -> Box:
    """Each part with its left edge and the height of its baseline."""
    return Box(
        width,
        max((box.ascent + y for box, _, y in parts), default=0),
        max((box.descent - y for box, _, y in parts), default=0),
        tuple(Mark(mark.x + x, mark.y + y, *mark[2:]) for box, x, y in parts for mark in box.marks),
        overhang=(
            max([0, *(box.overhang[0] - x for box, x, _ in parts)]),
            max([0, *(x + box.width + box.overhang[1] - width for box, x, _ in parts)]),
        ),
    )


def in_a_row(boxes: list[Box]) -> Box:
    if len(boxes) == 1:
        return boxes[0]
    parts, x = [], 0.0
    for box in boxes:
        parts.append((box, x, 0.0))
        x += box.width
    return joined(x, *parts)._replace(slant=boxes[-1].slant if boxes else 0)


def polygon(corners: list[tuple[float, float]], style: Style) -> Box:
    path = "L".join(f"{x * FONT_UNITS / EM:.0f} {-y * FONT_UNITS / EM:.0f}" for x, y in corners)
    xs, ys = zip(*corners, strict=True)
    return Box(max(xs), max(ys), -min(ys), (Mark(0, 0, EM, style.colour, f"M{path}Z"),))


def rule(width: float, height: float, style: Style) -> Box:
    return polygon([(0, 0), (width, 0), (width, height), (0, height)], style)


def on_axis(box: Box, style: Style) -> Box:
    rise = style.measure("axisHeight") - (box.ascent - box.descent) / 2
    return joined(box.width, (box, 0, rise))._replace(slant=box.slant)


@cache
def _font() -> Any:
    import ziamath
    from ziamath.zmath import loadedfonts

    ziamath.config.precision = 1
    return loadedfonts["default"]


@lru_cache(maxsize=1024)
def _path(glyph: Any) -> str:
    drawn = glyph.svgpath(scale_factor=FONT_UNITS / glyph.DFLT_SIZE_PT)
    path = "" if drawn is None else "".join(part.get("d") for part in drawn.iter("path"))
    return re.sub(r" ?([A-Z]) ?", r"\1", path)


def _box_of(glyph: Any, style: Style) -> Box:
    unit, ink = style.size / FONT_UNITS, glyph.bbox
    width, path = glyph.advance() * unit, _path(glyph)
    slant = (_font().math.italicsCorrection.getvalue(glyph.index) or 0) * unit
    marks = (Mark(0, 0, style.size, style.colour, path),) if path else ()
    overhang = -ink.xmin * unit, ink.xmax * unit - width
    return Box(width, ink.ymax * unit, -ink.ymin * unit, marks, slant, overhang=overhang)


def _glyph(character: str) -> Any:
    if not _font().glyphindex(character):
        raise LatexError(Fault(faults.NO_GLYPH, character))
    return _font().glyph(character)


@lru_cache(maxsize=4096)
def letter(character: str, variant: str, style: Style) -> Box:
    """Or a digit or a sign. `variant` is MathML's name for a face."""
    from ziamath.nodes.nodetools import subglyph
    from ziamath.styles import MathVariant, styledchr

    is_bold = "bold" in variant
    if unicodedata.east_asian_width(character) in "WF" and unicodedata.category(character) not in (
        "So",
        "Cn",
    ):
        size = style.size / FORMULA_SCALE
        return Box(size, 0.88 * size, 0.14 * size, (Mark(0, 0, size, style.colour, "", character, is_bold),))
    alphabet = variant.removeprefix("bold").removeprefix("-")
    glyph = _glyph(
        styledchr(character, MathVariant(_ALPHABETS.get(alphabet, alphabet), "italic" in variant, is_bold))
    )
    if alphabet == "roundhand":
        glyph = _font().glyph_fromid(_font().gsub.sub([glyph.index], {"ss01": True})[0])
    if style.level:
        glyph = subglyph(glyph, _font())
    box = _box_of(glyph, style)
    top = _font().math.topattachment(glyph.index)
    return box._replace(accent_x=top * style.size / FONT_UNITS if top else box.width / 2)


def stretched(character: str, length: float, style: Style, is_upright: bool = True) -> Box:
    """At least this tall or wide, if the font has such a form."""
    if length > _LONGEST_STRETCH:
        raise LatexError(Fault(faults.TOO_LARGE))
    units = max(1, round(length * FONT_UNITS / style.size))
    return _box_of(_form(character, units, is_upright), style)


@lru_cache(maxsize=1024)
def _form(character: str, units: int, is_upright: bool) -> Any:
    return _font().math.variant(_glyph(character).index, units, vert=is_upright)


def trimmed(box: Box) -> Box:
    """As wide as its ink. An accent's glyph has no width of its own."""
    left, right = box.overhang
    return joined(left + box.width + right, (box, left, 0))
