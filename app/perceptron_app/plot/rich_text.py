"""Lays out the markup of `text.markup` in a style, for any painter."""

import re
from dataclasses import asdict
from functools import lru_cache, partial
from html import unescape
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QUrl
from PySide6.QtGui import QAbstractTextDocumentLayout, QColor, QImage, QPainter, QPalette, QTextDocument

from perceptron_app.text.formulas import EM, Formula, as_text, formula
from perceptron_app.text.markup import wordings
from perceptron_app.theme import Palette, Style
from perceptron_app.typefaces import SERIF, css_families

from .paragraphs import Looks, Paragraph, Paragraphs, blocks_of, paragraph_of, wrapping
from .pixels import with_pixels
from .recording import when_painting
from .typeset_page import paint_formula

_SIZE, _AXIS = 18, 0.13
"""The type size, and how far above the baseline Qt centres an image, as a share of it."""
_IMAGE = "\N{OBJECT REPLACEMENT CHARACTER}"
_MARKUP = re.compile(r'<svg [^>]*class="formula"[^>]*aria-label="([^"]*)"[^>]*>.*?</svg>')
_BLOCK_END, _INLINE_TAG = re.compile("</(?:td|p)>|<br>"), re.compile("<[^>]*>")
_SHRINKING = 0.92
_ROUNDING = 1.06
"""Sizes are whole pixels, so text may be this much shorter than its scale suggests."""


class _Placed(NamedTuple):
    outline: Formula
    scale: float
    latex: str


class FormulaDocument(QTextDocument):
    """A blank image keeps each typeset formula's place, and its outline goes on top."""

    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self._palette = palette
        self._formulas: list[_Placed] = []

    def set_markup(self, html: str, style: Style) -> None:
        def blank(found: re.Match[str]) -> str:
            latex = unescape(found[1])
            outline, scale = formula(latex), _SIZE * style.scale / EM
            assert isinstance(outline, Formula)  # A bad formula's markup is plain text.
            self._formulas.append(_Placed(outline, scale, latex))
            height = 2 * scale * max(outline.ascent - _AXIS * EM, outline.descent + _AXIS * EM)
            size = f'width="{outline.width * scale:.0f}" height="{height:.0f}"'
            return f'<img src="blank" {size} style="vertical-align: middle">'

        self.setHtml(_MARKUP.sub(blank, html))
        block = self.begin()
        while block.isValid():
            block.layout().setCacheEnabled(True)  # Or Qt shapes the letters again at every paint.
            block = block.next()
        if self._formulas:
            image = QImage(1, 1, QImage.Format.Format_ARGB32)
            image.fill(0)
            self.addResource(QTextDocument.ResourceType.ImageResource, QUrl("blank"), image)

    def toPlainText(self) -> str:
        text = super().toPlainText()
        for placed in self._formulas:
            text = text.replace(_IMAGE, as_text(placed.latex), 1)
        return text

    def paint(self, painter: QPainter, corner: QPointF, colour: str) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(colour))
        painter.save()
        painter.translate(corner)
        self.documentLayout().draw(painter, context)
        self._paint_formulas(painter)
        painter.restore()

    def _paint_formulas(self, painter: QPainter) -> None:
        found = None
        for outline, scale, _ in self._formulas:
            found = self.find(_IMAGE, found.selectionEnd() if found else 0)
            block = found.block()
            place = found.selectionStart() - block.position()
            line = block.layout().lineForTextPosition(place)
            corner = self.documentLayout().blockBoundingRect(block).topLeft()
            left = line.cursorToX(place)[0]  # type: ignore[index]
            top = line.y() + line.ascent() - outline.ascent * scale
            area = QRectF(left, top, outline.width * scale, (outline.ascent + outline.descent) * scale)
            paint_formula(outline, painter, area.translated(corner), self._palette, "ink")


@lru_cache(maxsize=32)
def _rules(style: Style) -> list[tuple[str, str]]:
    """Each rule of the style sheet, after a word that is in any markup that it applies to."""
    rules = re.findall(r"([\w. ]+?) ({.*?})", _style_sheet(style))
    return [(_telltale(selector.strip()), selector + body) for selector, body in rules]


def _telltale(selector: str) -> str:
    tag, _, kind = selector.split()[0].partition(".")
    return kind or f"<{tag}"


