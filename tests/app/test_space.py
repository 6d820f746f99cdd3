import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from driver import LEFT
from perceptron_app.features.train.pictures import PICTURES, offered_pictures
from perceptron_app.features.train.pictures.space import SpaceView
from perceptron_app.features.train.space.points import space_scene
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.state.presets import preset
from perceptron_app.state.results import ComputedResults
from perceptron_app.theme import LIGHT, Style
from perceptron_app.views.exhibits import Display
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document
from perceptron_engine.document.view import ViewState
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_resources import preset_paths


def show(lab, name):
    lab.view(name)


def scene_of(view):
    return view.figure.layers[-1].draw.__self__


def words(scene):
    texts = [scene.caption, *(label.html for label in scene.labels)]
    return " ".join(" | ".join(laid_out(html, Style()).toPlainText() for html in texts).split())


def colour_at(view, place):
    image = view.grab().toImage()
    with QPainter(image) as painter:
        pixel = (
            scene_of(view)
            .framing()
            .projection_on(Plotter(painter, view.viewport, view.plot_style))
            .pixel(np.array(place))
        )
    return image.pixelColor(pixel.toPoint() + QPoint(5, 5))


def lift_xor(lab):
    lab.preset("XOR")
    lab.set_rule("features", "Add the product")
    show(lab, "3D")
    lab.keys("End")
    return lab.find(SpaceView)


def test_xor_rises_and_a_level_plane_cuts_it(lab):
    view = lift_xor(lab)
    scene = scene_of(view)
    assert sorted(scene.marked_places.tolist()) == [[-1, -1, 1], [-1, 1, -1], [1, -1, -1], [1, 1, 1]]
    assert scene.wall_corners[:, 2].tolist() == [0, 0, 0, 0]
    assert "x₂ = (1, −1, −1)" in words(scene)
    assert colour_at(view, (1, 1, 1)).name().upper() == LIGHT.negative


def test_a_point_behind_the_plane_is_paler(lab):
    view = lift_xor(lab)
    lab.bench.look(tilt=70)
    assert colour_at(view, (1, -1, -1)).red() > 80
    lab.bench.look(tilt=-70)
    assert colour_at(view, (1, -1, -1)).name().upper() == LIGHT.positive


def test_the_slider_raises_the_points(lab):
    panel = lift_xor(lab)
    for _ in range(10):
        QTest.keyClick(panel.slider, Qt.Key.Key_Down)
    assert lab.bench.board.view.raised == 0.5
    assert sorted(scene_of(panel).marked_places[:, 2]) == [-0.5, -0.5, 0.5, 0.5]
    assert "Raised 50%" in words(scene_of(panel))
    lab.set_rule("features", "Plain, no hidden layer")
    assert not panel.slider.isVisible()


def test_the_mouse_and_the_keys_turn_it(lab):
    show(lab, "3D")
    view, before = lab.find(SpaceView), lab.bench.board
    assert (scene_of(view).camera.turn, scene_of(view).camera.tilt) == (24, 22)
    lab.keys("Shift+Left", "Shift+Down")
    assert lab.bench.board.view == before.view.but(turn=30, tilt=28)
    QTest.mousePress(view, LEFT, pos=QPoint(200, 200))
    QTest.mouseMove(view, QPoint(250, 225))
    QTest.mouseRelease(view, LEFT, pos=QPoint(250, 225))
    lab.keys("Shift+Right")
    assert lab.bench.board == before.but(view=before.view.but(turn=4, tilt=38))
    QTest.mouseDClick(view, LEFT)
    assert lab.bench.board == before


def span(view):
    """The pixels from the first point to the last."""
    image = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        projection = scene_of(view).framing().projection_on(Plotter(painter, view.viewport, view.plot_style))
        first, *_, last = projection.pixels(scene_of(view).marked_places)
    return np.linalg.norm(first - last)


def test_the_wheel_and_the_keys_zoom_and_f_or_a_double_click_goes_back(lab):
    show(lab, "3D")
    view = lab.find(SpaceView)
    usual, middle = span(view), QPointF(view.rect().center())
    plain = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(
        view, QWheelEvent(middle, view.mapToGlobal(middle), QPoint(), QPoint(0, 120), *plain)
    )
    lab.keys("Right")
    assert span(view) == pytest.approx(1.2 * usual, rel=0.01)
    lab.keys("F")
    assert span(view) == pytest.approx(usual)
    lab.keys("+")
    assert span(view) > 1.1 * usual
    lab.keys("-", "-")
    assert span(view) < usual / 1.1
    QTest.mouseDClick(view, LEFT)
    assert span(view) == pytest.approx(usual)


