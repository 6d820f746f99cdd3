"""How many points share a place. Of two classes, the positive one is counted on the left."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from perceptron_app.i18n import tr_count
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.text.class_marks import SHAPES, in_class_colour
from perceptron_app.text.markup import strong
from perceptron_app.theme import CLASS_ROLES
from perceptron_engine.data.plane import Scatter

_MOST_PILES, _MOST_MARKERS, _FEW_MARKERS = 100, 2_000, 40
_CLASSES = ((-1, "negative"), (1, "positive"))


class Label(NamedTuple):
    html: str
    size: int
    box: QRectF


def count_text(count: int, role: str) -> str:
    """In words, since ×2 reads as the point x₂."""
    return f'<b class="{role}">{tr_count("{count:,} pt", "{count:,} pts", count)}</b>'


def counts_by_shape(amounts: list[int]) -> str:
    """For several classes, by class number."""
    present = [(number, count) for number, count in enumerate(amounts) if count]
    if len(present) == 1:
        return count_text(present[0][1], CLASS_ROLES[present[0][0]])
    return " ".join(in_class_colour(f"{count:,}{SHAPES[number]}", number) for number, count in present)


def counts(plotter: Plotter, scatter: Scatter, radius: float, mixed_radius: float) -> None:
    """A count that would cover a marker or another count waits until the user zooms in."""
    if not len(scatter.places):
        return
    places = plotter.view.pixels(scatter.places)
    seen = plotter.view.holds(places)
    if not seen.any():
        return
    singles = plotter.view.pixels(scatter.points[scatter.singles])
    markers = np.vstack([places[seen], singles[plotter.view.holds(singles)]])
    # In a crowd, the counts of one class alone would be clutter.
    wanted = np.flatnonzero(seen if len(markers) <= _FEW_MARKERS else seen & scatter.is_mixed)
    if len(wanted) > _MOST_PILES or len(markers) > _MOST_MARKERS:
        return
    piles = sorted(wanted.tolist(), key=lambda pile: not scatter.is_mixed[pile])
    size = 17 if len(markers) <= _FEW_MARKERS else 13

    def arranged(
        arrange: Callable[[Plotter, QPointF, float, list[int], int], list[Label]],
    ) -> list[list[Label]]:
        placed: list[list[Label]] = []
        for pile in piles:
            gap = (1.5 * (mixed_radius if scatter.is_mixed[pile] else radius) + 4) * plotter.scale
            labels = arrange(plotter, QPointF(*places[pile]), gap, scatter.counts[pile].tolist(), size)
            taken = [other.box for others in placed for other in others]
            if not any(
                _covers(label.box, markers, radius * plotter.scale) or any(map(label.box.intersects, taken))
                for label in labels
            ):
                placed.append(labels)
        return placed

    for labels in max(arranged(_beside), arranged(_below), key=len):
        for label in labels:
            plotter.text(
                label.html, label.box.center(), "ink", label.size, backed=len(markers) <= _FEW_MARKERS
            )


def _label(plotter: Plotter, html: str, size: int) -> Label:
    return Label(html, size, QRectF(QPointF(), laid_out(html, plotter.style, size=size).size()))


def _beside(plotter: Plotter, centre: QPointF, gap: float, amounts: list[int], size: int) -> list[Label]:
    if len(amounts) > 2:
        label = _label(plotter, counts_by_shape(amounts), size - 3)
        label.box.moveCenter(centre + QPointF(gap + label.box.width() / 2, 0))
        return [label]
    labels = []
    for (y, role), count in zip(_CLASSES, amounts, strict=True):
        if count:
            label = _label(plotter, count_text(count, role), size - 3)
            label.box.moveCenter(centre - QPointF(y * (gap + label.box.width() / 2), 0))
            labels.append(label)
    return labels


def _below(plotter: Plotter, centre: QPointF, gap: float, amounts: list[int], size: int) -> list[Label]:
    """Narrower, for piles that stand close together."""
    if len(amounts) > 2:
        html = counts_by_shape(amounts)
    else:
        pairs = zip(_CLASSES, amounts, strict=True)
        html = "|".join(reversed([strong(f"{count:,}", role) for (_, role), count in pairs if count]))
    label = _label(plotter, html, min(size, 12))
    label.box.moveCenter(centre + QPointF(0, gap + label.box.height() / 3))
    return [label]


def _covers(box: QRectF, markers: np.ndarray, radius: float) -> bool:
    centre = box.center()
    apart = np.abs(markers - (centre.x(), centre.y()))
    return bool((apart < (box.width() / 2 + radius, box.height() / 2 + radius)).all(axis=1).any())
