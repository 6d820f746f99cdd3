"""What the Train page says and shows fits the views on screen, in a small window."""

import pytest
from PySide6.QtCore import QPoint, QRect, QSizeF

from perceptron_app.features.train.figures.plane import train_figure
from perceptron_app.features.train.neuron.flow import Flow
from perceptron_app.features.train.neuron.network_flow import FixedLayerFlow
from perceptron_app.features.train.neuron.network_layout import NetworkLayout
from perceptron_app.features.train.panels.feature_chooser import FeatureChooser
from perceptron_app.features.train.panels.preset_gallery import PresetButton
from perceptron_app.features.train.picture_panels import Pictures
from perceptron_app.features.train.pictures.plane import plane_figure
from perceptron_app.plot import plotter
from perceptron_app.plot.figure import FigureLayout
from perceptron_app.plot.plotter import Device
from perceptron_app.state.presets import preset
from perceptron_app.views.exhibits import Display
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.view import ViewState
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_resources import preset_paths

XOR = Dataset.of([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1])


@pytest.fixture
def small(lab):
    lab.window.resize(1024, 768)
    lab.settle()
    return lab


def notes(lab):
    return train_figure(lab.bench.board, lab.bench.plane, lab.bench.frame).layers[-1].draw


@pytest.mark.parametrize("picture", ["plane", "3d", "weight-space"])
def test_the_proof_points_only_to_what_is_shown(lab, picture):
    lab.tab("Proofs")
    lab.bench.look(pictures=(picture,))
    lab.settle()
    assert "1.414" in lab.words
    assert ("green band" in lab.words) == ("(green)" in lab.words) == (picture == "plane")
    assert ("measured in 3D" in lab.words) == (picture != "3d")


def test_a_narrow_canvas_keeps_every_term_of_the_ring(small, monkeypatch):
    small.preset("Ring")
    small.set_rule("features", "Add the radius²")
    small.bench.look(pictures=("plane", "3d"))
    small.pace("Go to the end")
    painted = []
    monkeypatch.setattr(plotter, "paint_document", lambda _, text, *rest: painted.append(text))
    figure = plane_figure(small.bench, Display(card=False))
    FigureLayout(figure, small.canvas.viewport, small.canvas.plot_style, Device(True, 1))
    equation = next(text for text in painted if "sign" in text.toPlainText())
    assert "…" not in equation.toPlainText()
    assert equation.toPlainText().count("(x⁽¹⁾)² + (x⁽²⁾)²") == 2
    assert equation.size().width() < small.canvas.width()


def test_many_units_make_a_grid_and_two_keep_their_weights_before_they_shrink():
    many = FixedLayerFlow(
        Frame(train(XOR, Perceptron(lift="hidden", hidden=(1, 2, -1) * 50, max_epochs=1)), 1)
    )
    many.truth.table = []
    layout = NetworkLayout(many, QSizeF(390, 315), 1)
    assert (layout.zoom > 0.95, len(layout.tiles)) == (True, 50)
    assert {slot.unit for slot in layout.pills} == {None, 0}
    two = FixedLayerFlow(Frame(train(XOR, Perceptron(lift="hidden", hidden=(1, 1, "-1/2", 1, 1, "-3/2"))), 1))
    layout = NetworkLayout(two, QSizeF(315, 320), 1.3)
    assert (layout.zoom > 0.85, len(layout.pills)) == (True, 6)


def test_a_row_says_why_the_wanted_output_is_a_mistake():
    flow = Flow(Frame(train(XOR, Perceptron()), 0))
    assert [flow.score_text(row.response) for row in flow.table] == ["0", "0: no side", "0: no side", "0"]


def test_the_plane_of_a_hidden_layer_promises_no_dashed_line(lab):
    lab.preset("XOR in two layers")
    for _ in range(5):
        lab.keys("Right")
        assert "dashed" not in notes(lab).caption


def test_the_show_menu_says_why_the_arrows_are_off(lab):
    button = lab.view_button
    lab.choose(button, "Distances of the mistakes")
    menu, action = lab.menu_entry(button, "The update as arrows")
    menu.close()
    assert "distances are shown" in action.text()
    assert not action.isEnabled()


def test_the_dual_form_has_discs_and_no_arrows(lab):
    lab.keys("Right")
    assert notes(lab).update
    lab.preset("Example 2.2")
    lab.keys("Right")
    assert notes(lab).update is None


def test_a_notice_stays_clear_of_the_views(small):
    small.bench.told.emit("A long message. " * 12)
    small.set_rule("features", "A hidden layer")
    small.bench.told.emit("A long message. " * 12)
    views = small.find(Pictures)
    area = QRect(views.mapTo(small.window, QPoint()), views.size())
    assert not area.intersects(small.window.notice.geometry())
    assert small.window.rect().contains(small.window.notice.geometry())


def test_no_presets_title_is_clipped(small):
    for name in preset_paths():
        small.bench.load_example(preset(name))
        small.settle()
        assert "…" not in small.find(PresetButton).button.text()


def test_no_chooser_is_clipped(small):
    for name in ("Add the product", "Add the radius²", "Add quadratics", "A hidden layer"):
        small.set_rule("features", name)
        assert "…" not in small.rule_form().findChild(FeatureChooser).text() + small.view_button.text()


def test_choosing_a_class_brings_the_plane_and_fit_turns_back(lab):
    lab.bench.look(pictures=("3d",), turn=100, tilt=50)
    lab.keys("2")
    lab.view("Fit the points")
    view = lab.bench.board.view
    assert (view.pictures, view.turn, view.tilt) == (("plane", "3d"), ViewState().turn, ViewState().tilt)
