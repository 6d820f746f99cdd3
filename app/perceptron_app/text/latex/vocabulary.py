"""The names in a formula: families of commands, environments, signs and colours. Lengths are in ems."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QColor

from perceptron_app.theme import LIGHT, Palette


def _each(names: str, value: str) -> dict[str, str]:
    return {f"\\{name}": value for name in names.split()}


FUNCTIONS = {
    f"\\{name}": name
    for name in """
        arccos arcsin arctan arg cos cosh cot coth csc deg dim exp hom ker lg ln log sec sin sinh tan tanh
        arcctg arctg ch cosec cotg ctg cth sh tg th
    """.split()  # noqa: SIM905
}
FUNCTIONS_WITH_LIMITS = {
    **{f"\\{name}": name for name in ("det", "gcd", "inf", "lim", "max", "min", "plim", "Pr", "sup")},
    **{
        f"\\{name}": f"{name[:3]}\N{THIN SPACE}{name[3:]}"
        for name in ("argmax", "argmin", "liminf", "limsup")
    },
}
FACES = {
    **_each("mathrm mathup", "normal"),
    **_each("mathbf bold", "bold"),
    **_each("mathit", "italic"),
    **_each("mathnormal", ""),
    **_each("mathsf", "sans-serif"),
    **_each("mathtt", "monospace"),
    **_each("mathcal", "script"),
    **_each("mathscr", "roundhand"),
    **_each("mathfrak frak", "fraktur"),
    **_each("mathbb mathds mathbbm Bbb", "double-struck"),
}
FACE_SWITCHES = {
    r"\rm": "normal",
    r"\bf": "bold",
    r"\it": "italic",
    r"\sf": "sans-serif",
    r"\tt": "monospace",
    r"\cal": "script",
}
TEXT_FACES = {
    **_each("text textrm textnormal textup textmd mbox hbox", "normal"),
    **_each("textbf", "bold"),
    **_each("textit emph", "italic"),
    **_each("textsf", "sans-serif"),
    **_each("texttt", "monospace"),
}
_SIZES = {
    **{"tiny": 0.5, "scriptsize": 0.7, "footnotesize": 0.8, "small": 0.9, "normalsize": 1},
    **{"large": 1.2, "Large": 1.44, "LARGE": 1.73, "huge": 2.07, "Huge": 2.49},
}
STYLES = {
    r"\displaystyle": {"displaystyle": "true", "scriptlevel": "0"},
    r"\textstyle": {"displaystyle": "false", "scriptlevel": "0"},
    r"\scriptstyle": {"displaystyle": "false", "scriptlevel": "1"},
    r"\scriptscriptstyle": {"displaystyle": "false", "scriptlevel": "2"},
    **{f"\\{name}": {"mathsize": str(size)} for name, size in _SIZES.items()},
}
SPACES = {
    **dict.fromkeys((r"\,", r"\thinspace"), 3 / 18),
    **dict.fromkeys((r"\:", r"\>", r"\medspace"), 4 / 18),
    **dict.fromkeys((r"\;", r"\thickspace"), 5 / 18),
    **dict.fromkeys((r"\!", r"\negthinspace"), -3 / 18),
    r"\negmedspace": -4 / 18,
    r"\negthickspace": -5 / 18,
    **dict.fromkeys(("~", "\\ ", r"\space", r"\nobreakspace"), 0.3),
    r"\enspace": 0.5,
    r"\quad": 1,
    r"\qquad": 2,
}
UNITS = {"em": 1, "ex": 0.45, "mu": 1 / 18, "pt": 0.1, "px": 0.075, "mm": 0.285, "cm": 2.85, "in": 7.23}
ACCENTS = {
    r"\grave": "\u0300",
    r"\acute": "\u0301",
    r"\hat": "\u0302",
    r"\tilde": "\u0303",
    r"\bar": "\u0304",
    r"\breve": "\u0306",
    r"\dot": "\u0307",
    r"\ddot": "\u0308",
    r"\mathring": "\u030a",
    r"\check": "\u030c",
    r"\vec": "\u20d7",
    r"\dddot": "\u20db",
}
WIDE_ACCENTS = {
    r"\widehat": "\u0302",
    r"\widetilde": "\u0303",
    r"\widecheck": "\u030c",
    r"\overleftarrow": "\u20d6",
    r"\overrightarrow": "\u20d7",
    r"\overleftrightarrow": "\u20e1",
}
BRACES = {r"\overbrace": "⏞", r"\underbrace": "⏟", r"\overbracket": "⎴", r"\underbracket": "⎵"}
ANGLES = {r"\bra": ("⟨", "|"), r"\ket": ("|", "⟩"), r"\braket": ("⟨", "⟩")}
ARROWS = {
    r"\xrightarrow": "→",
    r"\xleftarrow": "←",
    r"\xleftrightarrow": "↔",
    r"\xRightarrow": "⇒",
    r"\xLeftarrow": "⇐",
    r"\xLeftrightarrow": "⇔",
    r"\xmapsto": "↦",
    r"\xlongequal": "=",
}
ENCLOSURES = {
    **_each("boxed fbox", "box"),
    r"\overline": "top",
    **_each("underline underbar", "bottom"),
    r"\cancel": "updiagonalstrike",
    r"\bcancel": "downdiagonalstrike",
    r"\xcancel": "updiagonalstrike downdiagonalstrike",
    r"\sout": "horizontalstrike",
}
BIG = {
    f"\\{name}{side}": height
    for name, height in (("big", 1.15), ("Big", 1.7), ("bigg", 2.3), ("Bigg", 2.9))
    for side in ("", "l", "r", "m")
}
_KINDS = ("ord", "op", "bin", "rel", "open", "close", "punct")
KINDS = {f"\\math{kind}": kind for kind in (*_KINDS, "inner")}
DELIMITERS = "()[]{}|‖/\\⟨⟩⌊⌋⌈⌉⟦⟧↑↓⇑⇓↕"
DELIMITER_FORMS = {"<": "⟨", ">": "⟩", "∣": "|", "∥": "‖"}


class Environment(NamedTuple):
    columns: str
    """Their alignments, which repeat."""
    gaps: tuple[float, ...] = (1,)
    """After the columns. They repeat too."""
    style: str = r"\textstyle"
    brackets: tuple[str, str] = ("", "")
    takes_tags: bool = False
    """Whether each row has its own number."""


LINES = Environment("c", style="", takes_tags=True)
"""Rows with no `&`, as outside any environment."""
_ALIGNED = Environment("rl", (0, 2), r"\displaystyle")
_MATRICES = {
    "": ("", ""),
    "p": ("(", ")"),
    "b": ("[", "]"),
    "B": ("{", "}"),
    "v": ("|", "|"),
    "V": ("‖", "‖"),
}
ENVIRONMENTS = {
    **dict.fromkeys(
        ("equation", "displaymath", "gather", "multline"), LINES._replace(style=r"\displaystyle")
    ),
    **dict.fromkeys(("align", "flalign"), _ALIGNED._replace(takes_tags=True)),
    **dict.fromkeys(("aligned", "split"), _ALIGNED),
    **{f"{letter}matrix": Environment("c", brackets=pair) for letter, pair in _MATRICES.items()},
    "alignat": _ALIGNED._replace(gaps=(0,), takes_tags=True),
    "alignedat": _ALIGNED._replace(gaps=(0,)),
    "eqnarray": Environment("rcl", (5 / 18,), r"\displaystyle", takes_tags=True),
    "gathered": Environment("c", style=r"\displaystyle"),
    "array": Environment("c"),
    "subarray": Environment("c", style=r"\scriptstyle"),
    "smallmatrix": Environment("c", (0.5,), r"\scriptstyle"),
    "cases": Environment("l", brackets=("{", "")),
    "dcases": Environment("l", style=r"\displaystyle", brackets=("{", "")),
    "rcases": Environment("l", brackets=("", "}")),
}
"""A star after the name changes nothing."""


_AS_IN_TEX = {
    "ord": r"""
        . / | ? @ " \%% \$$ \## \&& \__ \|‖ \vert| \Vert‖ \backslash\ \triangle△
        \hbarℏ \dag† \emptyset∅ \omicronο \vdots⋮ \degree° \bot⊥ \blacksquare◼ \square◻ \Box◻ \surd√
    """,
    "bin": r"-− *∗ ·⋅ \ast∗ \cdot⋅ \bullet∙ \setminus∖ \centerdot⋅ \circ∘ \diamond⋄",
    "rel": r": \perp⟂ \iff⟺ \coloneqq≔ \eqqcolon≕ \lt< \gt> \preceq⪯ \succeq⪰ \sim∼ \therefore∴ \because∵",
    "open": r"\{{ \lvert| \lVert‖",
    "close": r"! \}} \rvert| \rVert‖",
    "punct": r", ; \colon: \cdotp·",
    "inner": r"… ⋯ \dots… \ldots… \dotsc… \dotso… \cdots⋯ \dotsb⋯ \dotsm⋯ \dotsi⋯ \ddots⋱",
}
"""Where Unicode's table differs from TeX, or lacks the name. The last character of each is what is drawn."""


