"""What Qt hands to a screen reader."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible

from lesson_texts import fence, script_in
from perceptron_app.controls.timeline import Timeline
from perceptron_app.features.train.view_chooser import ViewChooser
from perceptron_app.state.presets import preset


@pytest.fixture
def heard(lab):
    QAccessible.setActive(True)
    announcements = []
    lab.window.announcer.said.connect(announcements.append)
    yield announcements
    QAccessible.setActive(False)


def hear(lab, *keys):
    with lab.qtbot.waitSignal(lab.window.announcer.said, timeout=20_000) as waited:
        lab.keys(*keys)
    return waited.args[0]


def description(widget):
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Description)


def test_each_step_is_announced(lab, heard):
    assert hear(lab, "Right").startswith("Update 1")
    second = hear(lab, "Right")
    assert second.startswith("Update 2")
    assert "−7" in second
    assert len(heard) == 2


def test_the_moons_announce_their_place_and_each_new_result(lab, heard, qtbot):
    def wait_for(start):
        qtbot.waitUntil(lambda: bool(heard) and " ".join(heard[-1].split()).startswith(start), timeout=20_000)

    lab.tab("Double moon")
    lab.moons.edit_setup({"distance": -4})
    wait_for("epoch 50 of 50 9.55 % 191 of 2,000 test points wrong.")
    lab.keys("Home")
    wait_for("epoch 0 of 50 50 %")


def test_fast_play_is_announced_where_it_stops(lab, heard):
    lab.bench.playback.set_speed(30)
    lab.keys("Space")
    lab.qtbot.waitUntil(lambda: any("Converged" in text for text in heard), timeout=20_000)
    assert len(heard) < lab.bench.frame.updates


def test_practice_announces_the_question_and_no_answer(lab, heard):
    lab.keys("Right")
    question = hear(lab, "Ctrl+R")
    assert "?" in question
    assert "(3, 3)" in question  # The point, which the question gives.
    assert "Update" not in question
    assert "wrong" not in description(lab.canvas)
    assert "w =" not in description(lab.canvas)


def test_a_slide_announces_only_what_a_press_adds(lab, heard):
    lab.lesson.start(script_in("## The loss\n\n. . .\n\nDrop the constant."))
    assert hear(lab) == "The loss"
    assert hear(lab, "PgDown") == "Drop the constant."


def test_choices_hands_the_line_and_the_overview_are_announced(lab, heard):
    question = "::: {.question}\nWhich?\n\n- [ ] Up\n- [x] Down\n:::\n"
    guess = fence("preset: example-2-1", "guess: line")
    lab.lesson.start(script_in(f"## Ask\n{question}\n# Lines\n\n## Guess\n{guess}"))
    assert hear(lab) == "Ask\nWhich?\nA. Up\nB. Down"
    assert hear(lab, "H").startswith("Type the hands for A")
    assert hear(lab, "7") == "A. Up (hands: 7)"
    assert hear(lab, "PgDown") == "Correct: B. Down"
    assert hear(lab, "O").startswith("1. Ask")
    assert hear(lab, "Right") == "2. Guess (Lines)"
    assert hear(lab, "Return") == "Guess\nOur line has not been placed yet."
    hear(lab, "L")
    assert hear(lab, "Up").startswith("Our line: 1 mistake\nIt passes through (")


def test_the_canvas_describes_its_points_and_its_line(lab, heard):
    lab.keys("Right", "[")
    lines = [" ".join(line.split()) for line in description(lab.canvas).splitlines()]
    assert lines[:4] == ["3 points", "Selected: x₃ = (1, 1), −1", "w = (3, 3) b = 1", "1 of 3 wrong"]
    assert lines[4] == "x₁ = (3, 3), +1"


@pytest.mark.parametrize("name", ["iris-species", "xor-kernel", "held-out"])
def test_any_canvas_has_a_description(lab, heard, name):
    lab.bench.load_example(preset(name))
    lab.keys("End", "[")
    assert description(lab.canvas).startswith(f"{len(lab.points)} points\nSelected: ")


def test_a_chooser_is_named_with_its_value(lab):
    lab.view("Weight space")
    interface = QAccessible.queryAccessibleInterface(lab.find(ViewChooser).button)
    assert interface.text(QAccessible.Text.Name) == "View: Weight space"


def test_the_timeline_is_a_slider_that_the_keyboard_reaches(lab, heard):
    timeline = lab.find(Timeline)
    interface = QAccessible.queryAccessibleInterface(timeline)
    assert interface.role() is QAccessible.Role.Slider
    assert timeline.focusPolicy() & Qt.FocusPolicy.TabFocus
    timeline.setFocus()
    lab.keys("Right", "Up")
    visit, visits = lab.bench.frame.visit, lab.bench.frame.run.visits
    assert visit == 3
    lab.qtbot.waitUntil(lambda: description(timeline) == f"visit 3 of {visits}")
    assert (interface.valueInterface().currentValue(), interface.valueInterface().maximumValue()) == (
        3,
        visits,
    )
    interface.valueInterface().setCurrentValue(visits)
    assert lab.bench.frame.at_end
