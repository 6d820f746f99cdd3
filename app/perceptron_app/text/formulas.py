"""LaTeX as vector outlines."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from perceptron_app.i18n import tr
from perceptron_engine.base.reasons import translatable

EM = 100
"""The type size of every outline."""
_MOST_LETTERS, _MOST_DEPTH = 800, 8

_TOO_LARGE = translatable("This formula is too large. Split it into several.")
_CHINESE = translatable("Write Chinese outside the dollar signs.")
_BRACES = translatable("The braces do not match.")
_UNKNOWN = translatable("Unknown command {name}.")
_NO_SCRIPT = translatable("Something must follow ^ or _.")
_TWO_SCRIPTS = translatable("Two of ^ or _ in a row need braces.")
_NO_PARTNER = translatable("Each \\left needs a \\right, and each \\begin an \\end.")
_UNREADABLE = translatable("Part of this formula is missing or out of place.")
_ERRORS = {
    "MissingSuperScriptOrSubscriptError": _NO_SCRIPT,
    "DoubleSubscriptsError": _TWO_SCRIPTS,
    "DoubleSuperscriptsError": _TWO_SCRIPTS,
    "ExtraLeftOrMissingRightError": _NO_PARTNER,
    "MissingEndError": _NO_PARTNER,
}
_ENVIRONMENT = re.compile(r"[pbBvV]?matrix\*?|smallmatrix|array|cases|align\*|split")
_RELATION = r"[=<>≤≥≈]|\\(?:[lg]eq?(?:slant)?|neq?|approx|to|gets|(?:[lL]eft|[rR]ight)arrow|iff|implies)"
_SIGN = re.compile(rf"(^|[(\[{{,;&]|\\\\|\\q?quad|\\times|\\cdot|{_RELATION})((?:\s|\\[,; ])*)([-+−])")
_REPAIRS = (
    ('rowspacing="3pt"', 'rowspacing="0.5em"'),
    ("<mtable>", '<mtable columnspacing="0.8em" rowspacing="0.45em">'),
    (r"(<mi>[^<]*</mi>(?:</mrow>)?)<mo>&#x00302;", r'\1<mo stretchy="false">&#710;'),
    ("<mo>&#x0002C;", '<mo lspace="0" rspace="0.15em">&#x0002C;'),
    # ziamath adds a sign's own margin to the room around it. These give the room that `typefaces.SERIF` has.
    ("(?<!<mrow>)<mo>(&#x0(?:002B|2212|00B1);)", r'<mo lspace="0.17em" rspace="0.17em">\1'),
    ("<mo>(&#x0(?:003[CDE]|226[045]|2248|219[02]);)", r'<mo lspace="0.2em" rspace="0.2em">\1'),
    ("<mo>(&#x000D7;)", r'<mo lspace="0.19em" rspace="0.19em">\1'),
    # To size brackets, ziamath gives a stretchy sign a dummy box, and would hang its limits from that.
    ("(<m(?:sub|sup|subsup|under|over|underover)><mo)>", r'\1 stretchy="false">'),
    ("<mo>(&#x0(?:220F|221[01]|22C[0-3]|222[B-E]|2A0[0-6]);)", r'<mo stretchy="false">\1'),
)
"""Changes to the MathML that bring ziamath's spacing and accents closer to TeX's."""
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)


class Formula(NamedTuple):
    shapes: str
    """SVG elements. The baseline is at y = 0."""
    left: float
    width: float
    ascent: float
    descent: float

    def svg(self, colour_of: Callable[[str], str], attributes: str = "") -> str:
        """`colour_of` replaces each colour's name. Uncoloured parts are called "ink"."""
        shapes = re.sub(
            r'(fill|stroke)="(?!none")([^"]*)"',
            lambda found: f'{found[1]}="{colour_of("ink" if found[2] == "black" else found[2])}"',
            self.shapes,
        )
        box = f"{self.left:g} {-self.ascent:g} {self.width:g} {self.ascent + self.descent:g}"
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" {attributes}>{shapes}</svg>'


class Fault(NamedTuple):
    template: str
    name: str = ""

    @property
    def message(self) -> str:
        return tr(self.template, name=self.name)


