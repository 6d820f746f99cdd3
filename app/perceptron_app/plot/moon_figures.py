"""Pictures of the double-moon experiment."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from perceptron_engine.dataset import Floats
from perceptron_engine.experiments import SeedResult, SweepPoint, curve_epochs
from perceptron_engine.moons import MoonRun, MoonSetup
from perceptron_engine.notation import Notation
from perceptron_engine.numerals import percent
from perceptron_engine.plane import Bounds

from ..i18n import tr
from ..text.markup import maths, number, paragraph
from .chart import Chart, Kind, Series
from .figure import DASHED, DOTTED, SOLID, Figure
from .layers import boundary, points
from .layers.caption import caption_box
from .layers.grid import grid
from .train_figure import axis_names

_BINS = 24


def moon_bounds(setups: Sequence[MoonSetup]) -> Bounds:
    """The same for all the usual distances, so that the lower moon moves and the axes do not."""
    corners = []
    for setup in setups:
        reach, pad = setup.radius + setup.width / 2, setup.radius / 8
        corners.append((-reach - pad, -reach - max(setup.distance, setup.radius / 4) - pad))
        corners.append((setup.radius + reach + pad, max(reach, -setup.distance) + 2 * pad))
    (left, bottom), (right, top) = np.min(corners, axis=0).tolist(), np.max(corners, axis=0).tolist()
    return left, bottom, right, top


def moon_figure(run: MoonRun, epoch: int, bounds: Bounds, name: str = "") -> Figure:
    test, weights = run.drawn_test, run.trace.weights_after_epoch(epoch)
    score, wrong = boundary.straight(*np.roll(run.drawn_line(weights), 1)), run.test_mistakes(weights)
    names = axis_names(test, (0, 1), Notation(run.trace.settings))
    share = tr("test error {share}", share=percent(len(wrong) / len(test)))
    caption = paragraph(
        f"<b>{name}{': ' * bool(name)}{maths(f'd = {number(run.setup.distance)}')}</b><br>{share}", "tight"
    )
    return Figure(
        bounds,
        under=[partial(boundary.sides, score=score)],
        still=[
            partial(points.markers, points=test.points, labels=test.labels),
            partial(grid, names=names, is_on_top=True),
        ],
        over=[
            partial(points.rings, points=test.points, indices=wrong),
            partial(boundary.line, score=score, role="ink", width=3.5),
            partial(caption_box, html=caption, points=test.points[:0]),
        ],
        still_key=(run,),
    )


def _curve_title() -> str:
    return tr("Learning curve: mean (desired − output)²")


def learning_chart(runs: dict[str, MoonRun]) -> Chart:
    looks = (("weights", SOLID), ("ink", DASHED))
    series = [
        Series(name, np.arange(1, run.setup.epochs + 1), run.learning_curve, *look)
        for (name, run), look in zip(runs.items(), looks, strict=False)
    ]
    return Chart(_curve_title(), tr("epoch"), series)


def band_chart(setup: MoonSetup, results: list[SeedResult], this: MoonRun | None) -> Chart:
    epochs = curve_epochs(setup)
    low, middle, high = np.percentile([result.curve for result in results], [5, 50, 95], axis=0)
    series = [
        Series(tr("5–95 % of runs"), epochs, high, "weights", kind=Kind.BAND, low=low),
        Series(tr("median"), epochs, middle, "weights"),
    ]
    if this:
        series.append(
            Series(tr("this run"), np.arange(1, this.setup.epochs + 1), this.learning_curve, "ink", DASHED)
        )
    return Chart(_curve_title(), tr("epoch"), series)


def histogram(
    title: str, x_name: str, values: Floats, grain: float, this: float | None, book: float | None
) -> Chart:
    """The values are multiples of `grain`, and so is a bar's width: no bar is fuller by rounding."""
    series = []
    if len(values):
        units = np.rint(values / grain).astype(np.int64)
        width = int(np.ptp(units)) // _BINS + 1
        counts = np.bincount((units - units.min()) // width, minlength=2)
        centres = (units.min() + width * np.arange(len(counts)) + (width - 1) / 2) * grain
        series.append(Series("", centres, counts, "weights", kind=Kind.BARS))
    if this is not None:
        series.append(Series(tr("this run"), this, 0, "ink", DASHED, Kind.MARK))
    if book is not None:
        series.append(Series(tr("the book"), book, 0, "negative", DOTTED, Kind.MARK))
    return Chart(title, x_name, series, counts=grain == 1)


def sweep_charts(distances: Sequence[float], rows: list[list[SweepPoint]]) -> tuple[Chart, Chart]:
    last, pocket, squares, converged = 100 * np.mean(rows, axis=0).T
    series = [
        Series(tr("last weights"), distances, last, "weights"),
        Series(tr("pocket"), distances, pocket, "proof", DASHED),
        Series(tr("least squares"), distances, squares, "ink", DOTTED),
    ]
    errors = [each for each in series if np.isfinite(each.y).all()]
    return (
        Chart(tr("Mean test error, %"), tr("distance d"), errors, counts=False),
        Chart(
            tr("Runs with a clean epoch, %"),
            tr("distance d"),
            [Series("", distances, converged, "weights")],
            counts=False,
        ),
    )
