"""Pictures of the Bayes classifier."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart, Kind, Series
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary, crowd, points
from perceptron_app.plot.layers.grid import grid
from perceptron_app.plot.plotter import DASHED, DOTTED, NO_PEN, Plotter
from perceptron_app.plot.rich_text import laid_out, paint_document
from perceptron_app.text.markup import maths, paragraph, strong
from perceptron_app.theme import tinted
from perceptron_engine.base.linear import Weights
from perceptron_engine.bayes.lab import AlongW, BayesLab, Gaussians
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.data.plane import Bounds, Scatter, bounds_around
from perceptron_engine.data.samples import as_floats
from perceptron_engine.runs.run import Run

from .words import perceptron_name

_TAG_REACH = 47
"""From a mean to the far end of its name."""


def _ellipse(gaussians: Gaussians, mean: Floats, radius: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 90)
    return np.asarray(mean + radius * np.column_stack([np.cos(angles), np.sin(angles)]) @ gaussians.root.T)


def means(gaussians: Gaussians) -> Floats:
    return np.array([gaussians.mean1, gaussians.mean2], float)


def bayes_bounds(gaussians: Gaussians) -> Bounds:
    return bounds_around(np.vstack([_ellipse(gaussians, mean, 2.7) for mean in means(gaussians)]), 0.03)


def _gaussian_contours(plotter: Plotter, gaussians: Gaussians) -> None:
    """An ellipse at two standard deviations, and a marker to drag at each mean."""
    for mean, y in zip(means(gaussians), (1, -1), strict=True):
        pen = plotter.style.pen(plotter.colours.of_class(y), 1.6)
        plotter.use(pen).drawPolygon(plotter.polygon(_ellipse(gaussians, mean, 2)))
    for mean, y, name in zip(means(gaussians), (1, -1), ("μ₁", "μ₂"), strict=True):
        centre = plotter.view.pixel(*mean)
        tag = QRectF(centre - QPointF(17, 17) * plotter.scale, QSizeF(64, 34) * plotter.scale)
        if y < 0:  # The names point opposite ways, so that near means do not hide each other's.
            tag.moveRight(centre.x() + 17 * plotter.scale)
        pen = plotter.style.pen(plotter.colours.of_class(y), 1.6)
        plotter.use(pen, "paper").drawRoundedRect(tag, tag.height() / 2, tag.height() / 2)
        points.draw_marker(plotter.painter, centre, 12 * plotter.scale, y, plotter.style)
        plotter.text(maths(name), centre + QPointF(27 * y, -2) * plotter.scale, "ink", 21)


def _line_of(weights: Weights) -> StraightLine:
    u_weight, v_weight, bias = as_floats(weights).tolist()
    return StraightLine(bias, u_weight, v_weight)


def _key(lab: BayesLab, run: Run | None, names_epoch: bool) -> str:
    classes = f"{strong('●', 'positive')} {tr('class 1')} &nbsp; {strong('■', 'negative')} {tr('class 2')}"
    lines = [f"{classes} &nbsp; ◯ {maths('2σ')}", f"{strong('━━', 'ink')} {tr('Bayes')}"]
    if run and any(run.weights_after_epoch(lab.epoch).w):
        lines.append(f"{strong('╍╍')} {perceptron_name(lab, run) if names_epoch else tr('Perceptron')}")
    if lab.threshold is not None:
        lines.append(f"{strong('┅┅', 'proof')} {tr('Your threshold')}")
    return paragraph("<br>".join(lines), "tight")


def _paint_key(plotter: Plotter, html: str, gaussians: Gaussians, lines: tuple[StraightLine, ...]) -> None:
    """In a corner clear of the means: the one that the fewest `lines` cross, and then the farthest."""
    words, gap = laid_out(html, plotter.style, size=16), 6 * plotter.scale
    size = words.size() + QSizeF(2 * gap, gap)
    right, low = plotter.view.width - size.width() - gap, plotter.view.height - size.height() - gap
    boxes = [QRectF(QPointF(x, y), size) for y in (gap, low) for x in (gap, right)]
    centres = plotter.view.pixels(means(gaussians))

    def cost(box: QRectF) -> tuple[bool, int, float]:
        nearest = np.hypot(*(centres - (box.center().x(), box.center().y())).T).min()
        corners = (box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight())
        u, v = np.array([plotter.view.place(corner) for corner in corners]).T
        crossings = sum(np.ptp(np.sign(line.score(u, v))) > 0 for line in lines)
        return nearest < box.width() / 2 + _TAG_REACH * plotter.scale, crossings, -nearest

    box = min(boxes, key=cost)
    plotter.use(NO_PEN, tinted(plotter.colours.paper, 0.92)).drawRoundedRect(box, gap, gap)
    paint_document(plotter.painter, words, box.topLeft() + QPointF(gap, gap / 2), plotter.colours.ink)


def bayes_figure(lab: BayesLab, run: Run | None, bounds: Bounds, names_epoch: bool) -> Figure:
    gaussians = lab.gaussians
    bayes = _line_of(gaussians.bayes_line)
    figure = Figure(bounds).add(Role.BOUNDARY, boundary.sides, boundary=bayes)
    figure.add(Role.AXES, grid, names=(maths("x₁"), maths("x₂")))
    if run:
        figure.add(Role.POINTS, _samples, dataset=run.samples.dataset)
        learned = _line_of(run.weights_after_epoch(lab.epoch))
        figure.add(Role.MARKS, boundary.line, boundary=learned, role="weights", width=3, dashes=DASHED)
    if lab.threshold is not None:
        dragged = _line_of(AlongW(gaussians).line(lab.threshold))
        figure.add(Role.MARKS, boundary.line, boundary=dragged, role="proof", width=3, dashes=DOTTED)
    figure.add(Role.BOUNDARY, boundary.line, boundary=bayes)
    figure.add(Role.MARKS, _gaussian_contours, gaussians=gaussians)
    figure.add(Role.LABELS, boundary.pointer, boundary=bayes)
    # The perceptron's last line, so that the key holds still during Play.
    lines = (bayes, _line_of(run.weights_after_epoch(run.epochs))) if run else (bayes,)
    key = _key(lab, run, names_epoch)
    return figure.add(Role.LABELS, _paint_key, html=key, gaussians=gaussians, lines=lines)


def _samples(plotter: Plotter, dataset: Dataset) -> None:
    radius = min(4, points.marker_radius(len(dataset)))
    crowd.points(plotter, crowd.Markers(Scatter(dataset.points, dataset.labels), radius))


def along_charts(gaussians: Gaussians) -> tuple[Chart, Chart]:
    along = AlongW(gaussians)
    t = along.places(120)
    first, second = along.weighted_density(0, t), along.weighted_density(1, t)
    densities = [
        Series("", t, second, "negative", kind=Kind.BAND),
        Series(maths("p₂(c₁₂ − c₂₂)p(x|2)"), t, second, "negative"),
        Series(maths("p₁(c₂₁ − c₁₁)p(x|1)"), t, first, "positive", DASHED),
        Series(tr("A(x): the first less the second"), t, second - first, "ink"),
        Series("", along.best, 0, "faint", DOTTED, Kind.MARK),
    ]
    risk = [
        Series("", t, [along.judge(place).risk for place in t.tolist()], "proof"),
        Series(tr("Bayes threshold: least risk"), along.best, 0, "faint", DOTTED, Kind.MARK),
    ]
    return (
        Chart("", tr("place along w, which points to class 1"), densities, counts=False),
        Chart(tr("Risk"), tr("threshold along w"), risk, counts=False),
    )
