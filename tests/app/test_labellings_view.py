"""The Labellings view."""

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtTest import QTest

from driver import LEFT
from perceptron_app.export import sheets
from perceptron_app.features.train.compare import compare_with
from perceptron_app.features.train.pictures.labellings import LABELLINGS, TilesView
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.state.presets import preset
from perceptron_app.state.results import ComputedResults
from perceptron_app.views.exhibits import Display, listed
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured


def labels(lab):
    return tuple(lab.bench.board.dataset.labels.tolist())


def open_xor(lab, view="Labellings"):
    lab.bench.load_board(preset("xor"))
    lab.settle()
    lab.view(view)
    return lab.find(TilesView)


def click(lab, view, labelling):
    QTest.mouseClick(view, LEFT, pos=view.grid.squares[view.labellings.index(labelling)].center().toPoint())
    lab.settle()


def test_xor_and_its_opposite_are_crossed_out_where_the_diagonals_meet(lab):
    view = open_xor(lab)
    assert view.accessibleDescription().startswith("14 of 16 labellings are separable.")
    shown = view.figure.layers[0].arguments
    crossed = [tile for tile in shown["tiles"].tiles if tile.separator is None]
    assert {tile.labelling for tile in crossed} == {labels(lab), tuple(-y for y in labels(lab))}
    assert all((tile.meeting == lab.bench.board.dataset.points.mean(axis=0)).all() for tile in crossed)
    assert shown["present"] == labels(lab)


def test_a_click_or_a_key_trains_on_a_labelling_in_one_undo_step(lab):
    view, xor = open_xor(lab), preset("xor").dataset
    click(lab, view, (1, 1, 1, -1))
    assert labels(lab) == (1, 1, 1, -1)
    assert lab.bench.run.current.stop == "converged"
    assert lab.canvas.isVisible() and lab.find(TilesView).isVisible()
    assert "Click one to train on it." in lab.find(TilesView).figure.layers[0].arguments["heading"]
    lab.keys("Shift+Right")
    assert labels(lab) == (-1, -1, -1, 1)
    lab.keys("Ctrl+Z", "Ctrl+Z")
    assert lab.bench.board.dataset == xor


def test_one_class_can_be_chosen_and_left(lab):
    view = open_xor(lab)
    click(lab, view, (1, 1, 1, 1))
    assert "A line needs two classes" in lab.words
    click(lab, lab.find(TilesView), (1, 1, -1, -1))
    assert labels(lab) == (1, 1, -1, -1)


def test_a_click_in_a_comparison_keeps_both_set_ups(lab):
    open_xor(lab)
    compare_with(lab.bench, lab.bench.board.settings.but(eta=3))
    lab.settle()
    before = lab.bench.board
    click(lab, lab.find(TilesView), (1, 1, 1, -1))
    assert labels(lab) == (1, 1, 1, -1)
    assert {lab.bench.board.settings, lab.bench.board.rival} == {before.settings, before.rival}


def test_presenting_holds_clicks_and_keys_back(lab):
    open_xor(lab)
    before = labels(lab)
    lab.bench.present(True)
    lab.settle()
    click(lab, lab.find(TilesView), (1, 1, 1, -1))
    lab.keys("Shift+Up")
    assert labels(lab) == before


def test_it_follows_a_dragged_point(lab):
    view = open_xor(lab, "Plane + Labellings")
    first, second = lab.bench.board.dataset.points[:2].tolist()
    lab.drag(first, np.mean([first, second], axis=0), second)
    assert view.accessibleDescription().startswith("8 of 16")


def board_of(rows, **options):
    return Board(dataset=Dataset.of(rows, [1] * len(rows)), settings=configured(Perceptron(), options))


def test_past_six_points_it_is_a_chart_and_past_sixteen_it_says_why(lab):
    def show(count):
        board = board_of([[t, t * t] for t in range(count)])
        lab.bench.load_board(board.but(view=board.view.but(pictures=("labellings",))))
        lab.settle()

    show(8)
    chart = lab.find(ChartView).chart
    assert "58 of 256 labellings are separable That is ≈22.7" in lab.words
    assert not chart.is_logarithmic and "below Cover" not in lab.words
    assert [list(series.y)[-2:] for series in chart.series] == [[128, 256], [44, 58], [44, 58]]
    show(17)
    assert "up to 16 points, and there are 17" in lab.words


def test_a_count_below_covers_says_why(qapp):
    rows = [[0, 0], [1, 1], [2, 2], [0, 5], [7, 1], [3, 11], [9, 4]]
    (chart,) = listed(LABELLINGS.content(ComputedResults(Document(board=board_of(rows))), Display()))
    assert "42 of 128" in chart.heading
    assert "below Cover’s count because some points are in one line or place" in chart.heading


ODD_ROWS = [
    [[0, 0]],
    [[1], [2], [2]],
    [[1e40, 1], [1e40, 1], [1e40, 2]],
    [[0, 0, 0], [1, 2, 3]],
    [[0, 0]] * 7,
]


@pytest.mark.parametrize("rows", ODD_ROWS)
@pytest.mark.parametrize("options", [{}, {"bias": False}, {"lift": "quadratic"}])
def test_odd_points_are_drawn(qapp, rows, options):
    results = ComputedResults(Document(board=board_of(rows, **options)))
    (exhibit,) = listed(LABELLINGS.content(results, Display()))
    assert not sheets.image(exhibit.paint, QSize(400, 300)).isNull()
