"""Test points on the canvas and in the Points table."""

import pytest
from PySide6.QtTest import QTest

from driver import LEFT, RIGHT
from perceptron_app.features.train.panels.points_table import PointsPanel
from perceptron_app.plot.layers import crowd, marks
from perceptron_app.theme import LIGHT


def held(lab):
    test = lab.bench.board.test_or_empty
    return [(*point, y) for point, y in zip(test.points.tolist(), test.labels.tolist(), strict=True)]


def marked(lab, layer):
    layers = [each.arguments for each in lab.canvas.figure.layers if each.draw is layer]
    scatters = [each["markers"].scatter if "markers" in each else each["scatter"] for each in layers]
    return [of.points[i].tolist() for of, each in zip(scatters, layers, strict=True) for i in each["indices"]]


@pytest.fixture
def tested(lab):
    """Example 2.1 at its end, x + y − 3, with one test point on the correct side and one not."""
    lab.keys("End")
    lab.bench.add_test_points(True)
    lab.click_at(2, 3)
    lab.click_at(3, 2, RIGHT)
    return lab


def test_test_points_are_hollow_and_ringed_when_wrong(tested):
    assert held(tested) == [(2, 3, 1), (3, 2, -1)]
    assert marked(tested, crowd.mistakes) == [[3, 2]]
    assert tested.canvas.grab().toImage().pixelColor(tested.pixel(2, 3)).name() == LIGHT.paper.lower()
    assert "Test (hollow): 1 of 2 wrong" in tested.canvas.figure.layers[-1].draw.caption


def test_editing_them_never_retrains(tested):
    run, training = tested.bench.frame.run, tested.points
    tested.drag((3, 2), (2.5, 1), (2, 0.5))
    assert marked(tested, crowd.mistakes) == []
    QTest.mouseClick(tested.canvas, LEFT, pos=tested.pixel(2, 3))
    QTest.mouseDClick(tested.canvas, LEFT, pos=tested.pixel(2, 3))
    tested.keys("Shift+Up")
    assert held(tested) == [(2, 3.5, -1), (2, 0.5, -1)]
    tested.keys("Del")
    tested.click("Erase")
    tested.click_at(2, 0.5)
    assert tested.bench.board.test is None
    assert (tested.bench.frame.run, tested.points) == (run, training)
    tested.keys("Ctrl+Z")
    assert held(tested) == [(2, 0.5, -1)]


def test_the_table_lists_them_and_fit_includes_them(tested):
    tested.tab("Points")
    model = tested.find(PointsPanel).model
    assert [model.index(4, column).data() for column in range(4)] == ["test 2", "3", "2", "−1"]
    model.setData(model.index(4, 1), "40")
    tested.canvas.setFocus()
    tested.keys("F")
    assert tested.canvas.rect().contains(tested.pixel(40, 2))


def test_a_cell_picks_out_its_points(tested):
    tested.bench.look(panel="test", cell=(1, 0))
    assert marked(tested, marks.picked_out) == [[3, 2]]


def test_a_test_point_can_start_a_class(tested):
    tested.keys("3")
    tested.click_at(1, 4)
    assert tested.bench.board.test.classes.tolist() == [0, 1, 2]
    assert tested.bench.board.dataset.class_names == ("A", "B", "C")
