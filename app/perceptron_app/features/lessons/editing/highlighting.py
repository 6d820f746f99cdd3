"""Light colouring of a lesson's Markdown: marks fade, and headings, keys and formulas stand out."""

import re
from enum import IntEnum

from PySide6.QtGui import QSyntaxHighlighter, QTextCharFormat, QTextDocument

from perceptron_app.theme import Style
from perceptron_engine.lessons.outline import BEAT, CODE, DIV, HEADING, RULE

_KEY = re.compile(r"\s*[\w-]+(?=:)")
_INLINE = re.compile(
    r"(?P<formula>(?<!\\)\$\$.*?\$\$|(?<![\\$])\$(?![\s$])(?:\\.|[^$\\])+\$|\\\(.*?\\\)|\\\[.*?\\\])"
    r"|(?P<key>(?<![\w}\]])\{[a-z_]+\})|(?P<mark><!--.*?-->|^\s*- \[[ xX]\])"
)
_LONGEST_LINE = 2_000
"""The rest of a longer line stays plain."""


class _Within(IntEnum):
    WORDS = -1
    FRONT_MATTER = 0
    CODE = 1
    FORMULA = 2


def utf16_length(text: str) -> int:
    """Qt counts places so."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, style: Style) -> None:
        super().__init__(document)
        roles = {"mark": "faint", "key": "positive", "formula": "weights", "heading": "ink"}
        self._formats = {kind: QTextCharFormat() for kind in roles}
        for kind, role in roles.items():
            self._formats[kind].setForeground(style.colour(role))
        self._formats["heading"].setFont(style.font(15, bold=True))  # The mono typeface has no bold.

    def highlightBlock(self, text: str) -> None:
        self.setCurrentBlockState(self._colour_line(text[:_LONGEST_LINE], _Within(self.previousBlockState())))

    def _colour(self, kind: str, text: str, start: int = 0, end: int | None = None) -> None:
        self.setFormat(utf16_length(text[:start]), utf16_length(text[start:end]), self._formats[kind])

    def _colour_line(self, text: str, within: _Within) -> _Within:
        """Gives what the next line is within."""
        if within in (_Within.FRONT_MATTER, _Within.CODE):
            if (CODE if within is _Within.CODE else RULE).fullmatch(text):
                self._colour("mark", text)
                return _Within.WORDS
            if key := _KEY.match(text):
                self._colour("key", text, *key.span())
            return within
        if HEADING.fullmatch(text):
            self._colour("heading", text)
        elif CODE.fullmatch(text):
            self._colour("mark", text)
            return _Within.CODE
        elif RULE.fullmatch(text) or BEAT.fullmatch(text) or DIV.fullmatch(text):
            self._colour("mark", text)
            if RULE.fullmatch(text) and self.currentBlock().blockNumber() == 0:
                return _Within.FRONT_MATTER
        elif (is_edge := text.count("$$") % 2 == 1) or within is _Within.FORMULA:
            self._colour("formula", text)
            return _Within.FORMULA if is_edge != (within is _Within.FORMULA) else _Within.WORDS
        else:
            for found in _INLINE.finditer(text):
                self._colour(str(found.lastgroup), text, *found.span())
        return _Within.WORDS
