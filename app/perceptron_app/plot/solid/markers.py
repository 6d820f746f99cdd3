"""Points in space, with the shapes, rings and halos that they have on the plane."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from perceptron_app.plot.layers import crowd, marks
from perceptron_app.plot.layers.counts import counts
from perceptron_app.plot.layers.points import BOTH, BOTH_GROWTH, draw_marker, marker_radius
from perceptron_app.plot.layers.stamps import stamp_all
from perceptron_app.plot.plotter import DASHED, NO_PEN, SOLID, Plotter
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.plane import Scatter

from .projection import Camera, Projection

FEW = 40
_MOST_BOLD_STEMS, _MOST_STEMS = 12, 80


class Cloud:
    def __init__(self, camera: Camera, places: Floats, labels: Indices) -> None:
        self.places, self.labels = places, labels
        self.scatter = scatter = Scatter(camera.flat(places).round(9), labels)
        self.radius = marker_radius(scatter.marker_count)
        nearest_first = np.argsort(-camera.nearness(places), kind="stable")
        piles = scatter.pile_of[nearest_first]
        is_seen = piles < 0
        is_seen[np.unique(piles, return_index=True)[1]] = True
        self.seen = nearest_first[is_seen][::-1]
        """One point for each marker, from back to front."""
        self._shapes = np.where(np.append(scatter.is_mixed, False)[scatter.pile_of], BOTH, labels)
        self._markers = crowd.markers_of(scatter)
        self._painters = {fades: partial(self._paint_markers, is_faded=fades) for fades in (False, True)}

    def markers(self, is_faded: bool) -> Callable[[Projection], None]:
        """The same object at each step, unlike a method."""
        return self._painters[is_faded]

    def _plotter(self, projection: Projection) -> Plotter:
        """Smaller marks for a crowd, which depth packs closer, and for a narrow picture."""
        plotter = projection.plotter
        size = 1 if len(self.seen) <= FEW else 0.75
        if projection.is_narrow:
            size *= 0.8
        return plotter.but(style=plotter.style.scaled(size))

    def stems(self, projection: Projection, floor: float) -> None:
        plotter, is_few = self._plotter(projection), len(self.seen) <= _MOST_BOLD_STEMS
        chosen = self.seen if len(self.seen) <= _MOST_STEMS else np.sort(self.seen)[:: len(self.seen) // FEW]
        for y in (1, -1):
            tops, colour = self.places[chosen[self.labels[chosen] == y]], plotter.colours.of_class(y)
            feet = tops * (1, 1, 0) + (0, 0, floor)
            pen = plotter.style.pen(
                colour if is_few else plotter.colours.wash(colour, 0.3),
                *((2, DASHED) if is_few else (1, SOLID)),
            )
            projection.lines(np.stack([feet, tops], axis=1), pen)
            painter = plotter.use(NO_PEN, plotter.colours.wash(colour, 0.55 if is_few else 0.3))
            across = (0.8 if is_few else 0.6) * self.radius * plotter.scale
            for x, up in projection.pixels(feet[projection.holds(feet)]).tolist():
                painter.drawEllipse(QPointF(x, up), across, 0.4 * across)

    def halos(self, projection: Projection, lit: Indices) -> None:
        """`lit` indexes the places."""
        if marks.has_halos_under(self.scatter, lit):
            marks.halos(self._plotter(projection), self.scatter, self._held(projection, lit))

    def rings(self, projection: Projection, wrong: Indices) -> None:
        crowd.mistakes(self._plotter(projection), self._markers, self._held(projection, wrong))

    def _held(self, projection: Projection, indices: Indices) -> Indices:
        return indices if projection.wall is None else indices[projection.holds(self.places)[indices]]

    def _paint_markers(self, projection: Projection, is_faded: bool) -> None:
        plotter = self._plotter(projection)
        if is_faded and self._markers.is_crowd(plotter):
            plotter = crowd.faded(plotter)
        here, radius = self._held(projection, self.seen), self.radius * plotter.scale
        pixels, shapes = projection.pixels(self.places[here]), self._shapes[here].astype(np.intp) + 1
        looks = [(radius, y, plotter.style) for y in (-1, BOTH, 1)]
        stamp_all(plotter, pixels, radius * BOTH_GROWTH, draw_marker, looks, shapes, len(self.seen) > FEW)

    def tested_point(self, projection: Projection, lit: Indices) -> None:
        if len(lit) == 1 and len(self.seen) > FEW:
            marks.raised(self._plotter(projection), self.scatter, int(lit[0]))

    def counts(self, projection: Projection) -> None:
        counts(self._plotter(projection), self.scatter, self.radius, self.radius * BOTH_GROWTH)
