"""Sets boxes in rows and columns, with their rules."""

from itertools import accumulate
from operator import add
from typing import NamedTuple

from .boxes import Box, Placed, Style, joined, on_axis, rule

_STRUT_ASCENT, _STRUT_DESCENT, _BETWEEN_RULES, _DASH, _MOST_DASHES = 0.84, 0.36, 0.2, 0.2, 100
"""Lengths are in ems."""


class Tracks(NamedTuple):
    """The columns or the rows."""

    gaps: list[float]
    """After each."""
    rules: list[str]
    """Before each, and after the last: a bar for each solid rule, and a colon for each dashed one."""


def table(
    cells: list[list[Box]], alignments: list[float], columns: Tracks, rows: Tracks, style: Style
) -> Box:
    """An alignment is 0 for left and 1 for right."""
    em, is_ruled = style.size, any(columns.rules + rows.rules)
    widths = [max(cell.width for cell in column) for column in zip(*cells, strict=True)]
    margin = em / 2 if is_ruled else 0 if style.level else em / 10
    spaces = [*(gap * em for gap in columns.gaps), margin]
    lefts = list(accumulate(map(add, widths, spaces), initial=margin))
    leading = (0.15 if style.is_display or is_ruled else 0.05) * em
    strut = 0.6 * em if style.level else em
    parts: list[Placed] = []
    tops = [0.0]
    for row, gap in zip(cells, rows.gaps, strict=True):
        baseline = tops[-1] - leading - max(strut * _STRUT_ASCENT, *(cell.ascent for cell in row))
        for cell, left, width, alignment in zip(row, lefts, widths, alignments, strict=False):
            parts.append((cell, left + alignment * (width - cell.width), baseline))
        depth = max(strut * _STRUT_DESCENT, *(cell.descent for cell in row))
        tops.append(baseline - depth - leading - gap * em)
    if len(cells) == 1 and style.is_display and not is_ruled:  # It keeps the baseline of what is beside it.
        return joined(lefts[-1], *((box, x, 0) for box, x, _ in parts))
    edges = [0, *(left - space / 2 for left, space in zip(lefts[1:-1], spaces, strict=False)), lefts[-1]]
    for x, marks in zip(edges, columns.rules, strict=False):
        parts += [(_rules(marks, -tops[-1], True, style), x, tops[-1])] if marks else []
    for y, marks in zip(tops, rows.rules, strict=True):
        parts += [(_rules(marks, lefts[-1], False, style), 0, y)] if marks else []
    return on_axis(joined(lefts[-1], *parts), style)


def _rules(marks: str, length: float, is_upright: bool, style: Style) -> Box:
    """Side by side, around one edge."""
    thickness = 0.7 * style.measure("fractionRuleThickness")
    parts: list[Placed] = []
    for place, mark in enumerate(marks):
        aside = (place - (len(marks) - 1) / 2) * _BETWEEN_RULES * style.size
        count = 1 if mark == "|" else min(_MOST_DASHES, 1 + int(length / (2 * _DASH * style.size)))
        dash = (length + thickness) / (2 * count - 1)
        box = rule(thickness, dash, style) if is_upright else rule(dash, thickness, style)
        starts = (2 * dash * number for number in range(count))
        parts += [(box, aside, along) if is_upright else (box, along, aside) for along in starts]
    return joined(0, *parts)