class Symbol(NamedTuple):
    character: str
    kind: str
    """It decides the room around it."""


_OVERRIDES = {
    entry[:-1] or entry: Symbol(entry[-1], kind)
    for kind, entries in _AS_IN_TEX.items()
    for entry in entries.split()
}


@cache
def _unicode_table() -> list[list[str]]:
    """Each row has a code point at 0, its usual command at 2 and its kind at 5."""
    from latex2mathml.symbols_parser import SYMBOLS_FILE

    lines = Path(SYMBOLS_FILE).read_text(encoding="utf-8").splitlines()
    return [line.split("^") for line in lines if not line.startswith("#")]


@cache
def _kinds() -> dict[str, str]:
    return {chr(int(row[0], 16)): row[5].removeprefix("math") for row in _unicode_table()}


def symbol_of(token: str) -> Symbol | None:
    """Of a command or a typed character. None if it is unknown, or cannot stand by itself."""
    from latex2mathml.symbols_parser import convert_symbol

    if token in _OVERRIDES:
        return _OVERRIDES[token]
    if token.startswith("\\"):
        code = convert_symbol(token)
        if code is None:
            return None
        token = chr(int(code, 16))
    kind = _kinds().get(token, "ord")
    if kind in ("accent", "over", "under") or unicodedata.combining(token):
        return None
    return Symbol(token, kind if kind in _KINDS else "ord")


@cache
def usual_symbols() -> list[str]:
    names = [*_OVERRIDES, *(row[2] for row in _unicode_table())]
    return [name for name in names if name.startswith("\\") and name[1:].isalpha() and symbol_of(name)]


_ROLES = {
    "black": "ink",
    "blue": "positive",
    "red": "negative",
    "orange": "negative",
    "purple": "weights",
    "green": "proof",
}
"""These common names follow the theme, as roles do."""


def is_colour(name: str) -> bool:
    return name in vars(LIGHT) or QColor.isValidColorName(name)


def colour_named(name: str, palette: Palette) -> str:
    role = _ROLES.get(name.lower(), name)
    return str(getattr(palette, role)) if role in vars(palette) else QColor(name).name()
