"""What answers the pointer on the canvas: the points, the arrow w, and the weights in the labels."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QRegion

from perceptron_app.controls.lights import Lights, Spotlight, target_of
from perceptron_app.features.train.figures.annotations import equation_text
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.layers.boundary import clip
from perceptron_app.plot.layers.points import enlarged, marker_radius
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.spots import Spot, box_spot, line_spot, text_spots
from perceptron_app.text.targets import BIAS, EVERY_INPUT, Target, marked
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.data.plane import scatter_on
from perceptron_engine.frame import has_line

from .gestures import Pointer

_LEAST_RADIUS = 7
"""Of a lit marker, in a crowd."""
_BAND = 14


class CanvasLights(Lights):
    """A lit point stands in an outlined square, where the point under test has a round halo."""

    def __init__(self, surface: FigureView, pointer: Callable[[], Pointer], has_weights: bool) -> None:
        super().__init__(Spotlight.of(pointer().bench), surface, self._weight_spots if has_weights else list)
        self._surface, self._pointer, self._has_weights = surface, pointer, has_weights

    def target_at(self, pixel: QPointF) -> Target | None:
        return target_of(self._pointer().point_near(pixel)) or super().target_at(pixel)

    def lit_by(self, target: Target) -> list[Spot]:
        if target.points:
            return [self._square(point, target.is_test) for point in self._present(target)]
        return super().lit_by(target) + (list(self._effects(target)) if self._has_weights else [])

    def repaint(self, region: QRegion) -> None:
        self._surface.redraw_part(region)

    def paint_over(self, plotter: Plotter) -> None:
        self.paint(plotter.painter)
        if (target := self.spotlight.target) and target.points and not target.is_test:
            scatter = scatter_on(self._pointer().bench.plane)
            for point in self._present(target):
                enlarged(plotter, scatter, point, _LEAST_RADIUS)

    def _present(self, target: Target) -> list[int]:
        """A card may outlast its point for a moment."""
        count = len(self._pointer().places(target.is_test))
        return [point for point in dict.fromkeys(target.points) if point < count]

    def _square(self, point: int, is_test: bool) -> Spot:
        pointer = self._pointer()
        radius = max(_LEAST_RADIUS, marker_radius(len(pointer.places(is_test=False))))
        centre, reach = (
            pointer.view.pixel(*pointer.places(is_test)[point]),
            (1.5 * radius + 6) * pointer.scale,
        )
        square = QRectF(centre - QPointF(reach, reach), centre + QPointF(reach, reach))
        return box_spot(square, Target((point,), is_test), 7 * pointer.scale)._replace(is_outlined=True)

    def _shafts(self) -> list[QLineF]:
        layout = self._surface.cache.layout
        if layout is None or (boundary := layout.figure.boundary) is None:
            return []
        shafts = (shaft_on(boundary) for placed in layout.placed for shaft_on in placed.plotter.shafts)
        return [shaft for shaft in shafts if shaft is not None]

    def _weight_spots(self) -> Iterator[Spot]:
        pointer, layout = self._pointer(), self._surface.cache.layout
        if layout is None or (frame := pointer.bench.frame) is None:
            return
        sources = [marked(partial(presenter_of(frame.settings).weights_line, frame))]
        if has_line(frame) and any(frame.weights.w):
            sources.append(marked(partial(equation_text, frame)))
        for text, placing in (each for placed in layout.placed for each in placed.plotter.labels):
            for source in sources:
                yield from text_spots(text, source, pointer.scale, placing)
        for shaft in self._shafts():
            yield line_spot(shaft, Target(weight=EVERY_INPUT), _BAND * pointer.scale)

    def _effects(self, target: Target) -> Iterator[Spot]:
        """A weight is the arrow's reach along one axis. The bias is not in the arrow: it shifts the line."""
        pointer, boundary = self._pointer(), self._surface.figure.boundary
        frame, plane, width = pointer.bench.frame, pointer.bench.plane, _BAND * pointer.scale
        if not (has_line(frame) and frame.samples.map.is_plain and plane.dataset.features > 1):
            return
        if target.weight == BIAS and isinstance(boundary, StraightLine):
            if segment := clip(pointer.view, boundary)[1]:
                yield line_spot(segment, target, width)
        elif target.weight in plane.axes:
            for shaft in self._shafts():
                corner = QPointF(shaft.x2(), shaft.y1())
                ends = (shaft.p1(), corner) if target.weight == plane.axes[0] else (corner, shaft.p2())
                yield line_spot(QLineF(*ends), target, width / 2)._replace(is_outlined=True)
