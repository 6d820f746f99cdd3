"""The places where Markdown can be cut in two, so that both parts read as they did."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from perceptron_app.text.delimiters import regions

_REACH = 6500
"""More characters than a slide can hold."""
_FENCE = re.compile(r" *(`{3,}|~{3,})")
_STACKED = re.compile(
    r"((?:\$\$|\\\[)?\s*\\begin\{((?:align|gather|split|multline|eqnarray)[a-z*]*)\})(.+)"
    r"(\\end\{\2\}\s*(?:\$\$|\\\])?)",
    re.DOTALL,
)
_ITEM = r"[ >]*(?:[-+*]|\d+[.)]) "
_TABLE = re.compile(r"^(.*\|.*\n(?=.*-)[-|: ]+\n)((?:.*\|.*(?:\n|\Z))+)", re.MULTILINE)
_STRESSED = re.compile(r"(?<![*\w])(\*{1,3}|_{1,3})(?=[^\s*_])(?:.|\n(?!\n))+?(?<=\S)\1", re.ASCII)
_NOT_A_MARKER = r"(?![-+*>#]+ |\d+[.)] )"
_CHINESE = "[\u4e00-\u9fff]"


class Seam(IntEnum):
    """From the best to the worst."""

    BLOCK = auto()
    SENTENCE = auto()
    """Or a row of a table, of code or of a derivation."""
    WORD = auto()


_WITHIN_PARAGRAPHS = {
    Seam.SENTENCE: re.compile(
        rf"(?:[.!?][*_”’\")]*\s+(?=[^\sa-z])|[。！？；][*_”’）]*+\s*(?=\S)){_NOT_A_MARKER}"
    ),
    Seam.WORD: re.compile(rf"(?:\S\s+(?=\S)|{_CHINESE}(?={_CHINESE})|\w{{24}}(?=\w)){_NOT_A_MARKER}"),
}


class TextCut(NamedTuple):
    at: int
    seam: Seam
    closing: str = ""
    opening: str = ""
    """What the second part needs before it, such as a table's header."""

    def head(self, markdown: str) -> str:
        return markdown[: self.at].rstrip() + self.closing

    def rest(self, markdown: str) -> str:
        rest = markdown[self.at :]
        if self.seam is not Seam.BLOCK:  # Only a list that starts at 1 can follow words with no gap.
            rest = re.sub(r"\n(?= *\d+[.)] )", "\n\n", rest, count=1)
        return self.opening + rest


def cuts_in(markdown: str) -> list[TextCut]:
    """In order, as far as one slide could reach."""
    cuts: list[TextCut] = []
    masked = markdown[:_REACH]
    for kind, start, end, _ in regions(markdown[: 2 * _REACH]):
        if start >= _REACH:
            break
        whole = markdown[start:end]
        cuts += _in_code(whole, start) if kind == "code" else _in_formula(whole, start)
        masked = _masked(masked, whole, start)
    for found in _TABLE.finditer(masked):
        header = markdown[found.start(1) : found.end(1)]
        cuts += [TextCut(at, Seam.SENTENCE, "", header) for at in _line_starts(found[2], found.start(2))]
        masked = _masked(masked, found[0], found.start())
    between = re.finditer(rf"^(?!#).*\S.*\n(?:(?: *\n)+(?=.*\S)|(?={_ITEM}))", masked, re.MULTILINE)
    cuts += [TextCut(found.end(), Seam.BLOCK) for found in between]
    return sorted(cut for cut in (*cuts, *_in_paragraphs(masked)) if cut.at < _REACH)


def _masked(text: str, part: str, start: int) -> str:
    """With that part made one word of the same length."""
    length = len(part.rstrip("\n"))
    return (text[:start] + "§" * length + text[start + length :])[:_REACH]


def _line_starts(lines: str, offset: int) -> list[int]:
    """Of all but the first."""
    return [offset + found.end() for found in re.finditer(r"\n(?=.)", lines)]


def _in_code(code: str, start: int) -> list[TextCut]:
    if not (fence := _FENCE.match(code)):
        return []
    return [
        TextCut(at, Seam.SENTENCE, f"\n{fence[1]}", f"{fence[1]}\n") for at in _line_starts(code, start)[1:-1]
    ]


def _in_formula(formula: str, start: int) -> Iterator[TextCut]:
    """Between the lines of a derivation."""
    if stacked := _STACKED.fullmatch(formula):
        depth, offset = 0, start + stacked.start(3)
        for mark in re.finditer(r"\\begin\b|\\end\b|(\\\\(?:\[\w+\])?\s*+(?=\S))|\\.|[{}]", stacked[3]):
            depth += (mark[0] in ("{", r"\begin")) - (mark[0] in ("}", r"\end"))
            if mark[1] and not depth:
                yield TextCut(offset + mark.end(), Seam.SENTENCE, stacked[4], stacked[1])


def _in_paragraphs(masked: str) -> Iterator[TextCut]:
    masked = re.sub(rf"^(?:{_ITEM}|#.*|> )", lambda found: "§" * len(found[0]), masked, flags=re.MULTILINE)
    stressed = list(_STRESSED.finditer(masked))
    for seam, pattern in _WITHIN_PARAGRAPHS.items():
        for found in pattern.finditer(masked):
            at = found.end()
            if not re.search(r"\n\s*\n|\n§", masked[found.start() : at + 1]):
                mark = next((each[1] for each in stressed if each.start() < at < each.end()), "")
                yield TextCut(at, seam, mark, mark)
