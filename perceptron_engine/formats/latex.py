"""Text and formulas as LaTeX."""

import re
import unicodedata

_TEXT = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "-": "-{}",
    "−": "$-$",
}
_MATHS = {
    "−": "-",
    "·": r" \cdot ",
    "×": r" \times ",
    "≈": r"\approx ",
    "…": r"\dots ",
    "η": r"\eta ",
    "α": r"\alpha ",
    "ᵀ": r"^\top ",
    "#": r"\#",
}
_CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_BEYOND_LATIN = re.compile("[^\0-\u017f−]")


def escaped(text: str) -> str:
    """The text with LaTeX's special characters escaped, so that it prints as it is."""
    return " ".join(text.split()).translate(str.maketrans(_TEXT))


def formula(text: str) -> str:
    """The LaTeX for a formula that the engine wrote in Unicode. Not for users' text."""
    text = re.sub("[₀-₉]+", lambda run: "_{" + unicodedata.normalize("NFKC", run[0]) + "}", text)
    text = re.sub("[⁰¹²³⁴-⁹⁻⁽⁾]+", lambda run: "^{" + unicodedata.normalize("NFKC", run[0]) + "}", text)
    return f"${text.translate(str.maketrans(_MATHS))}$" if text else ""


def preamble(text: str) -> list[str]:
    """The preamble lines that a document with this text needs."""
    if _CHINESE.search(text):
        return ["% Compile with xelatex.", r"\documentclass{ctexart}"]
    if _BEYOND_LATIN.search(text):
        return ["% Compile with xelatex.", r"\documentclass{article}", r"\usepackage{fontspec}"]
    return [r"\documentclass{article}", r"\usepackage[T1]{fontenc}"]


def beamer_needs(text: str) -> str:
    """What slides with this text need, as a sentence for a comment."""
    if _CHINESE.search(text):
        return r"It needs \documentclass{ctexbeamer} and xelatex."
    if _BEYOND_LATIN.search(text):
        return r"It needs \usepackage{fontspec} and xelatex."
    return r"It needs \usepackage[T1]{fontenc}."
