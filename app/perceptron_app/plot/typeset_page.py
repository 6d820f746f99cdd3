"""Breaks Markdown and its formulas into lines, and paints them as vectors on any painter."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from perceptron_app.i18n import language
from perceptron_app.text.formulas import EM, FORMULA_SCALE, Fault, Formula, fault_text, formula, pieces
from perceptron_app.text.latex.vocabulary import colour_named
from perceptron_app.text.typeset import Block, Span, blocks
from perceptron_app.theme import Palette
from perceptron_app.typefaces import MONO, SANS, font

if TYPE_CHECKING:
    from PySide6.QtSvg import QSvgRenderer

SMALLEST = 24
"""A formula that must be smaller than this to fit its line makes the page too wide."""
BLOCK_GAP = 0.5
"""Like the measures below, in units of the type size."""
_ASCENT, _DESCENT, _INDENT, _CELL_GAP = 0.98, 0.32, 1.15, 0.9
_WIDE = "\u2e80-\u9fff\uff00-\uffef"
_WORD = re.compile(rf"[{_WIDE}]| +|[^ {_WIDE}]{{1,24}}")
_NEVER_FIRST, _NEVER_LAST = "，。、；：？！）》」』】”’,.;:?!)%…", "（《「『【“‘("


class _Atom(NamedTuple):
    """A word, a space, a Chinese character or a formula."""

    span: Span
    width: float
    ascent: float
    descent: float
    outline: Formula | None = None


@dataclass
class TypesetPage:
    size: int
    height: float = 0
    width: float = 0
    """Of its longest line."""
    is_too_wide: bool = False
    atoms: list[tuple[float, float, _Atom]] = field(default_factory=list)
    """Each with its left edge and its baseline."""
    rules: list[tuple[float, float, float]] = field(default_factory=list)
    """The left edge, height and length of each line of a table."""

    def paint(self, painter: QPainter, corner: QPointF, palette: Palette, role: str = "ink") -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(corner)
        for left, top, length in self.rules:
            painter.fillRect(QRectF(left, top, length, 1.5), QColor(palette.faint))
        for left, baseline, atom in self.atoms:
            if atom.outline:
                area = QRectF(left, baseline - atom.ascent, atom.width, atom.ascent + atom.descent)
                paint_formula(atom.outline, painter, area, palette, role)
            else:
                painter.setFont(_font(atom.span, self.size))
                painter.setPen(QColor(getattr(palette, "negative" if atom.span.kind == "fault" else role)))
                painter.drawText(QPointF(left, baseline), atom.span.text)
        painter.restore()


def paint_formula(outline: Formula, painter: QPainter, area: QRectF, palette: Palette, role: str) -> None:
    """Chinese is drawn as text, since Qt's SVG cannot fall back from one typeface to the next."""
    _renderer(outline, palette, role).render(painter, area)
    scale = area.width() / outline.width
    for mark in outline.marks:
        if mark.character:
            painter.save()
            painter.translate(
                area.topLeft() + QPointF(mark.x - outline.left, outline.ascent - mark.y) * scale
            )
            painter.scale(scale * mark.size / EM, scale * mark.size / EM)
            painter.setFont(font(SANS, EM, mark.is_bold))
            painter.setPen(QColor(_colour(palette, role, mark.colour)))
            painter.drawText(QPointF(), mark.character)
            painter.restore()


def _colour(palette: Palette, role: str, name: str) -> str:
    return colour_named(role if name == "ink" else name, palette)


@lru_cache(maxsize=128)
def _renderer(outline: Formula, palette: Palette, role: str) -> "QSvgRenderer":
    from PySide6.QtSvg import QSvgRenderer

    return QSvgRenderer(outline.svg(partial(_colour, palette, role), has_chinese=False).encode())


def _font(span: Span, size: int) -> QFont:
    return font(MONO if span.kind == "code" else SANS, size, span.is_bold, span.is_italic)


def _words(span: Span, size: int) -> Iterator[_Atom]:
    metrics = QFontMetricsF(_font(span, size))
    for word in _WORD.findall(span.text):
        text = word.strip(" ") or " "
        yield _Atom(
            span._replace(text=text), metrics.horizontalAdvance(text), _ASCENT * size, _DESCENT * size
        )


def _formula_atoms(page: TypesetPage, span: Span, room: float) -> Iterator[_Atom]:
    is_display, usual, least = span.kind == "display", page.size * FORMULA_SCALE / EM, SMALLEST / EM
    whole = formula(span.text, is_display)
    if isinstance(whole, Fault):
        yield from _words(Span(fault_text(span.text, whole), "fault"), page.size)
        return
    outlines = pieces(span.text, is_display) if whole.width * least > room else [whole]
    for place, outline in enumerate(outlines):
        if place:
            yield from _words(Span(" "), page.size)
        scale = min(usual, room / max(1, outline.width))
        page.is_too_wide |= scale < min(least, usual)
        yield _Atom(span, outline.width * scale, outline.ascent * scale, outline.descent * scale, outline)


