"""The first screen, the set-up line, the rule's sheet, the floating controls and the tabs."""

from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QTabBar,
)

from driver import LEFT
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.sheet import WordsOrSheet
from perceptron_app.features.train.canvas_area import Plate
from perceptron_app.features.train.page import TrainPage
from perceptron_app.features.train.setup_line import SetupLine
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state.presets import preset
from perceptron_engine.rules.registry import LEARNERS, switched
from perceptron_resources import preset_paths


def area_of(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def titles(bar):
    return [bar.tabText(index) for index in range(bar.count()) if bar.isTabVisible(index)]


def is_boxed(button):
    """Whether anything but paper lies around its words."""
    if isinstance(button.parentWidget().parentWidget(), Plate):
        return True
    edge = area_of(button).topLeft() + QPoint(button.width() // 2, 3)
    return button.window().grab().toImage().pixelColor(edge).name() != "#ffffff"


def test_the_first_screen_has_few_controls_and_fewer_boxed_words(lab):
    buttons = [each for each in lab.visible(QAbstractButton) if each.parent() is not lab.window.menuBar()]
    tabs = [title for bar in lab.visible(QTabBar) for title in titles(bar)]
    controls = [*buttons, *tabs, *lab.visible(QAbstractSlider), *lab.visible(QLineEdit)]
    boxed = [each.text() for each in buttons if each.text() and is_boxed(each)]
    assert len(controls) <= 30
    assert "Step" in boxed
    assert len(boxed) <= 7


@pytest.mark.parametrize("keys", ["Ctrl+,", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+R"])
def test_every_icon_has_a_name_and_a_tooltip(lab, keys):
    lab.keys(keys)
    icons = [each for each in lab.window.findChildren(QPushButton) if not each.text() and each.isVisible()]
    assert icons
    assert [each for each in icons if not (each.accessibleName() and each.toolTip())] == []


def test_a_drag_of_the_rate_is_one_undo_step(lab):
    slider, rates = lab.find(SetupLine).rate.slider, []
    QTest.mousePress(slider, LEFT, pos=QPoint(slider.width(), 10))
    for x in (slider.width() // 2, 0):
        rates.append(lab.bench.board.settings.eta)
        QTest.mouseMove(slider, QPoint(x, 10))
        lab.settle()
    QTest.mouseRelease(slider, LEFT, pos=QPoint(0, 10))
    assert [*rates, lab.bench.board.settings.eta] == [10, Fraction(1, 10), Fraction(1, 1000)]
    lab.keys("Ctrl+Z")
    assert (lab.bench.board.settings.eta, lab.rate_field.text()) == (1, "1")


def test_a_typed_third_is_exact(lab):
    lab.set_rule("eta", "1/3")
    lab.keys("Right")
    assert lab.rate_field.text() == "1/3"
    assert lab.bench.frame.weights.b == Fraction(1, 3)


@pytest.mark.parametrize("text", ["0", "-1", "fast", "1/0", "1e400"])
def test_a_bad_rate_is_refused_with_a_reason(lab, text):
    told = []
    lab.bench.told.connect(told.append)
    lab.set_rule("eta", text)
    assert (len(told), lab.bench.board.settings.eta, lab.rate_field.text()) == (1, 1, "1")


def test_the_sheet_shows_only_what_applies_and_leaves_the_canvas_in_view(lab):
    def shown():
        return {key for key, field in lab.rule_form().fields.items() if field.isVisible()}

    canvas, before = area_of(lab.canvas), shown()
    assert area_of(lab.canvas) == canvas
    assert not area_of(lab.find(WordsOrSheet)).intersects(canvas)
    assert not before & {"seed", "listed", "alpha0"}
    lab.set_rule("order", "Shuffled each epoch")
    assert shown() - before == {"seed"}


def cut_words(lab):
    def is_cut(button):
        if isinstance(button, DropButton):
            return button.text().endswith("…")
        return button.fontMetrics().horizontalAdvance(button.text()) > button.width()

    return [each.text() for each in lab.visible(QPushButton) if is_cut(each)]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_name_is_cut_and_no_sheet_scrolls_sideways_in_a_small_window(open_lab, language):
    lab = open_lab(language)
    bench = lab.bench

    def check():
        bench.open_sheet()
        lab.settle()
        sheet = lab.find(WordsOrSheet)
        (area,) = [each for each in sheet.findChildren(QScrollArea) if each.isVisible()]
        assert (cut_words(lab), area.horizontalScrollBar().maximum()) == ([], 0)

    lab.window.resize(780, 520)
    title = max((preset(name).title for name in preset_paths()), key=lambda each: len(each[language]))
    for kind in LEARNERS.values():
        settings = switched(bench.board.settings, kind).suited_to(bench.board.dataset)
        bench.edit_board(bench.board.with_settings(settings).but(title=title))
        check()
    lab.moons.compare(True)
    for keys in ("Ctrl+2", "Ctrl+3"):
        lab.keys(keys)
        check()


@pytest.mark.parametrize("entry", ["Compare with another order", "Plane + Weight space"])
def test_the_floating_controls_stand_clear_of_two_pictures(lab, entry):
    lab.view(entry)
    pictures, plates = lab.visible(FigureView), lab.visible(Plate)
    assert (len(pictures), len(plates)) == (2, 3)
    assert not any(area_of(picture).intersects(area_of(plate)) for picture in pictures for plate in plates)


def test_a_tab_under_more_joins_the_row_while_it_is_open(lab):
    tabs = lab.find(TrainPage).tabs
    usual = titles(tabs.bar)
    assert "Points" not in usual
    lab.choose(tabs.more, "Points")
    assert (lab.bench.board.view.panel, titles(tabs.bar)[-1]) == ("points", "Points")
    lab.tab("Log")
    assert titles(tabs.bar) == usual
