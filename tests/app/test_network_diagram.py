"""The diagram of a hidden layer: its numbers and pictures, choosing a unit, and typing a weight."""

import re
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, QSizeF
from PySide6.QtTest import QTest

from driver import LEFT
from perceptron_app.export import sheets
from perceptron_app.features.train.neuron.flow import Slot
from perceptron_app.features.train.neuron.network_layout import NetworkLayout
from perceptron_app.features.train.neuron.panel import NeuronPanel, flow_of, neuron_exhibit
from perceptron_app.features.train.neuron.unit_pictures import UnitPictures
from perceptron_app.features.train.panels.step_card import StepCard
from perceptron_app.features.train.words.card import step_card
from perceptron_app.state.presets import preset
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import ViewState
from perceptron_engine.frame import Frame, network_of
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.network import NetworkLearner
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.network import activated
from perceptron_engine.runs.rule import Activation

pytestmark = pytest.mark.usefixtures("qapp")
XOR, HAN = preset("xor-network").dataset, preset("han-kamber")
RANDOM = np.random.default_rng(1)
LINE = Dataset.of([[-2], [0], [2]], [-1, 1, -1])
PICTURES = Dataset.of(RANDOM.integers(0, 17, (6, 64)), [1, -1] * 3).as_pictures(8)
HUGE = Dataset.of([[0, 1e50], [1e50, 0], [-1e50, 0]], [1, 1, -1])
TWO_LAYERS = preset("xor-two-layers").settings
MANY_FIXED = Perceptron(lift="hidden", hidden=tuple(RANDOM.integers(-3, 4, 600).tolist()))
SET_UPS = [
    *((XOR, NetworkLearner(units=units)) for units in (1, 3, 5, 20, 64)),
    *((dataset, NetworkLearner()) for dataset in (HAN.dataset, LINE, PICTURES, HUGE)),
    (XOR, TWO_LAYERS),
    (XOR, TWO_LAYERS.but(bias=False)),
    (XOR, MANY_FIXED),
]


def frame_of(dataset, settings, visit=1, **moment):
    return Frame(train(dataset, settings.but(passes=2)), visit, **moment)


def drawn(frame, board=HAN):
    exhibit = neuron_exhibit(frame, board, Plane(frame.samples.dataset, (0, 1)))
    return sheets.svg_with_text(exhibit.paint, sheets.WIDE)


def test_each_press_shows_its_own_numbers_and_none_of_the_next():
    stages = [
        ("0.3318", "0.525", "0.4739"),
        ("0.13117", "−0.00872", "−0.00654"),
        ("−0.2608", "0.2181", "0.192", "−0.138"),
    ]
    for press, moment in enumerate(({"is_testing": True}, {"is_testing": True, "is_back": True}, {})):
        svg = drawn(frame_of(HAN.dataset, HAN.settings, **moment))
        assert all(f"{text}<" in svg for text in stages[press])
        assert not any(f"{text}<" in svg for later in stages[press + 1 :] for text in later)
        assert svg.count("<image") == 3


@pytest.mark.parametrize(
    "settings", [NetworkLearner(units=3), NetworkLearner(units=3, activation="logistic"), TWO_LAYERS]
)
def test_the_pictures_are_the_units_outputs_over_the_view(settings):
    frame, view = frame_of(XOR, settings, 5), ViewState(bounds=(-1, -0.9, 2, 2.1))
    pictures, network = UnitPictures(flow_of(frame), Plane(XOR, (0, 1)), view), network_of(frame)
    hidden, output = pictures.shades
    shares = (np.arange(len(output)) + 0.5) / len(output)
    places = np.stack(np.meshgrid(-1 + 3 * shares, 2.1 - 3 * shares), axis=-1).reshape(-1, 2)
    wanted = network.hidden_outputs(places).T, activated(network.activation, network.scores(places))
    if network.activation is Activation.LOGISTIC:
        wanted = tuple(2 * each - 1 for each in wanted)
    if network.activation is Activation.STEP:
        wanted = wanted[0], np.sign(network.scores(places))
    assert hidden.ravel() == pytest.approx(wanted[0].ravel(), abs=1e-4)
    assert output.ravel() == pytest.approx(wanted[1], abs=1e-4)
    mark = pictures.mark(0, QRectF(0, 0, 30, 30))
    assert (mark.x(), mark.y()) == pytest.approx((10, 21))


