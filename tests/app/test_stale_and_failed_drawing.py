"""What the window draws between two runs, and when a layer fails."""

import sys

import pytest

from perceptron_app.__main__ import report_to
from perceptron_app.features.train.panels import step_card
from perceptron_app.plot.layers import boundary, crowd
from perceptron_app.state.computations import shown_pocket
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron


def test_the_pocket_is_never_that_of_another_learner(lab):
    bench, seen = lab.bench, set()

    def note():
        if pocket := shown_pocket(bench):
            seen.add((type(pocket.run.settings), type(bench.run.value.settings)))

    bench.changed.connect(note)
    kinds = (Perceptron, Multiclass, KernelPerceptron, Perceptron)
    for kind in kinds:
        bench.edit_board(bench.board.with_settings(kind(pocket=True)))
        lab.settle()
    assert seen == {(kind, kind) for kind in kinds}


@pytest.mark.parametrize(("module", "layer"), [(crowd, "paint_markers"), (boundary, "line")])
def test_a_layer_that_fails_is_reported_and_the_work_stays(lab, monkeypatch, module, layer):
    def fail(sheet, *rest, **named):
        raise ZeroDivisionError

    monkeypatch.setattr(sys, "excepthook", report_to(lab.window))
    with monkeypatch.context() as patch:
        patch.setattr(module, layer, fail)
        lab.click_at(5, 1)
        lab.qtbot.waitUntil(lambda: bool(lab.failures))
    lab.keys("Right")
    assert {type(error) for error in lab.failures} == {ZeroDivisionError}
    assert (len(lab.points), lab.bench.frame.updates) == (4, 1)
    lab.failures.clear()


def test_a_panel_that_fails_as_the_stage_opens_is_reported(lab, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", report_to(lab.window))
    with monkeypatch.context() as patch:
        patch.setattr(step_card, "step_card", lambda *given: 1 / 0)
        lab.keys("F5")
    lab.keys("Esc", "Right")
    assert {type(error) for error in lab.failures} == {ZeroDivisionError}
    assert lab.bench.frame.updates == 1
    lab.failures.clear()


def test_a_move_writes_the_card_once(lab, monkeypatch):
    lab.keys("End")
    frames, write = [], step_card.step_card
    monkeypatch.setattr(step_card, "step_card", lambda *given: frames.append(given[0]) or write(*given))
    lab.drag((3, 3), (3, 4), (3, 4.5))
    assert len(frames) == len(set(frames)) >= 2
