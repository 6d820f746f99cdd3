"""A curved boundary is traced truly, from few of its scores."""

import numpy as np
import pytest

from perceptron_app.plot.layers import contour
from perceptron_app.plot.viewport import Viewport
from perceptron_engine.data.boundary import Curve

VIEW = Viewport(800, 500, -4, 2.5, 100, 100)


@pytest.mark.parametrize("radius", [0.08, 0.5, 2])
def test_a_gaussian_bump_gives_its_circle(radius):
    taken = []

    def score(u, v):
        taken.append(u.size)
        return np.exp(-(u * u + v * v) / radius**2) - np.exp(-1)

    (circle,) = contour.pieces(VIEW, Curve(score))
    assert np.linalg.norm(circle - (400, 250), axis=1) == pytest.approx(100 * radius, abs=0.5)
    assert sum(taken) < 0.5 * contour.places_of(VIEW)[0].size
