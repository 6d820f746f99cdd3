import re

import pytest

from perceptron_app.features.lessons.playing.slide_view import SlideView
from perceptron_app.features.lessons.scenes.facts import FACTS, fact_meanings
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.i18n import wording
from perceptron_engine.document.document import Page
from plain_lesson import PLAIN_SCRIPT


@pytest.mark.parametrize(("name", "code"), [("li-hang", "zh"), ("haykin", "en")])
def test_page_down_plays_every_scene_to_its_answer(open_lab, code, name):
    lab, scenes, seen = open_lab(code), shipped_lesson(name).scenes, {}
    lab.lesson.start(shipped_lesson(name))
    lab.settle()
    while True:
        seen[lab.bench.mode.lesson.index] = lab.find(SlideView).accessibleDescription()
        assert not lab.window.grab().isNull()
        if lab.lesson.is_at_end:
            break
        lab.keys("PgDown")
    assert list(seen) == list(range(len(scenes)))
    for scene, words in zip(scenes, seen.values(), strict=True):
        assert r"\fact" not in words
        question = scene.question_at(len(scene.beats))
        assert re.split(r"[{$]", wording(question.answer if question else {}))[0].rstrip("= ") in words
    assert not lab.window.isWindowModified()


def test_a_lecturer_leaves_the_script_comes_back_and_still_has_their_own_work(lab):
    lab.click_at(5, 1)
    own = lab.points
    lab.lesson.start(PLAIN_SCRIPT, 4)
    lab.keys("PgDown", "E")
    lab.preset("XOR")
    lab.click("Back to the lesson")
    assert (lab.bench.frame.updates, "Order matters" in lab.words) == (5, True)
    lab.keys("E")
    lab.click_at(0, 4)
    lab.command("End lesson")
    assert lab.points == own
    lab.keys("Ctrl+Shift+Z")
    assert lab.points[-1] == (0, 4, 1)


def test_every_number_that_a_scene_can_quote_is_offered_in_the_editor():
    assert {name for page in Page for name in fact_meanings(page)} == set(FACTS)


def test_back_undoes_one_press_too_many(lab):
    lab.lesson.start(shipped_lesson("li-hang"), 9)
    lab.settle()
    while lab.bench.mode.lesson.index == 9:
        ending = (lab.bench.document, lab.words)
        lab.keys("PgDown")
    lab.keys("PgUp")
    assert (lab.bench.document, lab.words) == ending
    lab.keys("PgDown")
    assert lab.bench.mode.lesson.index == 10