def _style_sheet(style: Style) -> str:
    c, px = style.colours, style.px
    roles = " ".join(f"b.{role} {{ color: {colour}; }}" for role, colour in asdict(c).items())
    return f"""
    p {{ margin: {px(4)}px 0; }}
    p.quiet {{ color: {c.quiet}; margin: {px(2)}px 0; }}
    p.arithmetic {{ font-size: {px(19)}px; margin: {px(3)}px 0 {px(5)}px 0; }}
    p.sentence {{ margin: {px(14)}px 0 0 0; }}
    p.tight {{ margin: 0; }}
    p.derived {{ font-size: {px(16)}px; margin: {px(1)}px 0 {px(7)}px {px(6)}px; }}
    p.readout {{ font-size: {px(21)}px; margin: 0; }}
    .maths {{ font-family: {css_families(SERIF)}; white-space: pre-wrap; }}
    .title {{ font-size: {px(19)}px; font-weight: bold; }}
    .result {{ font-size: {px(44)}px; font-weight: bold; }}
    .aside {{ color: {c.quiet}; }}
    hr {{ background-color: {c.border}; }}
    td {{ padding: {px(1)}px {px(4)}px; }}
    table.ruled {{ border-collapse: collapse; border-color: {c.faint}; border-style: solid; }}
    table.ruled td {{ padding: {px(4)}px; }}
    td.sum {{ font-size: {px(19)}px; padding: 0 {px(14)}px 0 0; white-space: nowrap; }}
    td.sign {{ font-size: {px(19)}px; padding: 0 {px(5)}px; white-space: nowrap; }}
    td.pixels {{ padding: {px(2)}px 0; }}
    td.head {{ color: {c.quiet}; }}
    {roles}"""


Text = FormulaDocument | Paragraphs


@lru_cache(maxsize=128)
def laid_out(html: str, style: Style, width: float = -1, size: float = 15) -> Text:
    blocks = blocks_of(html) or []
    paragraphs = [each for block in blocks if (each := _paragraph(block, style, width, size))]
    if blocks and len(paragraphs) == len(blocks):
        return Paragraphs(paragraphs, width, style.colours.border)
    return document_of(html, style, width, size)


@lru_cache(maxsize=32)
def _paragraph(html: str, style: Style, width: float, size: float) -> Paragraph | None:
    return paragraph_of(html, _looks(style, size), width)


@lru_cache(maxsize=64)
def _looks(style: Style, size: float) -> Looks:
    return Looks(partial(document_of, style=style, size=size))


def document_of(html: str, style: Style, width: float = -1, size: float = 15) -> FormulaDocument:
    document = FormulaDocument(style.colours)
    document.setUndoRedoEnabled(False)
    document.setDocumentMargin(0)
    document.setDefaultFont(style.font(size))
    document.setDefaultTextOption(wrapping(unescape(_INLINE_TAG.sub("", _BLOCK_END.sub(" ", html)))))
    # Reading all the rules would take longer than laying out a label.
    document.setDefaultStyleSheet("".join(rule for telltale, rule in _rules(style) if telltale in html))
    document.set_markup(with_pixels(html, document, style), style)
    document.setTextWidth(width)
    return document


def paint_document(painter: QPainter, document: Text, corner: QPointF, colour: str) -> None:
    when_painting(painter, document.paint, QPointF(corner), colour)


def fitted(html: str, style: Style, width: float, height: float) -> Text:
    """Where the text would not fit: slightly smaller type, then fewer words, then still smaller type."""

    def fits(text: str, size: Style) -> bool:
        needed = laid_out(text, size, width).size()
        return needed.height() <= height and needed.width() <= width + 1

    if fits(html, style):
        return laid_out(html, style, width)
    *longer, shortest = wordings(html)
    smallest = style.scaled(_SHRINKING).scaled(_SHRINKING).scaled(_SHRINKING)
    html = next((text for text in longer if fits(text, smallest)), shortest)
    if html is not shortest:  # Its height in small type rules out some larger sizes, unseen.
        most = _ROUNDING * smallest.scale * height / max(1, laid_out(html, smallest, width).size().height())
        while style.scale > max(most, smallest.scale):
            style = style.scaled(_SHRINKING)
    while not fits(html, style) and style.scale > 0.3:
        style = style.scaled(_SHRINKING)
    return laid_out(html, style, width)


def paint_fitted(painter: QPainter, html: str, style: Style, area: QRectF) -> None:
    paint_document(
        painter, fitted(html, style, area.width(), area.height()), area.topLeft(), style.colours.ink
    )
