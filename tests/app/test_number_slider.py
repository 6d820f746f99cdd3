"""The typed number takes the keys only while it is being typed."""

from fractions import Fraction

from PySide6.QtTest import QTest

from driver import LEFT
from perceptron_app.features.train.panels.step_card import StepCard


def click(lab, widget):
    QTest.mouseClick(lab.window.windowHandle(), LEFT, pos=widget.mapTo(lab.window, widget.rect().center()))
    lab.settle()


def type_rate(lab, text):
    click(lab, lab.rate_field)
    QTest.keyClicks(lab.window.focusWidget(), text)


def test_typing_replaces_the_number_and_a_click_elsewhere_takes_it(lab):
    type_rate(lab, "0.5")
    click(lab, lab.find(StepCard))
    lab.keys("Right")
    assert (lab.bench.board.settings.eta, lab.bench.frame.updates) == (Fraction(1, 2), 1)


def test_escape_drops_what_was_typed_and_nothing_else(lab):
    lab.rule_form()
    type_rate(lab, "7")
    lab.keys("Esc")
    assert lab.bench.is_sheet_open
    lab.keys("Right")
    assert (lab.rate_field.text(), lab.bench.board.settings.eta, lab.bench.frame.updates) == ("1", 1, 1)