@lru_cache(maxsize=2048)
def formula(latex: str, is_display: bool = False) -> Formula | Fault:
    latex = re.sub(r"(\\(?:begin|end))\{align(?:ed)?\}", r"\1{align*}", " ".join(latex.split()))
    if fault := _fault_in(latex):
        return fault
    try:
        return _outlined(_with_close_signs(latex), is_display)
    except Exception as error:  # The libraries raise many unrelated kinds.
        return Fault(_ERRORS.get(type(error).__name__, _UNREADABLE))


def _fault_in(latex: str) -> Fault | None:
    if len(latex) > _MOST_LETTERS or re.search(r"\d{3}[.\d]* ?(em|ex|pt|px|cm|mm|in|mu)\b", latex):
        return Fault(_TOO_LARGE)
    if re.search("[\u2e80-\u9fff\uff00-\uffef]", latex):
        return Fault(_CHINESE)
    if macro := re.search(r"\\(def|(re)?new(command|environment)|href)\b", latex):
        return Fault(_UNKNOWN, macro[0])
    for name in re.findall(r"\\begin\{(.*?)\}", latex):
        if not _ENVIRONMENT.fullmatch(name):
            return Fault(_UNKNOWN, f"\\begin{{{name}}}")
    braces = groups = 0
    for token in _TOKEN.findall(latex):
        braces += (token == "{") - (token == "}")
        groups += (token in (r"\left", r"\begin")) - (token in (r"\right", r"\end"))
        if braces < 0:
            break
        if braces + groups > _MOST_DEPTH:
            return Fault(_TOO_LARGE)
    return Fault(_BRACES) if braces else None


def _with_close_signs(latex: str) -> str:
    """ziamath would space the sign of a number as it does a subtraction."""
    parts = re.split(r"(\\text\w*\{[^{}]*\})", latex)
    for place in range(0, len(parts), 2):
        lead = "x" if place else ""  # A sign after words is not at the start.
        parts[place] = _SIGN.sub(r"\1\2{\3}", lead + parts[place])[len(lead) :]
    return "".join(parts)


def _outlined(latex: str, is_display: bool) -> Formula | Fault:
    import ziamath
    from ziamath.tex import tex2mml

    ziamath.config.svg2 = False
    ziamath.config.precision = 1
    latex = re.sub(r"(\\math(?:bf|cal|bb|rm)) (\w)", r"\1{\2}", latex)
    mathml = tex2mml(latex, inline=not is_display)
    for drawn_badly, better in _REPAIRS:
        mathml = re.sub(drawn_badly, better, mathml)
    if unknown := re.search(r"<m[io][^>]*>(\\[A-Za-z]+)", mathml):
        return Fault(_UNKNOWN, unknown[1])
    drawn = ziamath.Math(mathml, size=EM).svgxml()
    left, top, width, height = map(float, drawn.attrib["viewBox"].split())
    shapes = "".join(ElementTree.tostring(shape, encoding="unicode") for shape in drawn)
    return Formula(shapes, left, width, -top, height + top)


def pieces(latex: str) -> list[str]:
    """The formula cut before each outermost relation and at each wide space, where a line may break."""
    parts, depth = [""], 0
    for token in _TOKEN.findall(latex):
        if depth == 0 and token in (r"\quad", r"\qquad"):
            parts.append("")
            continue
        if depth == 0 and re.fullmatch(_RELATION, token):
            parts.append("")
        depth += token in ("{", "(", "[", r"\left", r"\begin")
        depth -= token in ("}", ")", "]", r"\right", r"\end")
        parts[-1] += token
    return [part for part in parts if part.strip()]


def as_text(latex: str) -> str:
    """The formula without its styling, for screen readers."""
    text = re.sub(r"\\(?:color\{\w+\}|mathbf|boldsymbol|cancel|quad|,)", "", latex)
    text = re.sub(
        r"\\d?frac(?:\{(.+?)\}\{(.+?)\}$|(\d)(\d))", lambda m: f"({m[1] or m[3]})/({m[2] or m[4]})", text
    )
    for command, sign in ((r"\begin{bmatrix} ", "["), (r" \end{bmatrix}", "]"), (" &", ","), (r" \\", ";")):
        text = text.replace(command, sign)
    return re.sub(r"[{}\\]", "", text)
