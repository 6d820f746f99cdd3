import numpy as np
import pytest
from PySide6.QtTest import QTest

import ways
from driver import LEFT
from perceptron_app.features.lessons.facts import with_facts
from perceptron_app.features.moons.page import MoonSetupPanel, StudyOptions
from perceptron_app.plot.chart import by_column
from perceptron_engine.moons.experiment import MoonSetup, run_moons
from perceptron_engine.moons.studies import MoonLab


def test_the_double_moon_follows_its_slider_and_goes_to_the_train_view(lab):
    lab.tab("Double moon")
    assert "Separable yes" in lab.words
    lab.find(MoonSetupPanel).slider.setValue(-40)
    lab.settle()
    expected = run_moons(MoonSetup(distance=-4))
    assert f"Updates {expected.trace.updates:,} Visits 50,000" in lab.words
    assert f"+1 taken for −1 {expected.confusion(expected.trace.final)[1, -1]}" in lab.words
    lab.click("Step through in Train")
    lab.keys("End")
    assert lab.bench.frame.weights == expected.trace.final


def test_two_set_ups_share_their_seed_their_axes_and_their_epoch(lab):
    lab.tab("Double moon")
    lab.click(lab.find(MoonSetupPanel).compare)
    lab.click("d = 0")
    lab.type_into(lab.find(MoonSetupPanel).form.fields["seed"], "7")
    assert [(setup.distance, setup.seed) for setup in lab.moons.lab.setups] == [(1, 7), (0, 7)]
    first, second = lab.panel("moons").widgets
    before = second.figure.bounds
    lab.drag((0, 0), (5, 5), view=first)
    assert first.figure.bounds == second.figure.bounds != before
    lab.keys("Home")
    assert "Test, epoch 0 A B Error 50 % 50 %" in lab.words


def test_the_puzzles_are_answered_from_the_run(lab):
    lab.tab("Double moon")
    lab.tab("Two puzzles")
    run = run_moons(MoonSetup())
    for words in (f"visit {run.last_update_visit}", "13² = 169", "532.3", f"{float(run.beta):.1f}"):
        assert words in lab.words


def test_a_click_on_a_histogram_opens_that_seeds_run(lab):
    lab.tab("Double moon")
    lab.click("d = −4")
    lab.tab("Over seeds")
    assert "Seeds: 100 of 100" in lab.words
    worst = max(lab.moons.batch().value.results, key=lambda result: result.test_error)
    errors = lab.panel("seeds").widgets[1]
    assert sum(errors.chart.series[0].y) == 100
    QTest.mouseClick(errors, LEFT, pos=errors.rect().bottomRight())
    lab.settle()
    assert lab.moons.lab.setup.seed == worst.seed
    assert f"Updates {worst.updates:,}" in lab.words


def test_a_sweep_streams_in_leaves_train_live_and_keeps_its_part_when_cancelled(lab, qtbot):
    lab.tab("Double moon")
    lab.tab("Over seeds")
    lab.type_into(lab.find(StudyOptions).form.fields["runs"], "3")
    lab.tab("Over distance")
    assert [series.name for series in lab.panel("sweep").widgets[0].chart.series] == [
        "last weights",
        "pocket",
        "least squares",
    ]
    lab.moons.edit(lab.moons.lab.but(runs=10_000))
    qtbot.waitUntil(
        lambda: "Seeds: 4 of" in lab.words or len((lab.moons.sweep().value or (0, []))[1]) > 4,
        timeout=60_000,
    )
    lab.bench.edit_board(lab.bench.board.with_points(lab.bench.board.dataset.flipped(0)))
    qtbot.waitUntil(lambda: lab.bench.run.current is not None, timeout=60_000)
    lab.bench.worker.cancel(lab.bench.worker.jobs["sweep"])
    assert "Cancelled" in lab.words
    assert lab.panel("sweep").widgets[0].chart is not None


def test_too_wide_a_moon_gets_a_message_and_the_picture_stays(lab):
    lab.tab("Double moon")
    lab.type_into(lab.find(MoonSetupPanel).form.fields["width"], "21")
    assert "at most twice the radius" in lab.words
    assert "Separable yes" in lab.words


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
    assert "stopped early" in with_facts("{test_error}", lab.bench)
    lab.tab("Two puzzles")
    assert f"Stopped after epoch {capped} of 50." in lab.words


def test_studies_count_the_runs_that_stop_at_the_cap(lab, capped):
    lab.tab("Over seeds")
    first = min(result.epochs for result in lab.moons.batch().value.results)
    assert f"Runs that stopped early: 3, the first after epoch {first}." in lab.words
    band = lab.panel("seeds").widgets[0].chart.series[0]
    assert band.x[-1] == first
    assert min(band.low) > 1
    lab.tab("Over distance")
    assert "Runs that stopped early: 6," in lab.words
    assert list(lab.panel("sweep").widgets[1].chart.series[1].y) == [100, 100]


def test_compared_set_ups_show_just_the_settings_that_differ(lab):
    lab.tab("Double moon")
    lab.click(lab.find(MoonSetupPanel).compare)
    lab.click("d = 1")
    lab.type_into(lab.find(MoonSetupPanel).form.fields["eta"], "1/3")
    assert "Training A B Rate η 0.1 1/3 Separable" in lab.words
    lab.moons.edit(lab.moons.lab.but(runs=2))
    lab.tab("Over seeds")
    assert "Set-up B · d = 1 · Rate η: 1/3" in lab.words
    assert lab.panel("seeds").widgets[0].chart.series[0].name.endswith("Rate η: 1/3")


def test_a_crowded_curve_keeps_its_spikes():
    x, y = np.arange(6000) / 1000, np.ones(6000)
    y[10], y[4000] = 3001, -2999
    _, low, mean, high = by_column(x, y)
    assert (low.tolist(), mean.tolist(), high.tolist()) == ([1, -2999], [2, 0], [3001, 1])
