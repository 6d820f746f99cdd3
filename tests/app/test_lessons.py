import re

import pytest
from PySide6.QtTest import QTest

from perceptron_app.features.lessons.facts import FACTS, fact_meanings
from perceptron_app.features.lessons.page import LessonEditor, ShippedLesson
from perceptron_app.features.lessons.slide_view import SlideView
from perceptron_app.i18n import wording
from perceptron_app.state.presets import shipped_lesson
from perceptron_engine.document.document import Page
from plain_lesson import PLAIN_SCENES


@pytest.mark.parametrize(("place", "name", "code"), [(0, "li-hang", "zh"), (1, "haykin", "en")])
def test_page_down_plays_every_scene_to_its_answer(open_lab, code, place, name):
    lab, scenes, seen = open_lab(code), shipped_lesson(name).scenes, {}
    lab.keys("Ctrl+4")
    lab.click(lab.visible(ShippedLesson)[place].play)
    while True:
        seen[lab.bench.mode.lesson.index] = lab.find(SlideView).accessibleDescription()
        assert not lab.window.grab().isNull()
        if lab.lesson.is_at_end:
            break
        lab.keys("PgDown")
    assert list(seen) == list(range(len(scenes)))
    for scene, words in zip(scenes, seen.values(), strict=True):
        assert r"\fact" not in words
        assert re.split(r"[{$]", wording(scene.answer))[0].rstrip("= ") in words
    assert not lab.window.isWindowModified()


def test_a_lecturer_leaves_the_script_comes_back_and_still_has_their_own_work(lab):
    lab.click_at(5, 1)
    own = lab.points
    lab.lesson.start(PLAIN_SCENES, 4)
    lab.keys("PgDown", "E")
    lab.preset("XOR")
    lab.click("Back to the lesson")
    assert "Update 5" in lab.words
    lab.click_at(0, 4)
    lab.click("End lesson")
    assert lab.points == own
    lab.keys("Ctrl+Shift+Z")
    assert lab.points[-1] == (0, 4, 1)


def test_a_lesson_is_made_reordered_saved_and_played_again(open_lab, tmp_path):
    lab = open_lab()
    lab.keys("Ctrl+K")
    lab.preset("XOR")
    lab.tab("Lessons")
    lab.click("Add the current state")
    texts = lab.find(LessonEditor).texts
    for key, text in {
        "title": "<b>Trouble",
        "text": "It makes {updates} {curly}",
        "question": "Why?",
        "answer": "Hulls",
    }.items():
        QTest.keyClicks(texts[key], text)
    lab.click("Move up")
    lab.keys("Ctrl+S")
    lab.answer_file_dialog(tmp_path / "week")

    student = open_lab()
    student.window.dialogs.open(tmp_path / "week.perceptron")
    student.settle()
    student.click(student.find(LessonEditor).play)
    student.keys(*["PgDown"] * 4)
    assert "<b>Trouble It makes 4 {curly} Why?" in student.words
    assert "Hulls" not in student.words
    student.keys("PgDown")
    assert "Why? Hulls" in student.words
    student.keys("PgDown")
    assert (len(student.points), "Scene 1" in student.words) == (3, True)


def test_f5_on_the_lessons_page_presents_the_chosen_scene(lab):
    lab.tab("Lessons")
    lab.visible(ShippedLesson)[1].scenes.setCurrentRow(1)
    lab.keys("F5")
    assert lab.window.isFullScreen()
    assert "The signal-flow graph" in lab.words


def test_every_number_that_a_scene_can_quote_is_offered_in_the_editor():
    assert {name for page in Page for name in fact_meanings(page)} == set(FACTS)


def test_back_undoes_one_press_too_many(lab):
    lab.lesson.start(shipped_lesson("li-hang").scenes, 9)
    lab.settle()
    while lab.bench.mode.lesson.index == 9:
        ending = (lab.bench.document, lab.words)
        lab.keys("PgDown")
    lab.keys("PgUp")
    assert (lab.bench.document, lab.words) == ending
    lab.keys("PgDown")
    assert lab.bench.mode.lesson.index == 10
