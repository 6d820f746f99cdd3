"""Plain paragraphs of markup, laid out as a `QTextDocument` would, but sooner, and each by itself."""

import math
import re
from collections.abc import Callable, Iterator
from html import unescape
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextLayout,
    QTextOption,
)

from perceptron_app.theme import Palette

from .insets import PLACE, Inset, inset_of, without_insets

_COMMENT, _TAG = re.compile("<!--.*?-->"), re.compile(f"(<[^>]*>|{PLACE})")
_BLOCK = re.compile("<p(?: [^>]*)?>.*?</p>")
_OTHER_MARKUP = re.compile(
    r"<(?!/?(?:p|span|b|i|su[bp])[ >]|br>)|[\n\r\t\f\u2028\u2029\U00010000-\U0010ffff]"
)
"""Other tags, other spaces, and the characters that Qt counts as two."""
_LONG_WORD = re.compile(r"(?<![^ \u2e80-\uffff])[^ \u2e80-\uffff]{60}")
_BREAK, _BLANK, _UNLIMITED = "\N{LINE SEPARATOR}", "\N{NO-BREAK SPACE}", 1e6


def wrapping(text: str) -> QTextOption:
    """Lines break between words, and so never within a number, unless a word is too long for any line."""
    option = QTextOption()
    if _LONG_WORD.search(text):
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    return option


class Look(NamedTuple):
    """Of the text within some open tags."""

    letters: QTextCharFormat
    keeps_spaces: bool
    margins: tuple[float, float, float, float, float]
    """Of its paragraph: above, below, to the left, to the right, and the first line's indent."""


class Looks(dict[str, Look]):
    """Asks Qt once about each run of open tags, so that the style sheet alone decides."""

    def __init__(self, document_of: Callable[[str], QTextDocument], palette: Palette) -> None:
        self.palette = palette
        self._document_of, self.font = document_of, document_of("").defaultFont()

    def __missing__(self, tags: str) -> Look:
        document = self._document_of(f"{tags}x  x")
        block = document.firstBlock()
        shape = block.blockFormat()
        margins = (
            shape.topMargin(),
            shape.bottomMargin(),
            shape.leftMargin(),
            shape.rightMargin(),
            shape.textIndent(),
        )
        self[tags] = Look(QTextCursor(block).charFormat(), "  " in block.text(), margins)
        return self[tags]


class Block(NamedTuple):
    """A paragraph or a cell, where it stands in its text."""

    layout: QTextLayout
    text: str
    corner: QPointF
    insets: dict[int, Inset]


class Paragraph(NamedTuple):
    layout: QTextLayout
    width: float
    height: float
    above: float
    below: float
    insets: dict[int, tuple[Inset, QPointF]]
    """By its place in the layout's text, each with its origin."""

    @property
    def text(self) -> str:
        letters = enumerate(self.layout.text())
        return "".join(
            self.insets[place][0].text if place in self.insets else each for place, each in letters
        )


def blocks_of(html: str) -> list[str] | None:
    """None unless it is only paragraphs, or the inside of one paragraph."""
    html = _COMMENT.sub("", html)
    if _OTHER_MARKUP.search(html):
        return None
    count, blocks = html.count("<p"), _BLOCK.findall(html)
    if not count:
        return [html]
    return blocks if len(blocks) == count and "".join(blocks) == html else None


def _blank_for(inset: Inset, letters: QTextCharFormat) -> QTextCharFormat:
    """Makes one blank as wide as the inset."""
    wide = QTextCharFormat(letters)
    wide.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
    wide.setFontLetterSpacing(inset.width - QFontMetricsF(letters.font()).horizontalAdvance(_BLANK))
    return wide


