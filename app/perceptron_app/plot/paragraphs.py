"""Plain paragraphs of markup, laid out as a `QTextDocument` would, but sooner, and each by itself."""

import math
import re
from collections.abc import Callable
from html import unescape
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QSizeF
from PySide6.QtGui import QPainter, QTextCharFormat, QTextCursor, QTextDocument, QTextLayout, QTextOption

_COMMENT, _TAG = re.compile("<!--.*?-->"), re.compile("(<[^>]*>)")
_BLOCK = re.compile("<p(?: [^>]*)?>.*?</p>|<hr>")
_OTHER_MARKUP = re.compile(r"<(?!/?(?:p|span|b|i)[ >]|[bh]r>)|[\n\r\t\f\u2028\u2029\U00010000-\U0010ffff]")
"""Other tags, other spaces, and the characters that Qt counts as two."""
_LONG_WORD = re.compile(r"(?<![^ \u2e80-\uffff])[^ \u2e80-\uffff]{60}")
_BREAK, _UNLIMITED = "\N{LINE SEPARATOR}", 1e6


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
    margins: tuple[float, float, float]
    """Of its paragraph: above, below and to the left."""


class Looks(dict[str, Look]):
    """Asks Qt once about each run of open tags, so that the style sheet alone decides."""

    def __init__(self, document_of: Callable[[str], QTextDocument]) -> None:
        self._document_of, self.font = document_of, document_of("").defaultFont()

    def __missing__(self, tags: str) -> Look:
        document = self._document_of(f"{tags}x  x")
        block = document.firstBlock()
        shape = block.blockFormat()
        margins = shape.topMargin(), shape.bottomMargin(), shape.leftMargin()
        self[tags] = Look(QTextCursor(block).charFormat(), "  " in block.text(), margins)
        return self[tags]


class Paragraph(NamedTuple):
    layout: QTextLayout
    width: float
    height: float
    above: float
    below: float


def blocks_of(html: str) -> list[str] | None:
    """None unless it is only paragraphs and rules, or the inside of one paragraph."""
    html = _COMMENT.sub("", html)
    if _OTHER_MARKUP.search(html):
        return None
    count, blocks = html.count("<p") + html.count("<hr>"), _BLOCK.findall(html)
    if not count:
        return [html]
    return blocks if len(blocks) == count and "".join(blocks) == html else None


def paragraph_of(html: str, looks: Looks, width: float) -> Paragraph | None:
    """None if it is empty, or has spaces that HTML would drop."""
    text, opened, ranges = "", [""], []
    for part in filter(None, _TAG.split(html.replace("<br>", _BREAK))):
        if part[0] != "<":
            look, start = looks[opened[-1]], len(text)
            text += unescape(part)
            if not look.keeps_spaces and "  " in f" {text}"[start:].replace(_BREAK, " "):
                return None
            run = QTextLayout.FormatRange()
            run.start, run.length, run.format = start, len(text) - start, look.letters
            ranges.append(run)
        elif part[1] != "/":
            opened.append(opened[-1] + part)
        elif len(opened) > 1:
            opened.pop()
    if not text and (html != "<hr>" or width < 0):
        return None
    above, below, left = looks[html[: html.index(">") + 1] if html.startswith(("<p", "<hr")) else ""].margins
    layout = QTextLayout(text, looks.font)
    layout.setCacheEnabled(True)
    layout.setFormats(ranges)
    if width >= 0:
        layout.setTextOption(wrapping(text))
    widest = height = 0.0
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLeadingIncluded(True)
        line.setLineWidth(width - left if width >= 0 else _UNLIMITED)
        line.setPosition(QPointF(left, height))
        widest, height = max(widest, left + line.naturalTextWidth()), height + math.ceil(line.height())
    layout.endLayout()
    return Paragraph(layout, widest, height, above, below)


class Paragraphs:
    """Stands in for a `QTextDocument`. A paragraph with no text is a rule."""

    def __init__(self, paragraphs: list[Paragraph], width: float, rule_colour: str) -> None:
        self._paragraphs, self._rule_colour, self._tops = paragraphs, rule_colour, []
        height = 0.0
        for index, each in enumerate(paragraphs):
            self._tops.append(height + max(each.above, paragraphs[index - 1].below) if index else 0)
            height = self._tops[-1] + each.height
        self._size = QSizeF(max(width, self.idealWidth()), height)

    def size(self) -> QSizeF:
        return QSizeF(self._size)

    def idealWidth(self) -> float:
        return max(each.width for each in self._paragraphs)

    def toPlainText(self) -> str:
        text = "\n".join(each.layout.text() for each in self._paragraphs)
        return text.replace(_BREAK, "\n").replace("\N{NO-BREAK SPACE}", " ")

    def paint(self, painter: QPainter, corner: QPointF, colour: str) -> None:
        painter.save()
        painter.translate(corner)
        painter.setPen(colour)
        for each, top in zip(self._paragraphs, self._tops, strict=True):
            if each.layout.text():
                each.layout.draw(painter, QPointF(0, top))
            else:
                middle = top + each.height / 2
                painter.setPen(self._rule_colour)
                painter.drawLine(QLineF(0, middle, self._size.width(), middle))
                painter.setPen(colour)
        painter.restore()
