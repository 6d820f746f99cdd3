"""Puts boxes together by TeX's rules, with the font's own measures."""

import math
from itertools import accumulate
from operator import add
from typing import NamedTuple

from .boxes import Box, Placed, Style, joined, on_axis, polygon, rule, stretched, trimmed

_BESIDE_FRACTION, _INSIDE_BOX = 0.1, 0.25
_STRUT_ASCENT, _STRUT_DESCENT, _BETWEEN_RULES, _DASH = 0.84, 0.36, 0.2, 0.2
"""All in ems."""
_MOST_DASHES = 100


def with_scripts(base: Box, below: Box | None, above: Box | None, style: Style) -> Box:
    measure = style.measure
    drop, rise = measure("subscriptShiftDown"), measure("superscriptShiftUp")
    if base.accent_x is None:
        drop = max(drop, base.descent + measure("subscriptBaselineDropMin"))
        rise = max(rise, base.ascent - measure("superscriptBaselineDropMax"))
    if below:
        drop = max(drop, below.ascent - measure("subscriptTopMax"))
    if above:
        rise = max(rise, above.descent + measure("superscriptBottomMin"))
    if below and above:
        lack = max(0, measure("subSuperscriptGapMin") - (rise - above.descent) - (drop - below.ascent))
        lift = min(lack, max(0, measure("superscriptBottomMaxWithSubscript") - (rise - above.descent)))
        rise, drop = rise + lift, drop + lack - lift
    parts: list[Placed] = [(base, 0, 0)]
    parts += [(below, base.width - base.slant, -drop)] if below else []
    parts += [(above, base.width, rise)] if above else []
    return joined(max(x + box.width for box, x, _ in parts) + measure("spaceAfterScript"), *parts)


def with_limits(base: Box, below: Box | None, above: Box | None, style: Style) -> Box:
    heights = [(base, 0.0)]
    if below:
        heights.append((below, -base.descent - style.measure("lowerLimitGapMin") - below.ascent))
    if above:
        heights.append((above, base.ascent + style.measure("upperLimitGapMin") + above.descent))
    width = max(box.width for box, _ in heights)
    return joined(width, *((box, (width - box.width) / 2, y) for box, y in heights))


def with_accent(base: Box, character: str, is_wide: bool, style: Style) -> Box:
    accent = trimmed(stretched(character, 0.85 * base.width if is_wide else 0, style, is_upright=False))
    middle = base.width / 2 if base.accent_x is None else base.accent_x
    rise = max(0, base.ascent - style.measure("accentBaseHeight"))
    box = joined(base.width, (base, 0, 0), (accent, middle - accent.width / 2, rise))
    return box._replace(slant=base.slant, accent_x=base.accent_x)


def fraction(top: Box, bottom: Box, has_bar: bool, style: Style) -> Box:
    measure = style.measure
    axis, thickness = measure("axisHeight"), measure("fractionRuleThickness")
    gap = measure("fractionNumeratorGapMin", "fractionNumDisplayStyleGapMin") + thickness / 2
    rise = measure("fractionNumeratorShiftUp", "fractionNumeratorDisplayStyleShiftUp")
    drop = measure("fractionDenominatorShiftDown", "fractionDenominatorDisplayStyleShiftDown")
    inner = max(top.width, bottom.width)
    width = inner + 2 * _BESIDE_FRACTION * style.size
    parts = [(top, max(rise, axis + gap + top.descent)), (bottom, -max(drop, gap - axis + bottom.ascent))]
    parts += [(rule(inner, thickness, style), axis - thickness / 2)] if has_bar else []
    return joined(width, *((box, (width - box.width) / 2, y) for box, y in parts))


def root(inside: Box, degree: Box | None, style: Style) -> Box:
    thickness = style.measure("radicalRuleThickness")
    top = inside.ascent + style.measure("radicalVerticalGap", "radicalDisplayStyleVerticalGap") + thickness
    sign = stretched("√", top + inside.descent, style)
    height = sign.ascent + sign.descent
    top += max(0, height - top - inside.descent) / 2
    left = max(0, degree.width + style.measure("radicalKernAfterDegree")) if degree else 0
    start = left + sign.width
    parts: list[Placed] = [(sign, left, top - sign.ascent), (inside, start, 0)]
    parts.append((rule(inside.width, thickness, style), start, top - thickness))
    if degree:
        x = left - degree.width - style.measure("radicalKernAfterDegree")
        parts.append((degree, x, top - 0.4 * height + degree.descent))
    return joined(start + inside.width + _BESIDE_FRACTION * style.size, *parts)


def bracket(character: str, height: float, style: Style) -> Box:
    if not character:
        return Box(_BESIDE_FRACTION * style.size)
    return on_axis(stretched(character, height, style), style)._replace(slant=0)


def enclosed(inside: Box, notations: list[str], style: Style) -> Box:
    """`notations` are those of MathML's `menclose`."""
    is_box, thickness = "box" in notations, style.measure("overbarRuleThickness")
    margin = _INSIDE_BOX * style.size if is_box else 0
    gap = margin or 0.7 * style.measure("overbarVerticalGap")
    width, top, bottom = inside.width + 2 * margin, inside.ascent + gap, -inside.descent - gap - thickness
    across, side = rule(width, thickness, style), rule(thickness, top - bottom + thickness, style)
    lines: dict[str, list[Placed]] = {
        "top": [(across, 0, top)],
        "bottom": [(across, 0, bottom)],
        "box": [(across, 0, top), (across, 0, bottom), (side, 0, bottom), (side, width - thickness, bottom)],
        "horizontalstrike": [(across, 0, style.measure("axisHeight"))],
        "updiagonalstrike": [(_stroke(width, top - bottom, thickness, style), 0, bottom)],
        "downdiagonalstrike": [(_stroke(width, bottom - top, thickness, style), 0, top)],
    }
    return joined(width, (inside, margin, 0), *(line for name in notations for line in lines[name]))


def _stroke(across: float, up: float, thickness: float, style: Style) -> Box:
    angle = math.atan2(up, across)
    x, y = -math.sin(angle) * thickness / 3, math.cos(angle) * thickness / 3
    return polygon([(x, y), (across + x, up + y), (across - x, up - y), (-x, -y)], style)


def long_equals(width: float, style: Style) -> Box:
    bar = rule(width, style.measure("fractionRuleThickness"), style)
    return on_axis(joined(width, (bar, 0, 0), (bar, 0, 3 * bar.ascent)), style)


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
