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
    if re.search("[\u2e80-\u9fff\uff00-\uffef]", text):
        return ["% Compile with xelatex.", r"\documentclass{ctexart}"]
    if re.search("[^\0-\u017f−]", text):
        return ["% Compile with xelatex.", r"\documentclass{article}", r"\usepackage{fontspec}"]
    return [r"\documentclass{article}", r"\usepackage[T1]{fontenc}"]
