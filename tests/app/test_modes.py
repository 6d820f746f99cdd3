"""Editing, practice, a lesson and presenting, alone and together."""

from lesson_texts import fence, script_in
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.practice.card import PracticeCard
from perceptron_app.shell.stage import Stage
from perceptron_app.state.mode import Hand, Mode, OwnWork
from perceptron_app.state.results import Computation, ComputedResults
from perceptron_engine.document.document import Page
from perceptron_engine.document.practice import Attempt

SCRIPT = script_in("".join(f"## {name}\n" + fence(f"preset: {name}") for name in ("xor", "example-2-1")))


def test_practice_goes_on_while_presenting(lab):
    lab.keys("Ctrl+R", "F5")
    assert lab.bench.mode == Mode(OwnWork.PRACTISING, Hand.POINTER)
    assert lab.find(Stage).isAncestorOf(lab.find(PracticeCard))
    lab.keys("Esc")
    assert lab.bench.mode == Mode(OwnWork.PRACTISING)


def test_there_is_no_pen_without_presenting(lab):
    lab.bench.toggle_hand(Hand.PEN)
    assert lab.bench.mode == Mode(OwnWork.EDITING)
    lab.keys("F5", "D", "Esc")
    assert lab.bench.mode == Mode(OwnWork.EDITING)


def test_a_lesson_sets_practice_aside_with_its_undo_steps(lab):
    lab.click_at(1, 4)
    lab.keys("Ctrl+R")
    own, steps = lab.bench.document, list(lab.bench.history.past)
    lab.lesson.start(SCRIPT)
    lab.settle()
    assert not lab.bench.mode.is_practising
    lab.keys("E")
    lab.click_at(0.5, 0.5)
    lab.command("End lesson")
    assert (lab.bench.document, lab.bench.history.past) == (own, steps)
    assert lab.bench.mode == Mode(OwnWork.PRACTISING)


def test_undo_in_a_lesson_never_brings_ones_own_work_onto_the_stage(lab):
    lab.bench.turn_to(Page.LESSONS)
    lab.lesson.start(SCRIPT)
    lab.keys("Ctrl+Z")
    assert lab.bench.document == SCRIPT.scenes[0].state


def test_exploring_while_presenting_gives_the_full_window_and_comes_back_without_edit(lab):
    lab.keys("F5", "M")
    assert lab.bench.mode.can_edit
    lab.lesson.start(SCRIPT)
    lab.keys("M")
    assert not lab.bench.mode.can_edit
    lab.keys("E")
    assert (lab.visible(Stage), lab.bench.mode.can_edit, lab.bench.mode.is_presenting) == ([], True, True)
    lab.keys("E")
    assert (len(lab.visible(Stage)), lab.bench.mode.can_edit) == (1, False)


def test_the_lessons_page_ends_a_lesson(lab):
    lab.lesson.start(shipped_lesson("li-hang"))
    lab.keys("E", "Ctrl+4")
    assert lab.bench.mode == Mode(OwnWork.CHOOSING_LESSONS)


def test_practice_withholds_a_computation_that_does_not_say_it_is_safe(lab):
    secret = Computation("secret", "", 1, lambda job: 42)
    safe = Computation("safe", "", 1, lambda job: 7, is_safe_in_practice=True)

    def values():
        for computation in (secret, safe):
            lab.bench.request(computation)
        lab.settle()
        on_the_spot = ComputedResults(lab.bench.document)
        return {(each.request(secret).value, each.request(safe).value) for each in (lab.bench, on_the_spot)}

    assert values() == {(42, 7)}
    lab.keys("Ctrl+R")
    assert values() == {(None, 7)}
    lab.bench.edit_board(lab.bench.board.with_practice(Attempt(is_finished=True)))
    assert values() == {(42, 7)}
