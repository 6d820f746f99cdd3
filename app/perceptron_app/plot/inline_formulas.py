"""Typeset formulas in Qt rich text. A blank image keeps each one's place, and its outline goes on top."""

import re
from html import unescape
from typing import NamedTuple

from PySide6.QtCore import QRectF, QUrl
from PySide6.QtGui import QImage, QPainter, QTextDocument

from perceptron_app.text.formulas import EM, Formula, as_text, formula
from perceptron_app.theme import Palette, Style

from .typeset_page import paint_formula

_SIZE, _AXIS = 18, 0.13
"""The type size, and how far above the baseline Qt centres an image, as a share of it."""
_IMAGE = "\N{OBJECT REPLACEMENT CHARACTER}"
_MARKUP = re.compile(r'<svg [^>]*class="formula"[^>]*aria-label="([^"]*)"[^>]*>.*?</svg>')


class _Placed(NamedTuple):
    outline: Formula
    scale: float
    latex: str


class FormulaDocument(QTextDocument):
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

    def paint_formulas(self, painter: QPainter) -> None:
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
