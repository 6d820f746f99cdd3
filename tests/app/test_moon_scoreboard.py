"""The Double moon's learners, and their test errors side by side."""

import csv

import pytest
from PySide6.QtTest import QTest

from driver import LEFT
from perceptron_app.features.moons.page import MoonLine, MoonSheet
from perceptron_app.features.moons.state import active_trial
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.studies import MoonLab


def board(lab):
    return lab.panel("moon-learners").widgets[0]


def click_row(lab, learner):
    QTest.mouseClick(board(lab), LEFT, pos=board(lab).areas[learner].center().toPoint())
    lab.settle()


@pytest.fixture
def interlocked(lab):
    lab.moons.edit(MoonLab(setups=(MoonSetup(distance=-4),), runs=2, sweep_distances=2))
    lab.tab("Double moon")
    return lab


def test_the_errors_stand_beside_the_books_and_a_click_chooses_a_learner(interlocked):
    lab = interlocked
    lab.tab("Learners")
    assert board(lab).accessibleDescription() == (
        "Perceptron: 9.55 %. The book has 9.3 %. Adaline: 9.7 %. Logistic unit: 8.2 %. "
        "Gaussian kernel: 0.05 %. Network: 0 %. The book has 0 %."
    )
    topics = set()
    lab.bench.worker.jobs_changed.connect(lambda: topics.update(lab.bench.worker.jobs))
    click_row(lab, "network")
    assert topics == {"moons-a"}
    assert lab.find(MoonLine).rule.value == "network"
    assert "0 of 2,000 test points wrong. No training point is wrong after epoch 4." in lab.words
    assert "20 tanh units and normalised inputs. η goes from 0.1 to 0.00001." in lab.words
    lab.keys("Ctrl+Z")
    assert "191 of 2,000" in lab.words


def test_in_a_drag_the_chosen_learner_trains_first(interlocked):
    lab = interlocked
    lab.tab("Learners")
    running = []
    lab.bench.worker.jobs_changed.connect(lambda: running.append(list(lab.bench.worker.jobs)))
    lab.drag((10, -6), (10, -11), view=lab.panel("moons").widgets[0])
    assert (running[0], running[-2]) == (["moons-a"], ["moon-learners"])
    assert [entry.result for entry in board(lab).entries][:3] == ["0 %", "0.65 %", "0 %"]


def test_a_rate_that_is_too_large_says_so(interlocked):
    lab = interlocked
    lab.moons.edit_setup({"eta": 1})
    lab.tab("Learners")
    assert "Adaline: diverged." in board(lab).accessibleDescription()
    click_row(lab, "adaline")
    assert "The weights diverged. Choose a smaller rate η in Settings." in lab.words
    lab.tab("Trials")
    assert "Runs that diverged: 2." in lab.words


def test_the_errors_export_as_csv(interlocked, tmp_path):
    lab = interlocked
    lab.tab("Learners")
    lab.command("Double-moon results as CSV…")
    lab.answer_file_dialog(tmp_path / "learners")
    _, first, *_, last = csv.reader((tmp_path / "learners.csv").read_text("utf-8-sig").splitlines())
    assert first == ["perceptron", "-4", "1", "0", "0.0955", "0.093", "0"]
    assert last == ["network", "-4", "1", "1", "0", "0", "0"]


@pytest.mark.parametrize(
    ("name", "wrong", "epochs"), [("Adaline", 194, 50), ("Logistic unit", 164, 50), ("Network", 0, 4)]
)
def test_a_descent_plays_and_has_its_studies_or_says_why_not(interlocked, name, wrong, epochs):
    lab = interlocked
    lab.choose(lab.find(MoonLine).rule, name)
    assert f"{wrong} of 2,000 test points wrong." in lab.words
    (curve,) = lab.panel("learning-curves").widgets[0].chart.series
    assert list(curve.x) == list(range(epochs + 1))
    lab.keys("Home")
    assert f"Before training, the weights are {'zero' if wrong else 'random'}" in lab.words
    lab.moons.epoch_scale().play_on()
    lab.settle()
    assert "Update 1. Every training point changes the weights" in lab.words
    lab.tab("Trials")
    assert ("The runs make a fixed number of passes." if wrong else "All 2 converged.") in lab.words
    lab.tab("By distance")
    lab.click("Compared")
    assert "There is no pocket" in lab.words
    lab.click("Settings")
    assert not lab.find(MoonSheet).sweep_form.fields["sweep_pocket"].isVisible()
    lab.click("Settings")
    lab.tab("Two puzzles")
    assert "about the book’s perceptron" in lab.words


@pytest.mark.parametrize("learner", ["adaline", "logistic", "network"])
def test_train_repeats_the_run(interlocked, learner):
    lab = interlocked
    lab.tab("Learners")
    click_row(lab, learner)
    run = active_trial(lab.bench).current.run
    lab.click("Step through it in Train")
    lab.keys("End")
    assert lab.bench.frame.weights == run.trace.final


def test_compared_set_ups_name_their_learners_and_their_scaling(interlocked):
    lab = interlocked
    lab.click("Settings")
    lab.click(lab.find(MoonSheet).compare)
    lab.choose(lab.find(MoonLine).rule, "Network")
    assert "This learner always gets normalised inputs." in lab.words
    lab.click("Settings")
    lab.tab("All figures")
    assert "Normalise no yes Learner Perceptron Network" in lab.words
