"""Where a classifier's answer changes on the plane, found from its answers alone."""

from collections.abc import Callable

import numpy as np

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.dataset import Dataset, Floats, Indices, labels_for
from perceptron_engine.data.plane import Bounds, Plane

from .readings import Classifier, samples_for
from .run import AnyRun

Answers = Callable[[Floats], Indices]
"""The label at each place (u, v)."""

_NODES = 128
_HALVINGS = 7
_REACH = 4.0
"""The grid is this many times as wide as the bounds, and finest at their centre."""


def answers_on(plane: Plane, run: AnyRun, model: Classifier) -> Answers:
    names = run.samples.dataset.class_names

    def answers(places: Floats) -> Indices:
        points = np.tile(plane.held, (len(places), 1))
        points[:, list(plane.axes)] = places[:, : len(plane.axes)]
        labels = labels_for(np.zeros(len(places), np.int8), len(names))
        return model.predict(samples_for(run, Dataset(points, labels, (), names)))

    return answers


def _axis(low: float, high: float) -> Floats:
    spread = np.sinh(np.linspace(-1, 1, _NODES) * np.arcsinh(_REACH))
    return np.asarray((low + high) / 2 + (high - low) / 2 * spread)


def _shortened(places: Floats, bounds: Bounds) -> Floats:
    """As short decimals, whose exact scores are quick to find."""
    left, bottom, right, top = bounds
    digits = [5 - int(np.floor(np.log10(side))) for side in (right - left, top - bottom)]
    return np.column_stack([np.round(places[:, axis], digits[axis]) for axis in (0, 1)])


def _crossings(labels: Indices) -> list[Floats]:
    """Chains of the middles of grid edges whose ends differ, as (column, row). Each border comes once."""
    from contourpy import contour_generator

    chains = []
    for label in np.unique(labels)[:-1].tolist():
        outlines = contour_generator(z=(labels == label).astype(np.float64), line_type="Separate").lines(0.5)
        for outline in map(np.asarray, outlines):
            ends = [labels[tuple(side(outline).astype(np.intp).T[::-1])] for side in (np.floor, np.ceil)]
            is_drawn_already = np.minimum(*ends) < label
            for part in np.split(np.arange(len(outline)), np.flatnonzero(np.diff(is_drawn_already)) + 1):
                if not is_drawn_already[part[0]]:  # With a step more at each end, to meet the other borders.
                    chains.append(outline[max(0, part[0] - 1) : part[-1] + 2])
    return chains


def borders(answers: Answers, bounds: Bounds, progress: Progress = unwatched) -> list[Floats]:
    """Chains of places. A region narrower than a cell of the grid may be missed."""
    left, bottom, right, top = bounds
    across, up = _axis(left, right), _axis(bottom, top)
    nodes = _shortened(np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2), bounds)
    labels = answers(nodes)
    chains = _crossings(labels.reshape(_NODES, _NODES))
    if not chains:
        return []
    middles = np.concatenate(chains)
    first, second = (side(middles).astype(np.intp) @ (1, _NODES) for side in (np.floor, np.ceil))
    near, far = nodes[first], nodes[second]
    for done in range(_HALVINGS):
        progress(done / _HALVINGS)
        middle = _shortened((near + far) / 2, bounds)
        is_same = (answers(middle) == labels[first])[:, np.newaxis]
        near, far = np.where(is_same, middle, near), np.where(is_same, far, middle)
    return np.split((near + far) / 2, np.cumsum([len(chain) for chain in chains[:-1]], dtype=np.intp))
