"""What holds for every built-in lesson, in both languages."""

import re
from itertools import pairwise

import pytest
from PySide6.QtCore import QSize

from fonts import need_chinese_font
from perceptron_app.features.lessons.scenes.facts import FACTS
from perceptron_app.features.lessons.scenes.faults import fault_text, faults_in
from perceptron_app.features.lessons.scenes.presses import places
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson, shipped_source, shipped_titles
from perceptron_app.features.lessons.slides.blocks import Kind
from perceptron_app.features.lessons.slides.slide import slide_at
from perceptron_app.i18n import speak
from perceptron_app.state.results import ComputedResults
from perceptron_engine.document.document import Page
from perceptron_engine.lessons.outline import outline_of, question_in
from perceptron_resources import lesson_paths
from scenes import overflows, texts_of

pytestmark = pytest.mark.parametrize("name", lesson_paths())


@pytest.fixture(params=["en", "zh"])
def each_language(request, qapp):
    if request.param == "zh":
        need_chinese_font()
    speak(request.param)
    yield
    speak("en")


def all_texts(name):
    lesson = shipped_lesson(name)
    return [lesson.title, *(text for scene in lesson.scenes for text in texts_of(scene))]


def shape_of(markdown):
    """For each beat of each scene: None, or its question's number of choices and which are ticked."""

    def asked(beat):
        question = beat.question and question_in(beat.question.text)
        return question and (len(question.choices), question.correct)

    return [[asked(beat) for beat in scene.beats] for scene in outline_of(markdown).scenes]


def quoted_facts(words):
    return sorted(name for name in re.findall(r"\{(\w\w+)\}", words) if name in FACTS)


def displayed_formulas(words):
    return re.findall(r"\$\$.*?\$\$", words, re.DOTALL)


def place_in_run(document):
    """A count of 0 is the start, and None the end."""
    if document.page is Page.MOONS:
        return document.moons.epoch, None
    if document.page is Page.BAYES:
        return document.bayes.epoch, None
    cursor = document.board.cursor
    return cursor.count, (cursor.unit, cursor.is_testing) if cursor.count else None


def trains(before, after):
    """Whether a press moves through a run. Going back to a start does not."""
    place = place_in_run(after.document)
    return place[0] != 0 and place != place_in_run(before.document)


def runs_unasked(scene):
    return any(
        not any(beat.question or beat.asks_for_a_line for beat in scene.beats[: before.beat + 1])
        for before, after in pairwise(places(scene, ComputedResults(scene.state)))
        if before.document.page is after.document.page and trains(before, after)
    )


def test_a_question_or_a_guess_comes_before_each_live_run(name):
    assert [scene.title["en"] for scene in shipped_lesson(name).scenes if runs_unasked(scene)] == []


def test_it_reads_with_no_faults(name, each_language):
    assert [fault_text(fault) for fault in faults_in(shipped_lesson(name))] == []


def test_every_scene_fits_the_narrowest_slide(name, each_language):
    assert [scene.title["en"] for scene in shipped_lesson(name).scenes if overflows(scene)] == []


def test_every_scene_has_a_title_of_its_own_and_notes(name):
    scenes = shipped_lesson(name).scenes
    assert len({scene.title["en"] for scene in scenes}) == len(scenes)
    assert [scene.title["en"] for scene in scenes if not scene.notes] == []


def test_its_titles_are_known_without_reading_its_fences(name):
    lesson = shipped_lesson(name)
    assert shipped_titles(name) == (lesson.title, [scene.title for scene in lesson.scenes])


def test_its_chinese_has_every_scene_beat_question_and_choice(name):
    texts = shipped_source(name).texts
    assert shape_of(texts["zh"]) == shape_of(texts["en"])
    assert [text for text in all_texts(name) if set(text) != {"en", "zh"}] == []


@pytest.mark.parametrize("found_in", [quoted_facts, displayed_formulas])
def test_both_languages_have_the_same_numbers_and_formulas(name, found_in):
    assert [text for text in all_texts(name) if found_in(text["en"]) != found_in(text["zh"])] == []


@pytest.mark.parametrize("size", [QSize(1024, 768), QSize(1280, 720)])
def test_no_words_come_back_and_none_push_the_choices(name, each_language, size):
    for scene in shipped_lesson(name).scenes:
        results = ComputedResults(scene.state)
        columns = [slide_at(scene, place, results).blocks(size) for place in places(scene, results)]
        texts = [[block.markdown for block in each if block.kind is Kind.WORDS] for each in columns]
        for at in range(2, len(texts)):
            gone = {text for each in texts[: at - 1] for text in each} - {*texts[at - 1]}
            assert not gone & {*texts[at]}, scene.title
        above = {}
        for column in columns:
            for at, block in enumerate(column):
                if block.kind is Kind.QUESTION:
                    assert above.setdefault(block.markdown, at) == at, scene.title


def test_no_slide_has_names_in_one_language_or_classes_named_like_choices(name):
    for scene in shipped_lesson(name).scenes:
        for dataset in (state.board.dataset for state in scene.states):
            names = " ".join((*dataset.feature_names, *dataset.class_names))
            assert not re.search(r"[A-Fa-f]\b|[a-z]{3}", names), scene.title