def test_on_pictures_each_unit_shows_its_weights():
    frame = frame_of(PICTURES, NetworkLearner())
    pictures, weights = (
        UnitPictures(flow_of(frame), Plane(PICTURES, (0, 1)), ViewState()),
        frame.weights.hidden,
    )
    assert pictures.shades[0][2].ravel() == pytest.approx(weights[2, :-1] / abs(weights[2, :-1]).max())
    assert "weights" in pictures.note


@pytest.mark.parametrize(("dataset", "settings"), SET_UPS)
def test_nothing_overlaps_and_it_can_be_exported(dataset, settings):
    frame = frame_of(dataset, settings)
    count = len(network_of(frame).hidden)
    for size in (QSizeF(428, 288), QSizeF(338, 313), QSizeF(853, 480), QSizeF(200, 120)):
        for chosen in {0, count // 2, count - 1}:
            layout = NetworkLayout(flow_of(frame, None, chosen), size, 1)
            parts = [*layout.pills.values(), *layout.units.values(), *layout.inputs.values(), layout.output]
            parts += [*layout.tiles[:: 1 + count // 64], *(layout.table or ())[1:]]
            assert not any(one.intersects(other) for one, other in combinations(parts, 2))
            assert all(QRectF(QPoint(), size / layout.zoom).contains(part) for part in parts)
            assert layout.unit_at(layout.in_pixels(layout.pictures[chosen]).center()) == chosen
            if settings is TWO_LAYERS and size.width() > 400:
                assert layout.table
    page = neuron_exhibit(frame, Board(), Plane(dataset, (0, 1))).paint
    assert sheets.pdf([page], sheets.WIDE).startswith(b"%PDF")


def test_the_units_in_the_grid_add_up():
    flow = flow_of(frame_of(XOR, MANY_FIXED, 3), None, 7)
    truth = flow.truth
    assert flow.share_of_the_others() == sum(truth.before.w[j] * truth.seen[j] for j in range(200) if j != 7)


def test_the_card_and_the_diagram_write_each_number_alike():
    run = train(XOR, NetworkLearner(units=3, passes=30))
    for visit in range(1, run.visits, 7):
        flow = flow_of(Frame(run, visit))
        card = re.sub("<.*?>", "", step_card(flow.frame, Board()))
        slots = [Slot(0, 0), Slot(1, 0), Slot(None, 0), Slot(0), Slot(None)]
        texts = [flow.written(value) for slot in slots for value in flow.change(slot)]
        texts += [*map(flow.unit_output, range(3)), flow.outcome()[0].formula.split()[-1]]
        assert {text.lstrip("−") for text in texts} <= set(re.findall(r"[\d.]+", card))


def test_the_end_shows_the_final_network_unless_the_card_works_the_last_step():
    board = preset("xor-network")
    run = train(XOR, board.settings)
    for selected, name in ((None, "₄"), (1, "₂")):
        flow = flow_of(Frame(run, run.visits), selected)
        assert flow.before is flow.after
        assert f"x{name} passes through the final network." == re.sub("<.*?>", "", flow.note)
    assert "FORWARD" not in step_card(flow.frame, board)
    last = Frame(train(HAN.dataset, HAN.settings), 1)
    assert "FORWARD" in step_card(last, HAN)
    assert "before the correction" in flow_of(last).note


def test_each_weight_stands_level_with_its_input_or_its_unit():
    for chosen in (0, 1):
        layout = NetworkLayout(
            flow_of(frame_of(HAN.dataset, HAN.settings), None, chosen), QSizeF(609, 250), 1
        )
        pairs = [(node, Slot(feature, chosen)) for feature, node in layout.inputs.items()]
        for box, slot in pairs + [(picture, Slot(unit)) for unit, picture in layout.units.items()]:
            assert layout.pills[slot].center().y() == pytest.approx(box.center().y())


def test_the_columns_on_the_canvas_are_among_the_inputs_in_view(lab):
    dataset, settings = Dataset.of(RANDOM.integers(0, 5, (6, 5)), [1, -1] * 3), NetworkLearner(passes=1)
    lab.bench.load_example(
        Board(dataset=dataset, settings=settings, view=ViewState(axes=(3, 4), panel="neuron"))
    )
    lab.settle()
    panel = lab.find(NeuronPanel)
    assert list(panel.places.inputs) == [3, 4, 0]
    panel.setFocus()
    lab.keys("Alt+Down", "Down", "Down", "Down", "7", "Return")
    assert lab.bench.frame.weights.units[1].w[1] == 7


def show(lab, name, **changes):
    board = preset(name)
    lab.bench.load_example(board.but(settings=board.settings.but(**changes)))
    lab.settle()
    return lab.find(NeuronPanel)


def picture(panel, unit):
    return panel.places.in_pixels(panel.places.pictures[unit]).center().toPoint()


@pytest.mark.parametrize("units", [3, 64])
def test_a_click_or_a_key_chooses_the_unit(lab, units):
    panel = show(lab, "xor-network", units=units, passes=2)
    lab.keys("Right")
    QTest.mouseClick(panel, LEFT, pos=picture(panel, units - 1))
    assert lab.bench.board.chosen_unit == units - 1
    assert {slot.unit for slot in panel.places.pills} == {None, units - 1}
    panel.setFocus()
    lab.keys("Alt+Down", "Alt+Down")
    assert "h₂ = tanh(" in lab.words
    lab.keys("7", "Return")
    assert lab.bench.frame.weights.units[1].w[0] == 7


def test_a_unit_can_be_chosen_while_presenting(lab):
    show(lab, "xor-network")
    lab.click("Present")
    panel = lab.find(NeuronPanel)
    QTest.mouseClick(lab.window.windowHandle(), LEFT, pos=panel.mapTo(lab.window, picture(panel, 2)))
    assert lab.bench.board.chosen_unit == 2


def test_typing_a_weight_starts_again_from_the_weights_on_show(lab):
    panel = show(lab, "negnevitsky", max_epochs=2)
    before = lab.bench.board.settings
    lab.keys("Right")
    QTest.mouseClick(panel, LEFT, pos=panel.places.pixels_of(Slot(None, 0)).center().toPoint())
    assert panel.field.text() == "-0.7962"
    lab.type_into(panel.field, "1/3")
    settings = lab.bench.board.settings
    assert settings.hidden == tuple(map(Fraction, ["0.5038", "0.4038", "1/3", "0.8985", "0.9985", "0.0985"]))
    assert (*settings.w0, settings.b0) == tuple(map(Fraction, ["-1.2067", "1.0888", "-0.3127"]))
    assert lab.bench.frame.visit == 0
    QTest.mouseClick(panel, LEFT, pos=panel.places.pixels_of(Slot(None)).center().toPoint())
    lab.type_into(panel.field, "2")
    assert lab.bench.board.settings == settings.but(b0=2)
    lab.keys("Ctrl+Z", "Ctrl+Z")
    assert lab.bench.board.settings == before


def test_pointing_at_a_weight_lights_it_on_the_card(lab):
    panel = show(lab, "negnevitsky", max_epochs=2)
    lab.keys("Right")
    QTest.mouseMove(panel, panel.places.pixels_of(Slot(1, 0)).center().toPoint())
    assert len(lab.find(StepCard).words.lights.lit) == 3  # In h₁, and before and after its correction.
