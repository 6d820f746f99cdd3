"""Commands that stand for one character, and each character's kind, which decides the room around it."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

_KINDS = ("ord", "op", "bin", "rel", "open", "close", "punct")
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
