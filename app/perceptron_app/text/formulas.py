"""LaTeX as vector outlines, for a painter or a web page. They look the same in every browser."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from hashlib import blake2s
from html import escape
from typing import NamedTuple
from xml.etree.ElementTree import Element

from perceptron_app.text.latex.boxes import EM, FONT_UNITS, FORMULA_SCALE, Mark, Style
from perceptron_app.text.latex.commands import mathml_of
from perceptron_app.text.latex.faults import Fault, LatexError
from perceptron_app.text.latex.layout import row
from perceptron_app.text.latex.mathml import for_screen_readers
from perceptron_app.text.latex.vocabulary import colour_named
from perceptron_app.theme import LIGHT
from perceptron_app.typefaces import SANS, css_families

from .latex import faults
from .markup import shortened

__all__ = ["EM", "FORMULA_SCALE", "Fault", "Formula", "as_text", "formula", "pieces"]

_MOST_LETTERS, _MARGIN = 4000, 1
_UNSEEN = "position:absolute;inset:0;overflow:hidden;opacity:0"
_OUTLINE = re.compile(r'<path id="o[0-9a-f]{10}" d="[^"]*"/>')


class Formula(NamedTuple):
    marks: tuple[Mark, ...]
    left: float
    width: float
    ascent: float
    descent: float

    def svg(self, colour_of: Callable[[str], str], attributes: str = "", has_chinese: bool = True) -> str:
        """`colour_of` replaces each colour's name. Uncoloured parts are called "ink"."""
        paths = dict.fromkeys(mark.path for mark in self.marks if mark.path)
        outlines = "".join(f'<path id="{_id_of(path)}" d="{path}"/>' for path in paths)
        shapes = "".join(
            _shape(mark, "" if mark.colour == "ink" else f' fill="{colour_of(mark.colour)}"')
            for mark in self.marks
            if mark.path or has_chinese
        )
        box = f"{self.left:.1f} {-self.ascent:.1f} {self.width:.1f} {self.ascent + self.descent:.1f}"
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" {attributes}>'
            f'<defs>{outlines}</defs><g fill="{colour_of("ink")}">{shapes}</g></svg>'
        )


def _id_of(path: str) -> str:
    """The same in every formula, so that a page needs each outline once."""
    return "o" + blake2s(path.encode(), digest_size=5).hexdigest()


def _shape(mark: Mark, fill: str) -> str:
    x, y, scale = f"{mark.x:.1f}", f"{-mark.y:.1f}", f"{mark.size / FONT_UNITS:.3g}"
    if mark.path:
        return f'<use href="#{_id_of(mark.path)}" transform="matrix({scale} 0 0 {scale} {x} {y})"{fill}/>'
    font = f"font:{'bold ' * mark.is_bold}{mark.size:.1f}px {css_families(SANS)},sans-serif"
    return f'<text x="{x}" y="{y}" style="{font}"{fill}>{escape(mark.character)}</text>'


@lru_cache(maxsize=8192)
def formula(latex: str, is_display: bool = False) -> Formula | Fault:
    if len(latex) > _MOST_LETTERS:
        return Fault(faults.TOO_LARGE)
    try:
        return _outlined(mathml_of(latex, is_display), is_display)
    except LatexError as error:
        # The layout does not know where in the text it is.
        lines_before = latex.partition(error.fault.name)[0].count("\n") if error.fault.name else 0
        return error.fault._replace(line=error.fault.line or lines_before)


def _outlined(elements: Iterable[Element], is_display: bool) -> Formula:
    box = row(elements, Style(is_display))
    left, right = (max(0, side) + _MARGIN for side in box.overhang)
    ascent, descent = max(0, box.ascent) + _MARGIN, max(0, box.descent) + _MARGIN
    return Formula(box.marks, -left, max(_MARGIN, left + box.width + right), ascent, descent)


@lru_cache(maxsize=256)
def pieces(latex: str, is_display: bool) -> list[Formula]:
    """A sound formula, cut before each outermost relation and at each wide space, where a line may break."""
    elements = list(mathml_of(latex, is_display))
    while len(elements) == 1 and elements[0].get("displaystyle") == "true" and elements[0].tag == "mstyle":
        elements, is_display = list(elements[0]), True
    parts: list[list[Element]] = [[]]
    depth, before = 0, ""
    for element in elements:
        kind = element.get("kind", "")
        if depth == 0 and float(element.get("width", 0)) >= 1:
            parts.append([])
            continue
        if depth == 0 and kind == "rel" != before:
            parts.append([])
        depth, before = max(0, depth + (kind == "open") - (kind == "close")), kind
        parts[-1].append(element)
    return [_outlined(part, is_display) for part in parts if part]


def as_text(latex: str) -> str:
    """The formula without its styling, for screen readers."""
    text = re.sub(r"\\(?:color\{\w+\}|mathbf|boldsymbol|cancel|quad|,)", "", latex)
    text = re.sub(
        r"\\d?frac(?:\{(.+?)\}\{(.+?)\}$|(\d)(\d))", lambda m: f"({m[1] or m[3]})/({m[2] or m[4]})", text
    )
    for command, sign in ((r"\begin{bmatrix} ", "["), (r" \end{bmatrix}", "]"), (" &", ","), (r" \\", ";")):
        text = text.replace(command, sign)
    return re.sub(r"[{}\\]", "", text)


def fault_text(latex: str, fault: Fault) -> str:
    return f"${shortened(' '.join(latex.split()), 60)}$ ← {fault.message}"


def _fault_markup(latex: str, fault: Fault) -> str:
    return f'<code class="fault">{escape(fault_text(latex, fault))}</code>'


def _colour(name: str) -> str:
    return "currentColor" if name in ("ink", "black") else colour_named(name, LIGHT)


def _svg(outline: Formula, attributes: str) -> str:
    em = FORMULA_SCALE / EM
    css = f"width:{outline.width * em:.3f}em;max-width:100%;height:auto"
    return outline.svg(_colour, f'{attributes} style="{css};vertical-align:{-outline.descent * em:.3f}em"')


def formula_markup(latex: str) -> str:
    """Inline SVG, which browsers show and which `plot.rich_text` paints within a line."""
    outline = formula(latex)
    if isinstance(outline, Fault):
        return _fault_markup(latex, outline)
    return _svg(outline, f'class="formula" role="img" aria-label="{escape(latex)}"')


def web_formula(latex: str, is_display: bool) -> str:
    """Unseen MathML lies over the outlines, for screen readers and for searching."""
    outline = formula(latex, is_display)
    if isinstance(outline, Fault):
        return _fault_markup(latex, outline)
    place = (
        "display:block;margin:.5em 0;text-align:center"
        if is_display
        else "display:inline-block;max-width:100%"
    )
    picture = _svg(outline, 'aria-hidden="true"')
    spoken = f'<span style="{_UNSEEN}">{for_screen_readers(mathml_of(latex, is_display))}</span>'
    return f'<span class="formula" style="position:relative;{place}">{picture}{spoken}</span>'


def outlines_apart(html: str) -> tuple[str, str]:
    """It without its formulas' outlines, and each of those once, for the `defs` of an `svg` in the page."""
    return _OUTLINE.sub("", html), "".join(dict.fromkeys(_OUTLINE.findall(html)))
