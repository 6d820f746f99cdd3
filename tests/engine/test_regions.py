"""The regions of several scores, and the names of new classes."""

import numpy as np
import pytest

from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.data.regions import Regions, polygons
from perceptron_engine.document.point_edits import names_with_new_class


def area(corners):
    u, v = corners.T
    return abs(u @ np.roll(v, 1) - v @ np.roll(u, 1)) / 2


def test_the_polygons_tile_the_view_and_each_holds_its_winner():
    chance = np.random.default_rng(0)
    for _ in range(200):  # Small whole weights give many ties and parallel lines.
        lines = [StraightLine(*row) for row in chance.integers(-2, 3, (chance.integers(2, 11), 3)).tolist()]
        order = tuple(chance.permutation(len(lines)).tolist())
        found = polygons(lines, order, (-3, -2, 4, 5))
        assert sum(map(area, found)) == pytest.approx(49)
        for number, corners in enumerate(found):
            if area(corners) > 1e-9:
                assert Regions(tuple(lines), order).winners(*corners.mean(axis=0)) == number


@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        (("", ""), ("A", "B", "C")),
        (("1", "-1"), ("A", "B", "C")),
        (("A", "D"), ("A", "D", "E")),
        (("cat", "dog"), ("cat", "dog", "C")),
        (("0", "1", "7"), ("0", "1", "7", "8")),
        (("Z", ""), ("Z", "A", "B")),
    ],
)
def test_a_new_class_gets_a_name_of_its_own(names, wanted):
    assert names_with_new_class(names) == wanted
