"""Lays out the markup of `text.markup` in a style, for any painter."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from functools import lru_cache, partial

from PySide6.QtCore import QPointF, QRectF, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QImage,
    QPainter,
    QPalette,
    QTextDocument,
    QTextImageFormat,
)

from perceptron_app.text.markup import sizing_text, without_tags, wordings
from perceptron_app.theme import Palette, Style
from perceptron_app.typefaces import SERIF, css_families

from .insets import PLACE, Inset, inset_of, without_insets
from .paragraphs import Block, Looks, Paragraph, Paragraphs, blocks_of, paragraph_of, wrapping
from .pixels import with_pixels
from .recording import when_painting

_MIDDLE = 0.13
"""How far above the baseline Qt centres an image, as a share of the type size."""
_BLOCK_END = re.compile("</(?:td|p)>|<br>")
_SHRINKING = 0.92
_AIRS = (0.7, 0.4)
"""The shares of the room between paragraphs that a text keeps, before its type shrinks."""
_ROUNDING = 1.06
"""Sizes are whole pixels, so text may be this much shorter than its scale suggests."""


class FormulaDocument(QTextDocument):
    """A blank image keeps each inset's place, and the inset is painted on top."""

    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self._palette = palette
        self._insets: dict[int, Inset] = {}
        """By position."""

    def set_markup(self, html: str) -> None:
        html, markups = without_insets(html)
        self.setHtml(html)
        if markups:
            image = QImage(1, 1, QImage.Format.Format_ARGB32)
            image.fill(0)
            self.addResource(QTextDocument.ResourceType.ImageResource, QUrl("blank"), image)
        position = 0
        for markup in markups:
            cursor = self.find(PLACE, position)
            position, letters = cursor.selectionEnd(), cursor.charFormat()
            inset = self._insets[position - 1] = inset_of(markup, letters, self._palette)
            blank, middle = QTextImageFormat(), _MIDDLE * letters.font().pixelSize()
            blank.setFont(letters.font())
            blank.setName("blank")
            blank.setWidth(round(inset.width))
            blank.setHeight(round(2 * max(inset.ascent - middle, inset.descent + middle)))
            blank.setVerticalAlignment(QTextImageFormat.VerticalAlignment.AlignMiddle)
            cursor.setCharFormat(blank)
        block = self.begin()
        while block.isValid():
            block.layout().setCacheEnabled(True)  # Or Qt shapes the letters again at every paint.
            block = block.next()

    def toPlainText(self) -> str:
        text = super().toPlainText()
        for inset in self._insets.values():
            text = text.replace(PLACE, inset.text.replace("\N{NO-BREAK SPACE}", " "), 1)
        return text

    def blocks(self) -> Iterator[Block]:
        block = self.begin()
        while block.isValid():
            insets = {position - block.position(): inset for position, inset in self._insets.items()}
            yield Block(
                block.layout(), block.text(), self.documentLayout().blockBoundingRect(block).topLeft(), insets
            )
            block = block.next()

    def paint(self, painter: QPainter, corner: QPointF, colour: str) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(colour))
        painter.save()
        painter.translate(corner)
        self.documentLayout().draw(painter, context)
        for position, inset in self._insets.items():
            inset.paint(painter, self._origin(position), colour)
        painter.restore()

    def _origin(self, position: int) -> QPointF:
        block = self.findBlock(position)
        corner, place = self.documentLayout().blockBoundingRect(block).topLeft(), position - block.position()
        line = block.layout().lineForTextPosition(place)
        return corner + QPointF(line.cursorToX(place)[0], line.y() + line.ascent())  # type: ignore[index]


@lru_cache(maxsize=32)
def _rules(style: Style) -> list[tuple[str, str]]:
    """Each rule of the style sheet, after a word that is in any markup that it applies to."""
    rules = re.findall(r"([\w. ]+?) ({.*?})", _style_sheet(style), re.DOTALL)
    return [(_telltale(selector.strip()), selector + body) for selector, body in rules]


def _telltale(selector: str) -> str:
    _, dot, name = selector.split()[0].rpartition(".")
    return name if dot else f"<{name}"


