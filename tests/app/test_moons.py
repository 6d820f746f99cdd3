from itertools import groupby

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollBar

import ways
from driver import LEFT
from perceptron_app.controls.transport import ScaleBar
from perceptron_app.features.lessons.scenes.facts import with_typeset_facts
from perceptron_app.features.moons.figures import handle_place
from perceptron_app.features.moons.page import MoonLine, MoonSheet
from perceptron_app.features.moons.state import active_trial
from perceptron_app.plot.chart import Kind, Series, by_column, cursor_marks
from perceptron_app.state.player import Player
from perceptron_engine.moons.experiment import MoonSetup, run_moons
from perceptron_engine.moons.studies import MoonLab


def set_distance(lab, text):
    lab.type_into(lab.find(MoonLine).distance.field, text)


def sheet(lab):
    if not lab.bench.is_sheet_open:
        lab.click("Settings")
    return lab.find(MoonSheet)


def picture(lab, side=0):
    return lab.panel("moons").widgets[side]


def test_the_double_moon_follows_its_slider_and_goes_to_the_train_view(lab):
    lab.tab("Double moon")
    slider = lab.find(MoonLine).distance.slider
    QTest.mouseClick(slider, LEFT, pos=QPoint(round(slider.width() * 0.465), 10))
    lab.settle()
    expected = run_moons(MoonSetup(distance=-4))
    assert "9.55 % 191 of 2,000 test points wrong. The book has 9.3 %." in lab.words
    lab.tab("All figures")
    assert f"Updates {expected.trace.updates:,} Visits 50,000" in lab.words
    assert f"+1 taken for −1 {expected.confusion(expected.trace.final)[1, -1]}" in lab.words
    lab.click("Step through it in Train")
    lab.keys("End")
    assert lab.bench.frame.weights == expected.trace.final


def views_during_a_drag(lab, widget, pixels):
    views = []
    QTest.mousePress(widget, LEFT, pos=pixels[0])
    for pixel in pixels[1:]:
        QTest.mouseMove(widget, pixel)
        lab.settle()
        views.append(picture(lab).viewport)
    QTest.mouseRelease(widget, LEFT, pos=pixels[-1])
    lab.settle()
    return views


def holds_still_in_a_drag(lab, *places):
    before = picture(lab).viewport
    views = views_during_a_drag(lab, picture(lab), [before.pixel(*place).toPoint() for place in places])
    return views == [before] * (len(places) - 1)


def room_above_and_below(lab):
    _, bottom, _, top = picture(lab).box.bounds
    return top - 13, -13 - lab.moons.lab.setup.distance - bottom


@pytest.mark.parametrize("grip", [(10, -11), handle_place(MoonSetup())])
def test_dragging_the_lower_moon_or_its_handle_is_one_undo_step_and_the_axes_hold_still(lab, grip):
    lab.tab("Double moon")
    (u, v), zoom = grip, picture(lab).viewport.zoom
    assert holds_still_in_a_drag(lab, grip, (u, v + 2), (u + 1, v + 5.1))
    assert active_trial(lab.bench).current.run.setup == MoonSetup(distance=-4)
    assert room_above_and_below(lab) == pytest.approx((3.75, 3.75))
    assert picture(lab).viewport.zoom == pytest.approx(zoom)
    lab.keys("Ctrl+Z")
    assert lab.moons.lab.setup.distance == 1
    assert room_above_and_below(lab) == pytest.approx((1.25, 1.25))


def test_a_drag_from_a_typed_distance_also_holds_the_axes_still(lab):
    lab.tab("Double moon")
    set_distance(lab, "8")
    assert holds_still_in_a_drag(lab, (10, -18), (10, -16), (10, -12))
    assert lab.moons.lab.setup.distance == 2


