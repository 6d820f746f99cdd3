"""A kernel's boundary on the canvas."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from perceptron_app.features.train.panels.feature_chooser import FeatureChooser
from perceptron_app.plot.layers import contour
from perceptron_app.plot.viewport import Viewport
from perceptron_app.state.editing import fitted_board
from perceptron_app.theme import LIGHT
from perceptron_engine.data.boundary import Curve
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.view import Layer
from perceptron_engine.rules.kernel import KernelPerceptron

XOR = Dataset.of([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1])


@pytest.mark.parametrize("radius", [0.08, 2])
def test_a_gaussian_bump_gives_its_circle(radius):
    bump = Curve(lambda u, v: np.exp(-(u * u + v * v) / radius**2) - np.exp(-1))
    (circle,) = contour.pieces(Viewport(800, 500, -4, 2.5, 100, 100), bump)
    assert np.linalg.norm(circle - (400, 250), axis=1) == pytest.approx(100 * radius, abs=0.5)


@pytest.mark.parametrize("kernel", ["polynomial", "gaussian"])
def test_a_kernel_shades_xor_and_answers_the_mouse(lab, kernel):
    lab.bench.load_board(fitted_board(XOR, KernelPerceptron().but(kernel=kernel), {}))
    lab.settle()
    lab.keys("End")
    lab.bench.look(layers=(Layer.SHADING, Layer.EQUATION))
    image = lab.canvas.grab().toImage()
    for u, side, said in ((0.7, LIGHT.positive_side, "+1"), (-0.7, LIGHT.negative_side, "−1")):
        assert image.pixelColor(lab.pixel(u, 0.3)).name() == side.lower()
        QTest.mouseMove(lab.canvas, lab.pixel(u, 0.3))
        assert lab.canvas.reading.endswith(f"predicts {said}")
    menu, lift = lab.menu_entry(lab.rule_form().findChild(FeatureChooser), "Add the product")
    assert not lift.isEnabled()
    assert "The kernel takes the place" in lift.text()
    menu.close()
