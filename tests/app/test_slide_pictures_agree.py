"""A slide's picture shows what its words speak of, at a size that can be read."""

import pytest
from PySide6.QtCore import QSize, QSizeF
from PySide6.QtGui import QImage, QPainter

from perceptron_app.features.lessons.scenes.presses import places
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.lessons.slides.pictures import slide_pictures
from perceptron_app.features.train.exhibits import train_exhibits
from perceptron_app.features.train.neuron.flow import Flow
from perceptron_app.features.train.neuron.layout import Layout
from perceptron_app.features.train.space.points import space_scene
from perceptron_app.features.train.tabs.log import log_table
from perceptron_app.plot.chart import Kind
from perceptron_app.plot.plotter import Plotter
from perceptron_app.state.results import ComputedResults
from perceptron_app.text.formulas import EM, formula
from perceptron_app.theme import Style
from perceptron_app.views.exhibits import Display
from perceptron_engine.document.view import Layer
from perceptron_engine.runs.settings import Book

pytestmark = pytest.mark.usefixtures("qapp")


def scene_named(title):
    return next(scene for scene in shipped_lesson("li-hang").scenes if title in scene.title["en"])


def last_press(title, layer=None, notation=None, **view):
    scene = scene_named(title)
    document = list(places(scene, ComputedResults(scene.state)))[-1].document
    board = document.board
    if layer:
        view["layers"] = board.view.layers_with(layer, True)
    if notation:
        board = board.but(settings=board.settings.but(notation=notation))
    return ComputedResults(document.but(board=board.but(view=board.view.but(**view))))


def painted(results, halos=True):
    image = QImage(500, 600, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        plot = train_exhibits(results, Display(False, False, halos=halos)).listed()[0]
        plot.paint(painter, QSize(500, 600), Style())
    return image


@pytest.mark.parametrize("is_display", [True, False])
@pytest.mark.parametrize(
    "inside",
    [
        r"\sum_j a_j x_j",
        r"\prod_j x",
        r"\sum_{j=1}^m a",
        r"\frac{R}{\gamma}",
        r"\begin{matrix}1\\2\end{matrix}",
    ],
)
def test_brackets_are_as_high_as_what_they_hold(inside, is_display):
    bare, held = formula(inside, is_display), formula(rf"\left({inside}\right)", is_display)
    reach = max(bare.ascent - EM / 4, bare.descent + EM / 4)
    assert bare.ascent + bare.descent <= held.ascent + held.descent < 2 * reach + EM / 2


def test_the_loss_is_summed_only_in_the_readout():
    def caption(results):
        return train_exhibits(results, Display()).listed()[0].figure.layers[-1].draw.caption

    assert caption(last_press("The loss")) == ""
    assert "the loss" in caption(last_press("The loss", Layer.READOUT))
    assert "the loss" not in caption(last_press("Distance to", Layer.READOUT))


def test_a_3d_view_has_a_caption_only_with_the_readout():
    assert space_scene(last_press("A way out of XOR")).caption == ""
    assert "rises" in space_scene(last_press("A way out of XOR", Layer.READOUT)).caption


@pytest.mark.parametrize("picture", ["3d", "weight-space"])
def test_halos_go_at_convergence_and_can_be_left_out_of_every_view(picture):
    results = last_press("A way out of XOR", pictures=(picture,))
    assert results.frame.at_end
    assert painted(results, halos=False) == painted(results, halos=True)
    board = results.document.board
    results = ComputedResults(results.document.but(board=board.but(cursor=board.cursor.but(count=1))))
    assert painted(results, halos=False) != painted(results, halos=True)


@pytest.mark.parametrize(("book", "count", "floor"), [(Book.LI_HANG, "k", "γ"), (Book.HAYKIN, "n", "α")])
def test_the_crossing_is_labelled_in_the_books_letters(book, count, floor):
    chart = train_exhibits(last_press("Proof, part 3", notation=book), Display()).listed()[-1].make()
    _, crossing, *_, lowest = chart.series
    assert (crossing.kind, crossing.x) == (Kind.CROSSING, 117)
    assert crossing.y == pytest.approx(117 * (2 / 9) ** 0.5)
    assert count in crossing.name
    assert "117" in crossing.name
    assert floor in lowest.name


def test_the_whole_log_of_example_2_1_shows_in_large_type():
    results = last_press("Example 2.1: to the end")
    assert log_table(results.frame).count("<tr>") == 9
    _, log = slide_pictures(scene_named("Example 2.1: to the end").beats[-1].shown, results).split()
    assert log.height_under_words(400) > 9 * 28


def test_a_bare_proof_names_the_closest_points_and_measures_nothing(monkeypatch):
    written, write = [], Plotter.text

    def recorded(plotter, html, *rest, **options):
        written.append(html)
        return write(plotter, html, *rest, **options)

    monkeypatch.setattr(Plotter, "text", recorded)
    painted(last_press("if they are apart"))
    assert [name for name in "pq" if any(f">{name}<" in html for html in written)] == ["p", "q"]
    assert not any("half-width" in html for html in written)
    painted(last_press("if they are apart", Layer.READOUT))
    assert any("half-width" in html for html in written)


def test_the_neuron_stands_up_in_a_high_narrow_place():
    flow = Flow(last_press("as a neuron").frame, None)
    upright, wide = (Layout(flow, QSizeF(width, 590), 1.25) for width in (458, 700))
    assert upright.is_tall
    assert upright.zoom > 1.5
    assert not wide.is_tall