def paragraph_of(html: str, looks: Looks, width: float) -> Paragraph | None:
    """None if it is empty, or has spaces that HTML would drop."""
    html, markups = without_insets(html)
    text, opened, ranges = "", [""], []
    insets: dict[int, Inset] = {}
    for part in filter(None, _TAG.split(html.replace("<br>", _BREAK))):
        if part[0] != "<":
            look, start = looks[opened[-1]], len(text)
            letters = look.letters
            if part == PLACE:
                insets[start] = inset_of(markups[len(insets)], letters, looks.palette)
                part, letters = _BLANK, _blank_for(insets[start], letters)
            text += unescape(part)
            if not look.keeps_spaces and "  " in f" {text}"[start:].replace(_BREAK, " "):
                return None
            run = QTextLayout.FormatRange()
            run.start, run.length, run.format = start, len(text) - start, letters
            ranges.append(run)
        elif part[1] != "/":
            opened.append(opened[-1] + part)
        elif len(opened) > 1:
            opened.pop()
    if not text:
        return None
    layout = QTextLayout(text, looks.font)
    layout.setCacheEnabled(True)
    layout.setFormats(ranges)
    if width >= 0:
        layout.setTextOption(wrapping(text))
    return _in_lines(
        layout, insets, looks[html[: html.index(">") + 1] if html.startswith("<p") else ""], width
    )


def _in_lines(layout: QTextLayout, insets: dict[int, Inset], look: Look, width: float) -> Paragraph:
    above, below, left, right, indent = look.margins
    widest = height = 0.0
    placed = {}
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLeadingIncluded(True)
        line.setLineWidth(width - left - right - indent if width >= 0 else _UNLIMITED)
        higher = deeper = 0
        own = [place for place in insets if 0 <= place - line.textStart() < line.textLength()]
        for place in own:
            higher = max(higher, math.ceil(insets[place].ascent - line.ascent()))
            deeper = max(deeper, math.ceil(insets[place].descent - line.descent()))
        line.setPosition(QPointF(left + indent, height + higher))
        for place in own:
            start = line.cursorToX(place)[0]  # type: ignore[index]
            placed[place] = insets[place], QPointF(start, line.y() + line.ascent())
        widest = max(widest, left + indent + line.naturalTextWidth() + right)
        height, indent = height + higher + math.ceil(line.height()) + deeper, 0
    layout.endLayout()
    return Paragraph(layout, widest, height, above, below, placed)


class Paragraphs:
    """Stands in for a `QTextDocument`."""

    def __init__(self, paragraphs: list[Paragraph], width: float, air: float = 1) -> None:
        """`air` is the share of the margins between them that is kept."""
        self._paragraphs, self._tops = paragraphs, [0.0]
        for before, after in pairwise(paragraphs):
            self._tops.append(self._tops[-1] + before.height + round(air * max(before.below, after.above)))
        self._size = QSizeF(max(width, self.idealWidth()), self._tops[-1] + paragraphs[-1].height)

    def with_air(self, air: float) -> "Paragraphs":
        """No line is laid out again."""
        return Paragraphs(self._paragraphs, self._size.width(), air)

    def size(self) -> QSizeF:
        return QSizeF(self._size)

    def idealWidth(self) -> float:
        return max(each.width for each in self._paragraphs)

    def toPlainText(self) -> str:
        return "\n".join(each.text for each in self._paragraphs).replace(_BREAK, "\n").replace(_BLANK, " ")

    def blocks(self) -> Iterator[Block]:
        for each, top in zip(self._paragraphs, self._tops, strict=True):
            yield Block(
                each.layout,
                each.layout.text(),
                QPointF(0, top),
                {place: inset for place, (inset, _) in each.insets.items()},
            )

    def paint(self, painter: QPainter, corner: QPointF, colour: str) -> None:
        painter.save()
        painter.translate(corner)
        painter.setPen(colour)
        for each, top in zip(self._paragraphs, self._tops, strict=True):
            each.layout.draw(painter, QPointF(0, top))
            for inset, origin in each.insets.values():
                inset.paint(painter, origin + QPointF(0, top), colour)
        painter.restore()
