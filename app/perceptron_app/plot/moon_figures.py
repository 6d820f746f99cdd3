"""Pictures of the double-moon experiment."""

from functools import partial

import numpy as np

from perceptron_engine.moons import MoonRun, MoonSetup
from perceptron_engine.notation import Notation
from perceptron_engine.plane import Bounds
from perceptron_engine.samples import as_floats

from ..i18n import tr
from ..text.markup import maths
from .chart import Chart, Series
from .figure import Figure
from .layers import boundary, points
from .layers.grid import grid
from .train_figure import axis_names


def moon_bounds(setup: MoonSetup) -> Bounds:
    """The same for all the usual distances, so that the lower moon moves and the axes do not."""
    reach, pad = setup.radius + setup.width / 2, setup.radius / 8
    lowest = -reach - max(setup.distance, setup.radius / 4)
    return -reach - pad, lowest - pad, setup.radius + reach + pad, max(reach, -setup.distance) + pad


def moon_figure(run: MoonRun, bounds: Bounds) -> Figure:
    test, weights = run.test.dataset, run.trace.final
    score = boundary.straight(*np.roll(as_floats(weights), 1))
    names = axis_names(test, (0, 1), Notation(run.trace.settings))
    return Figure(
        bounds,
        under=[partial(boundary.sides, score=score)],
        still=[partial(grid, names=names), partial(points.markers, points=test.points, labels=test.labels)],
        over=[
            partial(points.rings, points=test.points, indices=run.test_mistakes(weights)),
            partial(boundary.line, score=score, role="ink", width=3.5),
        ],
        still_key=(run,),
    )


def learning_chart(run: MoonRun) -> Chart:
    name = tr("mean of {formula}", formula=maths("(d − y)²"))
    curve = Series(name, np.arange(1, run.setup.epochs + 1), run.learning_curve, "weights")
    return Chart(tr("Learning curve"), tr("epoch"), [curve])
