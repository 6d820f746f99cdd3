"""Weight space: solid for three parameters, flat for two, and a flat slice for more."""

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.state.computations import curves_of
from perceptron_app.state.results import Results
from perceptron_app.views.exhibits import Display, FigureExhibit, Row
from perceptron_app.views.view import View
from perceptron_engine.analysis.space import has_three_parameters, weight_axes
from perceptron_engine.data.plane import Bounds, bounds_around, even_stretch
from perceptron_engine.frame import Frame, has_line, with_line

from .space import TurningView


def _fitted(results: Results, frame: Frame, axes: list[int]) -> tuple[Bounds, float]:
    """Bounds and a stretch for the whole run, so that the view holds still from step to step."""
    curves = results.request(curves_of(frame.run)).value
    # Just after an edit, the curves may still be those of another learner or other features.
    if not (curves and has_line(curves.run) and curves.run.samples.features == frame.samples.features):
        return (-1, -1, 1, 1), 1
    path = np.vstack([curves.by_update.weights[:, axes], (0, 0)])
    stretch = even_stretch(path) if results.document.board.view.stretch != 1 else 1
    left, bottom, right, top = bounds_around(path, 0.25, stretch)
    return (left, bottom, right, top + 0.3 * (top - bottom)), stretch  # With room for the caption.


def _content(results: Results, display: Display) -> list[Row]:
    from perceptron_app.features.train.space.cone import cone_scene
    from perceptron_app.features.train.space.weight_plane import weight_figure

    name, frame = tr("Weight space"), with_line(results.frame)
    if frame is None:
        return []
    if has_three_parameters(frame.samples.features, frame.settings):
        return [Row([FigureExhibit(name, cone_scene(results, frame).figure(), TurningView)])]
    axes = weight_axes(frame, results.document.board.view.axes)
    figure = weight_figure(frame, axes, *_fitted(results, frame, axes), display.halos)
    return [Row([FigureExhibit(name, figure)])]


WEIGHT_SPACE = View(
    id="weight-space",
    title=lambda: tr("Weight space"),
    content=_content,
    applies=lambda board: board.has_one_line and not board.dataset.picture_side,
)
