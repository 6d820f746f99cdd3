"""Pointing at a point or a weight lights it wherever it appears."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from perceptron_app.controls.lights import Spotlight
from perceptron_app.features.train.canvas.panel import Surface
from perceptron_app.features.train.panels.step_card import StepCard
from perceptron_app.features.train.panels.weight_log import WeightLogPanel
from perceptron_app.features.train.tabs.dual import DualPanel
from perceptron_app.state import tempo
from perceptron_app.state.presets import preset
from perceptron_app.text.targets import BIAS, EVERY_INPUT, Target


def show(lab, name, steps, panel="log"):
    lab.bench.load_board(preset(name))
    lab.bench.look(panel=panel)
    lab.settle()
    lab.bench.playback.step(steps)
    lab.settle()
    lab.window.grab()


def move_to(widget, pixel):
    window = widget.window()
    QTest.mouseMove(window.windowHandle(), widget.mapTo(window, pixel))


def point_at(lights, target):
    spot = next(spot for spot in lights.spots() if spot.target == target and spot.is_shown)
    move_to(lights.parent(), spot.shape.boundingRect().center().toPoint())


def lights_of(lab):
    return lab.find(Surface).lights, lab.find(StepCard).words.lights, lab.find(WeightLogPanel).table.lights


def test_a_point_lights_in_the_card_and_the_log_and_changes_nothing(lab):
    show(lab, "example-2-1", 6)
    surface, revision, card = lab.find(Surface), lab.bench.revision, lab.find(StepCard)
    figure, plain = surface.figure, card.grab().toImage()
    move_to(surface, surface.viewport.pixel(1, 1).toPoint())
    assert [len(each.lit) for each in lights_of(lab)] == [1, 6, 4]
    assert card.grab().toImage() != plain
    assert lab.bench.revision == revision and surface.figure is figure
    move_to(lab.window, QPoint(500, 2))
    assert card.grab().toImage() == plain


@pytest.mark.parametrize("source", range(3))
def test_the_bias_lights_from_anywhere(lab, source):
    show(lab, "example-2-1", 6)
    point_at(lights_of(lab)[source], Target(weight=BIAS))
    assert [len(each.lit) for each in lights_of(lab)] == [2, 3, 1]


def test_the_arrow_lights_each_weight_but_not_the_bias(lab):
    show(lab, "example-2-1", 6)
    surface, _, log = lights_of(lab)
    move_to(surface.parent(), surface.parent().viewport.pixel(1.7, 1.7).toPoint())
    assert Spotlight.of(lab.bench).target == Target(weight=EVERY_INPUT)
    assert [spot.target.weight for spot in log.lit] == [0, 1]


def test_an_entry_of_the_gram_matrix_lights_both_its_points(lab):
    show(lab, "example-2-2", 5, "dual")
    matrix = lab.find(DualPanel).table.lights
    point_at(matrix, Target((0, 2)))
    assert [spot.target.points for spot in lab.find(Surface).lights.lit] == [(0,), (2,)]
    assert [spot.target.points for spot in matrix.lit] == [(0, 2), (2, 0)]


def test_the_selected_point_lights_without_a_mouse(lab):
    show(lab, "example-2-1", 6)
    move_to(lab.window, QPoint(500, 2))
    lab.keys(Qt.Key.Key_BracketRight)
    assert [len(each.lit) for each in lights_of(lab)] == [1, 0, 2]


@pytest.mark.parametrize(
    "name", ["hagan-test", "fausett-and", "raschka", "three-classes", "xor-kernel", "adaline", "logistic"]
)
def test_every_kind_of_card_finds_its_marks(lab, name):
    show(lab, name, 2)
    assert any(spot.target.points for spot in lab.find(StepCard).words.lights.spots())


def test_earlier_weights_light_their_row_and_no_tooltip_repeats_them(lab):
    show(lab, "example-2-1", 6)
    table = lab.find(WeightLogPanel).table
    cell = table.model().index(4, 3)
    move_to(table.viewport(), table.visualRect(cell).center())
    assert [[spot.target for spot in each.lit] for each in lights_of(lab)] == [[], [], [Target(update=4)]]
    assert cell.data(Qt.ItemDataRole.ToolTipRole) is None


def test_the_comma_of_the_new_w_lights_all_of_it(lab):
    show(lab, "example-2-1", 6)
    _, card, log = lights_of(lab)
    *_, new = (spot for spot in card.spots() if spot.target == Target(weight=EVERY_INPUT))
    move_to(card.parent(), new.shape.boundingRect().center().toPoint())
    assert Spotlight.of(lab.bench).target == Target(weight=EVERY_INPUT)
    assert len(log.lit) == 2
    assert min(spot.shape.boundingRect().left() for spot in card.spots()) >= 0


def test_a_fast_drag_lights_only_the_canvas_and_the_words_light_again_at_rest(lab, monkeypatch):
    monkeypatch.setattr(tempo, "_QUICK_SECONDS", 60)
    show(lab, "example-2-1", 1)
    lab.bench.tempo._stillness.setInterval(60_000)
    surface = lab.find(Surface)
    QTest.mousePress(surface, Qt.MouseButton.LeftButton, pos=lab.pixel(3, 3))
    for up in (3.5, 4, 4.5, 5):
        QTest.mouseMove(surface, lab.pixel(3, up))
    assert [bool(each.lit) for each in lights_of(lab)] == [True, False, False]
    lab.settle()
    assert all(each.lit for each in lights_of(lab))
    QTest.mouseRelease(surface, Qt.MouseButton.LeftButton, pos=lab.pixel(3, 5))