def test_the_slider_holds_the_axes_still_and_leaves_a_zoom_alone(lab):
    lab.tab("Double moon")
    slider = lab.find(MoonLine).distance.slider
    pixels = [QPoint(slider.width() * tenths // 10, 10) for tenths in (8, 5, 2)]
    before = picture(lab).viewport
    assert views_during_a_drag(lab, slider, pixels) == [before, before]
    above, below = room_above_and_below(lab)
    assert above == pytest.approx(below)
    picture(lab).box.zoom(2)
    lab.settle()
    zoomed = picture(lab).viewport
    views_during_a_drag(lab, slider, pixels[::-1])
    assert picture(lab).viewport == zoomed


def test_a_drag_on_a_compared_moon_changes_that_set_up(lab):
    lab.tab("Double moon")
    lab.click(sheet(lab).compare)
    lab.drag((10, -11), (10, -9), view=picture(lab, 0))
    assert [setup.distance for setup in lab.moons.lab.setups] == [-1, -4]
    assert lab.button("A").isChecked()


@pytest.mark.parametrize("text", ["far", "1e400", "20000"])
def test_a_bad_distance_changes_nothing(lab, text):
    lab.tab("Double moon")
    told = []
    lab.bench.told.connect(told.append)
    set_distance(lab, text)
    assert (len(told), lab.find(MoonLine).distance.field.text()) == (1, "1")


def test_the_slider_suits_the_radius_and_the_die_takes_another_seed(lab):
    lab.tab("Double moon")
    lab.type_into(sheet(lab).form.fields["radius"], "100")
    QTest.mouseClick(lab.find(MoonLine).distance.slider, LEFT, pos=QPoint(1, 10))
    lab.click("Other random points")
    assert lab.moons.lab.setup == MoonSetup(radius=100, distance=-100, seed=2)


@pytest.mark.parametrize(
    ("changes", "sentence", "has_book"),
    [
        (
            {},
            "A line separates the training points, so the corrections stop: 6 in all, and none in epoch 2.",
            True,
        ),
        (
            {"distance": -4},
            "No line separates these moons, so the corrections never stop: 6,798 in 50 epochs.",
            True,
        ),
        (
            {"distance": 0, "epochs": 3},
            "Stopped at the limit. A line separates the training points, but",
            False,
        ),
        ({"label_noise": 0.1}, "No line separates these noisy labels,", False),
        ({"distance": -4, "learner": "kernel"}, "The kernel separates the training points,", False),
        ({"learner": "kernel", "epochs": 1}, "Stopped at the limit. Every epoch needed a correction", False),
    ],
)
def test_the_sentence_is_true_of_the_run(lab, changes, sentence, has_book):
    lab.moons.edit_setup(changes)
    lab.tab("Double moon")
    assert sentence in lab.words
    assert ("The book has" in lab.words) == has_book


def test_the_timeline_ends_where_the_run_does_and_says_so_to_a_screen_reader(lab):
    lab.tab("Double moon")
    assert "epoch 2 of 2" in lab.words
    lab.tab("All figures")
    lab.keys("PgUp")
    assert "Corrections so far: 6. This epoch made 6." in lab.words
    assert lab.find(ScaleBar).slider.accessibleName() == "Timeline: epoch 1 of 2"


def test_play_shows_each_first_correction_and_stops_at_the_end(lab, qtbot):
    lab.tab("Double moon")
    lab.choose(lab.button("Speed"), "30 steps/s")
    run, seen = active_trial(lab.bench).current.run, []
    lab.bench.changed.connect(lambda: seen.append(picture(lab).figure.boundary))
    lab.click("Play")
    qtbot.waitUntil(lambda: not Player.of(lab.bench).is_playing, timeout=60_000)
    lines = [run.drawn_boundary(run.trace.weights(count)) for count in range(7)]
    assert [line for line, _ in groupby(seen)] == lines
    assert "epoch 2 of 2" in lab.words
    assert lab.button("Play").isEnabled()


@pytest.mark.parametrize(("key", "epoch"), [("Left", 0), ("Home", 0), ("Right", 1)])
def test_a_step_within_an_epoch_goes_to_its_start_or_its_end(lab, key, epoch):
    lab.tab("Double moon")
    lab.moons.look(update=3)
    assert "Correction 3. The lit training point" in lab.words
    lab.keys(key)
    assert (lab.moons.lab.epoch, lab.moons.lab.update) == (epoch, None)


@pytest.mark.parametrize("interrupt", [lambda lab: lab.keys("Right"), lambda lab: lab.tab("Bayes")])
def test_a_step_or_another_page_pauses_play(lab, interrupt):
    lab.moons.edit_setup({"distance": -4})
    lab.tab("Double moon")
    lab.keys("Space")
    assert lab.button("Pause")
    interrupt(lab)
    assert not Player.of(lab.bench).is_playing


def test_a_charts_cursor_is_a_dot_on_its_curve_and_else_a_line():
    line, stairs = (Series("", [0, 2], [1, 5], "weights", kind=kind) for kind in (Kind.LINE, Kind.STEPS))

    def marks(curves, place):
        return [(mark.kind, mark.y) for mark in cursor_marks(curves, place)]

    assert marks([line], 1) == [(Kind.DOTS, 3)]
    assert marks([line], 3) == [(Kind.MARK, 0)]
    assert marks([line, stairs], 1) == [(Kind.MARK, 0), (Kind.DOTS, 3), (Kind.DOTS, 1)]


def test_two_set_ups_share_their_seed_their_axes_and_their_epoch(lab):
    lab.tab("Double moon")
    lab.click(sheet(lab).compare)
    set_distance(lab, "0")
    lab.type_into(sheet(lab).form.fields["seed"], "7")
    assert [(setup.distance, setup.seed) for setup in lab.moons.lab.setups] == [(1, 7), (0, 7)]
    first, second = lab.panel("moons").widgets
    before = second.figure.bounds
    lab.drag((0, 10), (5, 15), view=first)
    assert first.figure.bounds == second.figure.bounds != before
    lab.keys("Home")
    assert lab.words.count("50 % 1,000 of 2,000 test points wrong. Before training,") == 2


def test_the_puzzles_are_answered_from_the_run(lab):
    lab.tab("Double moon")
    lab.tab("Two puzzles")
    run = run_moons(MoonSetup())
    for words in (f"visit {run.last_update_visit}", "13² = 169", "532.3", f"{float(run.beta):.1f}"):
        assert words in lab.words


def test_a_click_on_a_histogram_opens_that_seeds_run(lab):
    lab.tab("Double moon")
    set_distance(lab, "-4")
    lab.tab("Trials")
    assert "10.95 % test error on average From 8.7 % to 14.35 %; median 10.85 %. None converged." in lab.words
    assert "9 of 100 do as well as the book’s 9.3 %." in lab.words
    worst = max(lab.moons.batch().value.results, key=lambda result: result.test_error)
    errors = lab.panel("seeds").widgets[0]
    assert [sum(bars.y) for bars in errors.chart.series[:2]] == [100, 0]
    QTest.mouseClick(errors, LEFT, pos=errors.rect().bottomRight())
    lab.settle()
    in_bar = errors.chart.series[1].y[-1]
    opened = {lab.moons.lab.setup.seed}
    while lab.moons.lab.setup.seed != worst.seed:
        QTest.mouseClick(errors, LEFT, pos=errors.rect().bottomRight())
        lab.settle()
        assert lab.moons.lab.setup.seed not in opened
        opened.add(lab.moons.lab.setup.seed)
    assert 1 <= len(opened) <= in_bar
    lab.tab("Learning curve")
    assert f"never stop: {worst.updates:,} in 50 epochs" in lab.words


def test_trials_take_the_results_room_and_light_a_bar_only_after_a_click(lab):
    lab.tab("Double moon")
    lab.tab("Trials")
    assert "test points wrong" not in lab.words
    assert "0.02 % test error on average From 0 % to 0.25 %; median 0 %. All 100 converged." in lab.words
    for _ in range(2):
        lab.click("Epochs")
        assert lab.button("Epochs").isChecked()
    assert "2.4 epochs on average From 2 to 9; median 2." in lab.words
    (chart,) = lab.panel("seeds").widgets
    assert not any(chart.chart.series[1].y)
    for place in (1, 2):
        QTest.mouseClick(chart, LEFT, pos=chart.rect().bottomLeft())
        lab.settle()
        assert f"81 runs converged in epoch 2. This is number {place}." in lab.words
        assert sum(chart.chart.series[1].y) == 81
    lab.click("Settings")
    assert "of 2,000 test points wrong" in lab.words


@pytest.mark.parametrize("size", [(1280, 700), (1024, 748)])
def test_each_chart_of_many_runs_is_tall_and_nothing_scrolls(lab, size):
    lab.window.resize(*size)
    lab.moons.edit(MoonLab(runs=2, sweep_distances=2))
    lab.tab("Double moon")
    for title, view in (("Trials", "seeds"), ("By distance", "sweep")):
        lab.tab(title)
        panel = lab.panel(view)
        for button in panel.topics.buttons.values():
            lab.click(button)
            lab.settle()  # Layouts follow the words.
            assert panel.widgets[0].height() > 270
            assert panel.rect().contains(panel.remark.geometry().topLeft())
            assert not lab.visible(QScrollBar)


def test_the_sweeps_range_is_in_the_settings_and_its_headline_is_at_the_nearest_distance(lab):
    lab.moons.edit(MoonLab(runs=1, sweep_distances=2))
    lab.tab("Double moon")
    lab.tab("By distance")
    lab.type_into(sheet(lab).sweep_form.fields["sweep_from"], "-4")
    lab.click("Settings")
    set_distance(lab, "-3")
    assert "9.55 % test error on average At d = −4." in lab.words


def test_a_sweep_streams_in_leaves_train_live_and_keeps_its_part_when_cancelled(lab, qtbot):
    lab.tab("Double moon")
    lab.tab("Trials")
    lab.choose(lab.panel("seeds").runs, "10 runs")
    lab.tab("By distance")
    assert len(lab.panel("sweep").widgets[0].chart.series) == 1
    lab.click("Compared")
    assert [series.name for series in lab.panel("sweep").widgets[0].chart.series] == [
        "last weights",
        "pocket",
        "least squares",
    ]
    lab.moons.edit(lab.moons.lab.but(runs=10_000))
    qtbot.waitUntil(lambda: len((lab.moons.sweep().value or (0, []))[1]) > 10, timeout=60_000)
    lab.bench.edit_board(lab.bench.board.with_points(lab.bench.board.dataset.flipped(0)))
    qtbot.waitUntil(lambda: lab.bench.run.current is not None, timeout=60_000)
    lab.bench.worker.cancel(lab.bench.worker.jobs["sweep"])
    assert "Cancelled" in lab.words
    assert lab.panel("sweep").widgets[0].chart is not None


def test_too_wide_a_moon_gets_a_message_and_the_picture_stays(lab):
    lab.tab("Double moon")
    lab.type_into(sheet(lab).form.fields["width"], "21")
    assert "at most twice the radius" in lab.words
    assert "0 of 2,000 test points wrong" in lab.words


@pytest.fixture
def capped(lab, monkeypatch):
    """Noisy moons that reach a lowered cap on corrections, and the epoch at which the first seed does."""
    ways.lower_the_cap(monkeypatch, 5000)
    lab.moons.edit(MoonLab(setups=(MoonSetup(distance=-4, label_noise=0.3),), runs=3, sweep_distances=2))
    lab.tab("Double moon")
    epochs = run_moons(lab.moons.lab.setup).trace.epochs
    assert epochs < 20
    return epochs


def test_a_run_that_stops_at_the_cap_says_so_and_its_curve_ends_there(lab, capped):
    assert f"Stopped after epoch {capped} of 50. A run holds about" in lab.words
    assert f"epoch {capped} of {capped}" in lab.words
    curve, mark = lab.panel("learning-curves").widgets[0].chart.series
    assert (curve.x[-1], mark.x) == (capped, capped)
    assert min(curve.y) > 1
    assert "stopped early" in with_typeset_facts("{test_error}", lab.bench)
    lab.tab("Two puzzles")
    assert f"Stopped after epoch {capped} of 50." in lab.words


def test_studies_count_the_runs_that_stop_at_the_cap(lab, capped):
    lab.tab("Trials")
    first = min(result.epochs for result in lab.moons.batch().value.results)
    assert f"Runs that stopped early: 3, the first after epoch {first}." in lab.words
    lab.click("Curves")
    band = lab.panel("seeds").widgets[-1].chart.series[0]
    assert band.x[-1] == first
    assert min(band.low) > 1
    lab.tab("By distance")
    assert "Runs that stopped early: 6," in lab.words
    lab.click("Converged")
    assert list(lab.panel("sweep").widgets[0].chart.series[1].y) == [100, 100]


def test_compared_set_ups_show_just_the_settings_that_differ(lab):
    lab.tab("Double moon")
    lab.click(sheet(lab).compare)
    set_distance(lab, "1")
    lab.type_into(sheet(lab).form.fields["eta"], "1/3")
    lab.click("Settings")
    lab.tab("All figures")
    assert "Training A B Rate η 0.1 1/3 Separable" in lab.words
    lab.moons.edit(lab.moons.lab.but(runs=2))
    lab.tab("Trials")
    assert any(each.name.endswith("Rate η: 1/3") for each in lab.panel("seeds").widgets[0].chart.series)


def test_a_crowded_curve_keeps_its_spikes():
    x, y = np.arange(6000) / 1000, np.ones(6000)
    y[10], y[4000] = 3001, -2999
    _, low, mean, high = by_column(x, y)
    assert (low.tolist(), mean.tolist(), high.tolist()) == ([1, -2999], [2, 0], [3001, 1])
