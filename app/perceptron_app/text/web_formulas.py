"""Formulas as HTML. They are outlines, which look the same in every browser."""

import re
from html import escape

from perceptron_app.theme import LIGHT

from .formulas import EM, FORMULA_SCALE, Fault, Formula, formula
from .latex.commands import mathml_of
from .latex.mathml import for_screen_readers
from .latex.vocabulary import colour_named
from .markup import shortened

_UNSEEN = "position:absolute;inset:0;overflow:hidden;opacity:0"
_OUTLINE = re.compile(r'<path id="o[0-9a-f]{10}" d="[^"]*"/>')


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
