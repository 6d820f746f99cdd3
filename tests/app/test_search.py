"""The one search, and the gallery of presets."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_app.controls.search_list import VALUE, SearchList
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.shell.manual import Manual
from perceptron_app.shell.search import Index
from perceptron_app.state.presets import FEATURED, preset
from perceptron_engine.document.document import Page
from perceptron_engine.runs.settings import Book, Form
from perceptron_resources import lesson_paths, preset_paths

KIND = Qt.ItemDataRole.AccessibleDescriptionRole
FIRST_LESSON = next(iter(lesson_paths()))


def opened(lab, keys="Ctrl+F", query=""):
    lab.keys(keys)
    box = QApplication.activePopupWidget().findChild(SearchList)
    box.query.insert(query)
    lab.settle()
    return box


def items(box):
    return [box.list.item(row) for row in range(box.list.count())]


def press(lab, box, *keys):
    for key in keys:
        QTest.keyClick(box.query, key)
    lab.settle()


def take(lab, query):
    """The first result."""
    press(lab, opened(lab, query=query), Qt.Key.Key_Return)
    lab.activate()


def explore(lab):
    lab.lesson.start(shipped_lesson(FIRST_LESSON))
    lab.keys("E")
    lab.bench.load_board(preset("example-2-1"))


PLACES = {
    "train": lambda lab: None,
    "moons": lambda lab: lab.keys("Ctrl+2"),
    "lessons": lambda lab: lab.keys("Ctrl+4"),
    "practice": lambda lab: lab.keys("Ctrl+R"),
    "explore": explore,
    "presenting": lambda lab: lab.keys("Ctrl+3", "F5"),
}


@pytest.mark.parametrize("place", PLACES)
def test_each_kind_of_result_works_from_anywhere(lab, place):
    bench = lab.bench

    def take_there(query):
        bench.turn_to(page)
        take(lab, query)

    PLACES[place](lab)
    page = bench.document.page
    take_there("Haykin book")
    assert (bench.is_training, bench.board.settings.notation) == (True, Book.HAYKIN)
    take_there("XOR")
    assert (bench.is_training, bench.board.dataset) == (True, preset("xor").dataset)
    take_there("start w")
    assert lab.window.focusWidget() is lab.rule_form().fields["w0"]
    take_there("derivation")
    assert lab.panel("derivation").isVisible()
    take_there("dark theme")
    assert lab.window.preferences.now.dark
    scenes = shipped_lesson(FIRST_LESSON).scenes
    take_there(scenes[2].title["en"] + " scene")
    assert bench.mode.scene.title == scenes[2].title


def test_a_choice_is_made_in_one_undo_step_and_shown_on_the_sheet(lab):
    before = lab.bench.board.settings
    take(lab, "dual")
    assert lab.bench.board.settings.form is lab.rule_form().fields["form"].value is Form.DUAL
    lab.keys("Ctrl+Z")
    assert lab.bench.board.settings == before
    take(lab, "adaline")
    assert lab.bench.board.settings.title == "Adaline"
    take(lab, "Haykin")
    assert lab.bench.board.settings.notation is Book.HAYKIN


def test_another_learners_setting_leads_to_the_choice_of_a_learner(lab):
    take(lab, "scheme")
    assert "“Scheme” needs another learner" in lab.words
    assert lab.window.focusWidget().accessibleName() == "Learner: Perceptron"


@pytest.mark.parametrize(
    ("query", "page", "name"),
    [
        ("eta", Page.TRAIN, "Rate η"),
        ("distance d", Page.MOONS, "Distance d"),
        ("label noise", Page.MOONS, "Label noise"),
        ("constant rate", Page.MOONS, "Constant rate"),
        ("prior", Page.BAYES, "Prior of class 1"),
        ("covariance", Page.BAYES, "Covariance C, row by row"),
        ("seed bayes", Page.BAYES, "Seed"),
    ],
)
def test_a_setting_gets_the_focus(lab, query, page, name):
    lab.keys("Ctrl+4")
    take(lab, query)
    assert (lab.bench.document.page, lab.window.focusWidget().accessibleName()) == (page, name)


def test_all_figures_another_order_and_the_manual(lab):
    take(lab, "compare another order")
    assert lab.bench.board.rival.order.is_random
    assert lab.bench.board.settings == preset("example-2-1").settings
    for query, view in (("all figures moon", "moon-numbers"), ("all figures bayes", "bayes-numbers")):
        take(lab, query)
        assert lab.panel(view).isVisible()
    box = opened(lab, query="roster")
    box.list.setCurrentItem(next(item for item in items(box) if item.data(KIND) == "Manual"))
    press(lab, box, Qt.Key.Key_Return)
    assert lab.find(Manual).isVisible()


def test_what_the_stage_lacks_is_listed_but_cannot_be_chosen(lab):
    lab.keys("F5")
    first = Index(lab.window).find("label noise")[0]
    assert (first.title, first.is_enabled) == ("Label noise", False)


@pytest.mark.parametrize(("language", "query"), [("en", "对偶"), ("zh", "dual")])
def test_it_answers_in_the_other_language(open_lab, language, query):
    lab = open_lab(language)
    take(lab, query)
    assert lab.bench.board.settings.form is Form.DUAL


@pytest.mark.parametrize("keys", ["Ctrl+F", "Ctrl+P"])
def test_an_input_method_reaches_the_field(lab, keys):
    box, event = opened(lab, keys), QInputMethodEvent()
    event.setCommitString("垃圾邮件")
    QApplication.sendEvent(QApplication.focusObject(), event)
    press(lab, box, Qt.Key.Key_Return)
    assert lab.bench.board.dataset == preset("spam").dataset


@pytest.mark.parametrize("keys", ["Ctrl+F", "Ctrl+P"])
def test_typing_fires_no_shortcut(lab, keys):
    box, before = opened(lab, keys), lab.bench.document
    QTest.keyClicks(box.query, "a v2")
    press(lab, box, Qt.Key.Key_PageDown, Qt.Key.Key_End, Qt.Key.Key_Right)
    assert (box.query.text(), lab.bench.document) == ("a v2", before)
    press(lab, box, Qt.Key.Key_Escape)
    assert QApplication.activePopupWidget() is None


def test_the_gallery_opens_on_twelve_with_no_scroll_bar_and_shows_all_on_request(lab):
    box = opened(lab, "Ctrl+P")
    assert len(items(box)) == 12
    assert all(box.list.viewport().rect().contains(box.list.visualItemRect(item)) for item in items(box))
    assert not box.list.verticalScrollBar().isVisible()
    lab.click(box.all)
    assert {item.data(VALUE) for item in items(box)} == {None, *preset_paths()}
    assert box.list.verticalScrollBar().isVisible()


def test_the_gallery_is_worked_by_the_keys(lab):
    press(lab, opened(lab, "Ctrl+P"), Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert lab.bench.board.title == preset(FEATURED[5]).title


def test_the_gallery_searches_every_preset(lab):
    box = opened(lab, "Ctrl+P", "gonzalez three")
    assert items(box)[0].text() == "Tou and Gonzalez, three classes"
    box.query.setText("zzzz")
    press(lab, box, Qt.Key.Key_Return)
    assert [item.text() for item in items(box)] == ["Nothing has those words."]
    press(lab, box, Qt.Key.Key_Escape)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_spam_presets_points_count_the_words_of_its_messages(language):
    board = preset("spam")
    messages = [re.findall(r"\w+", line.lower()) for line in board.note[language].splitlines()[1:]]
    counts = [[words.count("free"), words.count("lecture")] for words in messages]
    assert board.dataset.points.tolist() == counts