def _style_sheet(style: Style) -> str:
    c, px = style.colours, style.px
    roles = " ".join(f".{role} {{ color: {colour}; }}" for role, colour in asdict(c).items())
    stroke = f"{px(1.4)}px solid {c.ink}"
    bracket = f"font-size: 1px; padding: 0 {px(2)}px; border-top: {stroke}; border-bottom: {stroke};"
    return f"""
    p {{ margin: {px(5)}px 0; }}
    p.quiet {{ color: {c.quiet}; margin: {px(2)}px 0; }}
    p.sentence {{ margin: {px(14)}px 0 0 0; }}
    p.heading {{ margin: {px(4)}px 0 {px(8)}px 0; }}
    p.subject {{ font-size: {px(20)}px; margin: {px(2)}px 0; }}
    p.stage {{ color: {c.quiet}; margin: {px(16)}px 0 {px(3)}px 0; }}
    p.arithmetic {{ font-size: {px(22)}px; margin: {px(5)}px 0 {px(6)}px {px(18)}px;
                    text-indent: -{px(18)}px; }}
    p.working {{ font-size: {px(18)}px; margin: {px(4)}px 0 {px(4)}px {px(14)}px; text-indent: -{px(14)}px; }}
    p.remark {{ color: {c.quiet}; margin: {px(16)}px 0 {px(4)}px 0; }}
    p.outcome {{ margin: {px(16)}px 0 {px(4)}px 0; }}
    p.stage .maths {{ font-size: {px(16)}px; }}
    p.margin {{ font-size: {px(18)}px; margin: 0 {px(6)}px 0 0; white-space: nowrap; }}
    p.tight {{ margin: 0; }}
    p.derived {{ font-size: {px(17)}px; margin: {px(8)}px 0 {px(8)}px {px(34)}px; text-indent: -{px(30)}px; }}
    p.readout {{ font-size: {px(21)}px; margin: 0; }}
    .maths {{ font-family: {css_families(SERIF)}; white-space: pre-wrap; }}
    .result {{ font-size: {px(44)}px; font-weight: bold; }}
    .title {{ font-size: {px(22)}px; font-weight: bold; }}
    .label {{ font-size: {px(12)}px; font-weight: bold; letter-spacing: {px(1)}px; }}
    .large {{ font-size: {px(18)}px; }}
    .small {{ font-size: {px(15)}px; }}
    .aside {{ color: {c.quiet}; }}
    hr {{ background-color: {c.border}; }}
    td {{ padding: {px(1)}px {px(4)}px; }}
    td.sum {{ font-size: {px(19)}px; padding: 0 {px(14)}px 0 0; white-space: nowrap; }}
    td.sign {{ font-size: {px(19)}px; padding: 0 {px(5)}px; white-space: nowrap; }}
    td.staged {{ padding: {px(6)}px 0 0 0; }}
    td.staged p.working {{ margin-top: {px(2)}px; margin-bottom: {px(2)}px; }}
    td.pixels {{ padding: {px(2)}px 0; }}
    td.cell {{ vertical-align: middle; }}
    td.entry {{ font-size: {px(17)}px; padding: {px(1)}px {px(7)}px; white-space: nowrap; }}
    td.opening {{ {bracket} border-left: {stroke}; }}
    td.closing {{ {bracket} border-right: {stroke}; }}
    td.head {{ color: {c.quiet}; }}
    {roles}"""


Text = FormulaDocument | Paragraphs


@lru_cache(maxsize=128)
def laid_out(html: str, style: Style, width: float = -1, size: float = 15) -> Text:
    blocks = blocks_of(html) or []
    paragraphs = [each for block in blocks if (each := _paragraph(block, style, width, size))]
    if blocks and len(paragraphs) == len(blocks):
        return Paragraphs(paragraphs, width)
    return document_of(html, style, width, size)


@lru_cache(maxsize=64)
def _paragraph(html: str, style: Style, width: float, size: float) -> Paragraph | None:
    return paragraph_of(html, _looks(style, size), width)


@lru_cache(maxsize=64)
def _looks(style: Style, size: float) -> Looks:
    return Looks(partial(document_of, style=style, size=size), style.colours)


def document_of(html: str, style: Style, width: float = -1, size: float = 15) -> FormulaDocument:
    document = FormulaDocument(style.colours)
    document.setUndoRedoEnabled(False)
    document.setDocumentMargin(0)
    document.setDefaultFont(style.font(size))
    document.setDefaultTextOption(wrapping(without_tags(_BLOCK_END.sub(" ", html))))
    # Reading all the rules would take longer than laying out a label.
    document.setDefaultStyleSheet("".join(rule for telltale, rule in _rules(style) if telltale in html))
    document.set_markup(with_pixels(html, document, style))
    document.setTextWidth(width)
    return document


def paint_document(painter: QPainter, document: Text, corner: QPointF, colour: str) -> None:
    when_painting(painter, document.paint, QPointF(corner), colour)


def fitted(html: str, style: Style, width: float, height: float) -> Text:
    """Where it would not fit: less air, slightly smaller type, fewer words, and then still smaller type."""
    if whole := sizing_text(html):
        style = _fitted_with_style(whole, style, width, height)[1]
    return _fitted_with_style(html, style, width, height)[0]


def _fitted_with_style(html: str, style: Style, width: float, height: float) -> tuple[Text, Style]:
    def closed_up(markup: str, size: Style) -> Text:
        text = laid_out(markup, size, width)
        for air in _AIRS:
            if isinstance(text, Paragraphs) and text.size().height() > height:
                text = text.with_air(air)
        return text

    def fits(text: Text) -> bool:
        return text.size().height() <= height and text.size().width() <= width + 1

    if fits(text := closed_up(html, style)):
        return text, style
    *longer, shortest = wordings(html)
    smallest = style.scaled(_SHRINKING).scaled(_SHRINKING).scaled(_SHRINKING)
    html = next((each for each in longer if fits(closed_up(each, smallest))), shortest)
    if html is not shortest:  # Its height in small type rules out some larger sizes, unseen.
        most = _ROUNDING * smallest.scale * height / max(1, _least_height(laid_out(html, smallest, width)))
        while style.scale > max(most, smallest.scale):
            style = style.scaled(_SHRINKING)
    while not fits(text := closed_up(html, style)) and style.scale > 0.3:
        style = style.scaled(_SHRINKING)
    return text, style


def _least_height(text: Text) -> float:
    return (text.with_air(_AIRS[-1]) if isinstance(text, Paragraphs) else text).size().height()


def paint_fitted(painter: QPainter, html: str, style: Style, area: QRectF) -> None:
    paint_document(
        painter, fitted(html, style, area.width(), area.height()), area.topLeft(), style.colours.ink
    )
