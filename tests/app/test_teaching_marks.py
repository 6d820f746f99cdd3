"""The marks that a lesson brings in as it argues: p and t, an earlier line, and the stages of a proof."""

import pytest

from perceptron_app.features.lessons.scenes.presses import places
from perceptron_app.features.train.exhibits import train_exhibits
from perceptron_app.features.train.figures.distances import distances_of
from perceptron_app.features.train.figures.other_lines import reference_of
from perceptron_app.state.results import ComputedResults
from perceptron_app.views.exhibits import Display
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.document.view import ViewState
from scenes import scene_in

pytestmark = pytest.mark.usefixtures("qapp")


def presses_of(title):
    scene = scene_in("li-hang", title)
    return [ComputedResults(place.document) for place in places(scene, ComputedResults(scene.state))]


def test_a_measured_point_has_its_foot_though_it_is_no_mistake():
    results = presses_of("Distance to")[0]
    assert not len(results.frame.mistakes)
    distances = distances_of(results.frame, results.plane, 1)
    assert distances.is_in_letters
    assert distances.feet[0] == pytest.approx((3.68, 2.24))
    assert distances_of(results.frame, results.plane, 3) is None


def test_an_earlier_line_follows_the_axes_and_stays_out_of_practice():
    board = presses_of("Another order")[0].document.board
    board = board.but(view=board.view.but(reference=(2, 1, -5)))
    assert reference_of(board) == StraightLine(-5, 2, 1)
    assert reference_of(board.but(view=board.view.but(axes=(1, 0)))) == StraightLine(-5, 1, 2)
    assert reference_of(board.handed_out()) is None


@pytest.mark.parametrize("given", [{"measured": 0}, {"reference": (1, float("nan"), 0)}])
def test_marks_that_cannot_be_drawn_are_refused(given):
    with pytest.raises(Refusal):
        ViewState(**given)


def test_the_chart_has_each_limit_only_once_it_is_derived():
    def limits(results):
        chart = train_exhibits(results, Display()).listed()[-1].make()
        return [word for word in ("floor", "ceiling") if any(word in each.name for each in chart.series)]

    presses = [*presses_of("Proof, part 1"), *presses_of("Proof, part 2")]
    assert list(map(limits, presses)) == [[], [], ["floor"], ["floor"], ["floor"], ["floor", "ceiling"]]
