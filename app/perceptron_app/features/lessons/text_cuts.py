"""The places where Markdown can be cut in two, so that both parts read as they did."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

_REACH = 6500
"""More characters than a slide can hold."""
_UNBROKEN = re.compile(
    r"^ *(?P<fence>`{3,}|~{3,}).*?(?:^ *(?P=fence) *$|\Z)"
    r"|\$\$.+?\$\$|\\\[.+?\\\]|\\\(.+?\\\)|\\begin\{(?P<name>[a-zA-Z*]+)\}.+?\\end\{(?P=name)\}"
    r"|\\.|`[^`\n]+`|\$(?!\s)(?:\\.|[^$\\]){1,2000}(?<!\s)\$(?!\d)",
    re.DOTALL | re.MULTILINE,
)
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
    for found in _UNBROKEN.finditer(markdown[: 2 * _REACH]):
        if found.start() >= _REACH:
            break
        cuts += _in_code(found) if found["fence"] else _in_formula(found)
        masked = _masked(masked, found)
    for found in _TABLE.finditer(masked):
        header = markdown[found.start(1) : found.end(1)]
        cuts += [TextCut(at, Seam.SENTENCE, "", header) for at in _line_starts(found[2], found.start(2))]
        masked = _masked(masked, found)
    between = re.finditer(rf"^(?!#).*\S.*\n(?:(?: *\n)+(?=.*\S)|(?={_ITEM}))", masked, re.MULTILINE)
    cuts += [TextCut(found.end(), Seam.BLOCK) for found in between]
    return sorted(cut for cut in (*cuts, *_in_paragraphs(masked)) if cut.at < _REACH)


def _masked(text: str, found: re.Match[str]) -> str:
    """With what was found made one word of the same length."""
    length = len(found[0].rstrip("\n"))
    return (text[: found.start()] + "§" * length + text[found.start() + length :])[:_REACH]


def _line_starts(lines: str, offset: int) -> list[int]:
    """Of all but the first."""
    return [offset + found.end() for found in re.finditer(r"\n(?=.)", lines)]


def _in_code(found: re.Match[str]) -> list[TextCut]:
    fence = found["fence"]
    starts = _line_starts(found[0], found.start())[1:-1]
    return [TextCut(at, Seam.SENTENCE, f"\n{fence}", f"{fence}\n") for at in starts]


def _in_formula(found: re.Match[str]) -> Iterator[TextCut]:
    """Between the lines of a derivation."""
    if stacked := _STACKED.fullmatch(found[0]):
        depth, offset = 0, found.start() + stacked.start(3)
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