def _may_break(before: _Atom, after: _Atom) -> bool:
    last, first = ("x" if atom.outline else atom.span.text for atom in (before, after))
    if last == " ":
        return first[0] != "%"
    if first == " " or first[0] in _NEVER_FIRST or last[-1] in _NEVER_LAST:
        return False
    return len(last) == 24 or bool(re.search(f"[{_WIDE}]", last[-1] + first[0]))


def _width(atoms: Sequence[_Atom]) -> float:
    return sum(atom.width for atom in atoms)


def _trimmed(atoms: list[_Atom]) -> list[_Atom]:
    solid = [place for place, atom in enumerate(atoms) if atom.span.text != " "]
    return atoms[solid[0] : solid[-1] + 1] if solid else []


def _wrapped(atoms: Sequence[_Atom], room: float) -> list[list[_Atom]]:
    groups: list[list[_Atom]] = []
    for atom in atoms:
        if not groups or _may_break(groups[-1][-1], atom):
            groups.append([])
        groups[-1].append(atom)
    lines: list[list[_Atom]] = [[]]
    for group in groups:
        if _width(lines[-1]) + _width(_trimmed(group)) > room + 0.01:
            lines.append([])
        lines[-1] += group
    return [line for line in map(_trimmed, lines) if line]


def _lines(page: TypesetPage, spans: Sequence[Span], room: float) -> list[list[_Atom]]:
    runs: list[list[_Atom]] = [[]]
    for span in spans:
        if span.kind == "break":
            runs.append([])
        elif span.kind == "display":
            runs += [list(_formula_atoms(page, span, room)), []]
        else:
            runs[-1] += (
                _formula_atoms(page, span, room) if span.kind == "formula" else _words(span, page.size)
            )
    return [line for run in runs for line in _wrapped(run, room)]


def _place(page: TypesetPage, line: Sequence[_Atom], left: float, baseline: float) -> None:
    """Joins words of one style, so that a PDF has whole phrases to search."""
    for place, atom in enumerate(line):
        if place and not atom.outline and atom.span[1:] == line[place - 1].span[1:]:
            start, _, joined = page.atoms.pop()
            span = joined.span._replace(text=joined.span.text + atom.span.text)
            page.atoms.append((start, baseline, joined._replace(span=span, width=joined.width + atom.width)))
        else:
            page.atoms.append((left, baseline, atom))
        left += atom.width
    page.width = max(page.width, left)


def _advance(page: TypesetPage, line: Sequence[_Atom], padding: float) -> float:
    """Makes room for a line, and gives its baseline."""
    baseline = page.height + max([_ASCENT * page.size, *(a.ascent + padding for a in line if a.outline)])
    page.height = baseline + max([_DESCENT * page.size, *(a.descent + padding for a in line if a.outline)])
    return baseline


def _add_paragraph(page: TypesetPage, block: Block, left: float, room: float) -> None:
    for number, line in enumerate(_lines(page, block.spans, room)):
        is_display = line[0].span.kind == "display"
        baseline = _advance(page, line, page.size * (0.2 if is_display else 0.06))
        if block.marker and number == 0:
            marker = list(_words(Span(block.marker), page.size))
            _place(page, marker, max(0, left - _width(marker) - 0.3 * page.size), baseline)
        _place(page, line, left + (room - _width(line)) / 2 if is_display else left, baseline)


def _add_table(page: TypesetPage, block: Block, left: float, room: float) -> None:
    rows = [[[a for line in _lines(page, cell, 1e6) for a in line] for cell in row] for row in block.rows]
    widths = [max(map(_width, cells)) for cells in zip(*rows, strict=True)]
    gap = max(0.4 * page.size, min(_CELL_GAP * page.size, (room - sum(widths)) / len(widths)))
    edges = list(accumulate((width + gap for width in widths), initial=0.0))
    left += max(0, (room - edges[-1]) / 2)
    for number, row in enumerate(rows):
        baseline = _advance(page, [atom for cell in row for atom in cell], 0.15 * page.size)
        for cell, edge, width in zip(row, edges, widths, strict=False):
            _place(page, cell, left + edge + (gap + width - _width(cell)) / 2, baseline)
        if number == 0:
            page.rules.append((left, page.height + 1, edges[-1]))
            page.height += 0.2 * page.size


def typeset(markdown: str, width: float, size: int, is_bold: bool = False) -> TypesetPage:
    """`size` is the type size, in the units of `width`."""
    return _typeset(markdown, width, size, is_bold, language())


@lru_cache(maxsize=256)
def _typeset(markdown: str, width: float, size: int, is_bold: bool, language_of_faults: str) -> TypesetPage:
    page, was_listed = TypesetPage(size), False
    for block in blocks(markdown):
        if page.height:
            page.height += size * (0.2 if was_listed and block.marker else BLOCK_GAP)
        was_listed = block.depth > 0
        left = min(block.depth, 4) * _INDENT * size
        if block.rows:
            _add_table(page, block, left, width - left)
        else:
            spans = [span._replace(is_bold=span.is_bold or is_bold) for span in block.spans]
            _add_paragraph(page, Block(spans, marker=block.marker), left, width - left)
    page.is_too_wide |= page.width > width + size / 2
    return page