@pytest.mark.parametrize("name", [name for name in preset_paths() if PICTURES["3d"].applies(preset(name))])
def test_it_opens_on_the_plane_and_holds_still_through_the_run(qapp, name):
    board = preset(name)
    start = ComputedResults(Document(board=board))
    end = start.for_document(Document(board=board.but(cursor=Cursor(count=None))))
    first, last = space_scene(start), space_scene(end)
    assert (first.camera.turn, first.camera.tilt) == (last.camera.turn, last.camera.tilt)
    assert last.wall is None or last.camera.facing(last.wall[None, :3])[0] > 0.25


def test_the_bias_is_a_third_coordinate_with_r_and_gamma(lab):
    show(lab, "3D")
    view = lab.find(SpaceView)
    assert "w = 0, so there is no plane" in words(scene_of(view))
    lab.keys("End")
    assert scene_of(view).wall_corners @ (1, 1, -3) == pytest.approx(0)
    lab.tab("Proofs")
    assert scene_of(view).wall_corners @ (1, 1, -4) == pytest.approx(0)
    assert "γ = √(2/9) ≈ 0.4714 | R = √26 ≈ 5.099" in words(scene_of(view))
    assert "to the green plane" in lab.words


def test_three_parameters_show_the_cone_and_the_whole_path(lab):
    show(lab, "Weight space")
    lab.keys("End")
    view = lab.panel("weight-space").widgets[0]
    path = [[0, 0, 0], [3, 3, 1], [2, 2, 0], [1, 1, -1], [0, 0, -2], [3, 3, -1], [2, 2, -2], [1, 1, -3]]
    assert scene_of(view).marked_places.tolist() == path
    assert "k = 7: (1, 1, −3)" in words(scene_of(view))
    inside = colour_at(view, (1.3, 0.7, -3.8))
    assert inside.green() > inside.red() + 10
    lab.preset("XOR")
    assert "there is no cone" in words(scene_of(lab.panel("weight-space").widgets[0]))


def test_it_is_not_offered_where_it_would_mislead(lab):
    lab.set_rule("features", "Add quadratics")
    assert "3d" not in offered_pictures(lab.bench.board)


@pytest.mark.parametrize(
    ("count", "features", "size", "settings"),
    [
        (2, 2, 0, Perceptron()),
        (2, 2, 0, Perceptron(lift=Lift.RADIUS)),
        (20, 2, 1e40, Perceptron()),
        (20, 2, 1e20, Perceptron(lift=Lift.PRODUCT)),
        (20, 2, 1e-40, Perceptron(lift=Lift.RADIUS, max_epochs=3)),
        (2, 2, 1e-40, Perceptron(max_epochs=3)),
        (20, 3, 1, Perceptron(bias=False)),
        (20, 2, 1, Perceptron(lift=Lift.HIDDEN, hidden=(1, 0, 0, 0, 1, 0, 1, 1, 0))),
        (2000, 5, 1, Perceptron()),
    ],
)
@pytest.mark.filterwarnings("error")
def test_awkward_points_paint_with_no_window(qapp, count, features, size, settings):
    points = np.random.default_rng(0).normal(size=(count, features)).round(2) * size
    board = Board(
        dataset=Dataset(points, np.resize([1, -1], count).astype(np.int8)),
        settings=settings,
        cursor=Cursor(count=1),
    )
    for view in (ViewState(), ViewState(turn=90, tilt=0, panel="proofs"), ViewState(tilt=90, raised=0)):
        results = ComputedResults(Document(board=board.but(view=view)))
        for picture in ("3d", "weight-space"):
            (exhibit,) = PICTURES[picture].rows(results, Display())[0].exhibits
            image = QImage(400, 400, QImage.Format.Format_Grayscale8)
            with QPainter(image) as painter:
                exhibit.paint(painter, QSizeF(400, 400), Style())
            assert (np.frombuffer(image.constBits(), np.uint8)[400 * 120 :] < 200).sum() > 100
