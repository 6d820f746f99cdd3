from collections import Counter
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from perceptron_app.export import sheets
from perceptron_app.plot.layers.marks import circles_around
from perceptron_app.state.editing import fitted_board
from perceptron_app.theme import LIGHT
from perceptron_app.views.exhibits import FigureExhibit
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Scatter
from perceptron_engine.rules.perceptron import Perceptron

CUBE = list(product((0, 1), repeat=3))
MAJORITY = [1 if sum(corner) > 1 else -1 for corner in CUBE]


def show(lab, points, labels):
    board = fitted_board(Dataset.of(points, labels), Perceptron(max_epochs=2), {})
    lab.bench.load_example(board.but(view=board.view.but(layers=())))
    lab.settle()


def colours_at(lab, u, v):
    picture = lab.canvas.grab().toImage()
    return [picture.pixelColor(lab.pixel(u, v) + QPoint(side, 7)).name().upper() for side in (-4, 4)]


def counts_shown(lab):
    svg = ElementTree.fromstring(sheets.svg(FigureExhibit("", lab.canvas.figure).paint, sheets.WIDE))
    return sorted(node.text for node in svg.iter() if node.text and node.text.endswith((" pt", " pts")))


@pytest.mark.parametrize("copies", [1, 5000])
def test_three_input_majority_does_not_look_like_or(lab, copies):
    show(lab, CUBE * copies, MAJORITY * copies)
    plus, minus = LIGHT.positive.upper(), LIGHT.negative.upper()
    assert [colours_at(lab, *place) for place in product((0, 1), repeat=2)] == [
        [minus, minus],
        [plus, minus],
        [plus, minus],
        [plus, plus],
    ]
    assert counts_shown(lab) == sorted(
        ["1 pt" if copies == 1 else "5,000 pts"] * 4 + [f"{2 * copies:,} pts"] * 2
    )


def test_exact_duplicates_show_both_classes_and_how_many(lab):
    show(lab, [[1, 1], [1, 1], [1, 1], [3, 2]], [1, -1, -1, 1])
    assert colours_at(lab, 1, 1) == [LIGHT.positive.upper(), LIGHT.negative.upper()]
    assert counts_shown(lab) == ["1 pt", "2 pts"]


def test_a_ring_or_halo_takes_its_own_half_and_says_if_it_means_only_some():
    scatter = Scatter(np.array(CUBE, float)[:, :2], np.array(MAJORITY))
    circles = circles_around(scatter, np.array([0, 2, 5, 6, 7]))
    assert {(*place, c.side, c.is_partial) for c in circles for place in c.places.tolist()} == {
        (0, 0, None, True),
        (0, 1, -1, False),
        (1, 0, 1, False),
        (1, 1, None, False),
    }


def test_piles_match_a_plain_count():
    chance = np.random.default_rng(0)
    points = chance.integers(-20, 21, (3000, 2)) / 4 * chance.choice([-1, 1], (3000, 2))
    labels = chance.choice([-1, 1], 3000)
    plain = Counter(zip(*points.T.tolist(), labels.tolist(), strict=True))
    places = {(u, v): [plain[u, v, -1], plain[u, v, 1]] for u, v, _ in plain}
    scatter = Scatter(points, labels)
    found = dict(zip(map(tuple, scatter.places.tolist()), scatter.counts.tolist(), strict=True))
    assert found == {place: counts for place, counts in places.items() if sum(counts) > 1}
    assert scatter.marker_count == len(places)
