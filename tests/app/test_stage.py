"""The mouse goes in through the `QWindow`, as a real one does."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget

from driver import LEFT, RIGHT
from lesson_texts import script_in
from perceptron_app import theme
from perceptron_app.controls.chooser import Chooser
from perceptron_app.features.lessons.playing.slide_view import SlideView
from perceptron_app.features.train.pictures.space import TurningView, drawn_angle
from perceptron_app.features.train.tabs.dual import DualPanel
from perceptron_app.shell.presenting.bar import StageBar
from perceptron_app.shell.presenting.placement import FULL_SCREEN, MAXIMISED, NORMAL
from perceptron_app.state.presets import preset
from perceptron_engine.lessons.scenes import Beat, Scene, Script, Shown

SCRIPT = script_in("""## The loss
::: {.notes}
Ask the back row.
:::
. . .

Drop the constant.

## The gradient
::: {.question}
Which way?

- [ ] Up
- [x] Down
:::
""")


def script_showing(document):
    return Script({}, (Scene(beats=(Beat(state=document, shown=Shown(plot=True)),)),))


def present(lab):
    lab.keys("F5")
    lab.qtbot.waitUntil(
        lambda: theme.current().scale == theme.fitting_scale(1, *lab.window.size().toTuple(), True)
    )
    lab.settle()


def stroke(lab, widget, *offsets, button=LEFT):
    handle = lab.window.windowHandle()
    pixels = [widget.mapTo(lab.window, widget.rect().center() + QPoint(*offset)) for offset in offsets]
    QTest.mouseMove(handle, pixels[0])
    QTest.mousePress(handle, button, pos=pixels[0])
    for pixel in pixels[1:]:
        QTest.mouseMove(handle, pixel)
    QTest.mouseRelease(handle, button, pos=pixels[-1])
    lab.settle()


def with_bar(lab):
    for x in (20, 30):
        QTest.mouseMove(lab.window.windowHandle(), QPoint(x, 20))
    return lab


def is_inked(lab, widget):
    centre = widget.mapTo(lab.window, widget.rect().center())
    return lab.window.grab().toImage().pixelColor(centre).name() == "#d7263d"


@pytest.mark.parametrize(("tab", "panel"), [("Dual", "dual"), ("Proofs", "proofs")])
def test_the_open_tab_stays_on_screen(lab, tab, panel):
    lab.tab(tab)
    present(lab)
    assert lab.panel(panel).height() > 0.45 * lab.window.height()


def test_only_the_switch_lets_clicks_and_keys_edit(lab):
    lab.keys("]")
    before = lab.bench.document.work
    present(lab)
    stroke(lab, lab.canvas, (60, 90))
    stroke(lab, lab.canvas, (-60, 90), button=RIGHT)
    lab.keys("Shift+Right", "]", "X", "P", "Del", "A", "R", "Ctrl+L")
    assert lab.bench.document.work == before
    with_bar(lab).click("Edit")
    stroke(lab, lab.canvas, (60, 90))
    assert len(lab.points) == 4
    lab.keys("Esc")
    present(lab)
    stroke(lab, lab.canvas, (-60, 90))
    assert len(lab.points) == 4


def test_a_3d_view_still_turns(lab):
    lab.bench.look(pictures=("3d",))
    present(lab)
    before = lab.bench.board.view.turn
    stroke(lab, lab.find(TurningView), (0, 0), (50, 0))
    assert lab.bench.board.view.turn == before - 20


def test_a_3d_picture_on_a_slide_turns_too(lab):
    lab.bench.look(pictures=("3d",))
    lab.lesson.start(script_showing(lab.bench.document))
    present(lab)
    before = lab.bench.board.view.turn
    stroke(lab, lab.find(SlideView), (0, 0), (50, 0))
    assert lab.bench.board.view.turn == before - 20


def test_a_slide_turns_from_the_angle_at_which_it_is_drawn(lab):
    lab.bench.load_example(preset("xor"))
    lab.view("3D")
    turn, tilt = drawn_angle(lab.find(TurningView).figure)
    assert turn != lab.bench.board.view.turn
    lab.lesson.start(script_showing(lab.bench.document))
    present(lab)
    stroke(lab, lab.find(SlideView), (0, 0), (50, 0))
    assert (lab.bench.board.view.turn, lab.bench.board.view.tilt) == (turn - 20, tilt)


def test_the_moons_stay_beside_the_charts_of_many_runs(lab):
    lab.keys("Ctrl+2")
    lab.moons.edit(lab.moons.lab.but(runs=2))
    lab.tab("Trials")
    present(lab)
    assert lab.panel("moons").width() == pytest.approx(lab.panel("seeds").width(), abs=2)
    stroke(lab, lab.button("Epochs"), (0, 0), (0, 0))
    assert "epochs on average" in lab.words


def test_ink_stays_through_a_scene_and_goes_with_it_or_when_erased(lab):
    lab.lesson.start(SCRIPT)
    present(lab)
    slide = lab.find(SlideView)
    lab.keys("D")
    stroke(lab, slide, (-50, 0), (50, 0))
    lab.keys("PgDown")
    assert is_inked(lab, slide)
    lab.keys("PgDown")
    assert not is_inked(lab, slide)
    stroke(lab, slide, (-50, 0), (50, 0))
    assert is_inked(lab, slide)
    with_bar(lab).click("Erase ink")
    assert not is_inked(lab, slide)


def test_the_bar_reaches_presets_tabs_and_pages(lab):
    present(lab)
    assert not lab.visible(StageBar)
    with_bar(lab).click("Presets")
    gallery = QApplication.activePopupWidget().findChild(QListWidget)
    assert gallery.height() > lab.window.height() / 2
    (xor,) = gallery.findItems("XOR", Qt.MatchFlag.MatchExactly)
    gallery.scrollToItem(xor)
    QTest.mouseClick(gallery.viewport(), LEFT, pos=gallery.visualItemRect(xor).center())
    lab.settle()
    assert len(lab.points) == 4
    pages, panels = with_bar(lab).visible(Chooser)
    with_bar(lab).choose(panels, "Dual")
    assert lab.visible(DualPanel)
    lab.keys("S")
    assert lab.panel("rule")
    with_bar(lab).choose(pages, "Double moon")
    moons = lab.panel("moons")
    assert moons.width() * moons.height() > 0.55 * lab.window.width() * lab.window.height()
    assert lab.window.isFullScreen()


def test_up_and_down_step_only_while_presenting(lab):
    lab.keys("Down")
    assert lab.bench.frame.visit == 0
    lab.keys("F5", "Down", "Down", "Down", "Up")
    assert "Update 2" in lab.words
    lab.keys("Esc", "Down")
    assert "Update 2" in lab.words


def screen_menu(lab):
    lab.window.menus.named["&Teach"].aboutToShow.emit()
    menu = lab.window.menus.named["Present on"]
    menu.aboutToShow.emit()
    return menu


def test_the_screens(lab, tmp_path):
    """With one screen, this starts itself again with two."""
    if len(QApplication.screens()) > 1:
        check_the_way_there_and_back(lab)
        check_two_screens(lab)
        return
    assert not screen_menu(lab).menuAction().isVisible()
    screens = [
        {"name": "Laptop", "x": 0, "y": 0, "width": 1366, "height": 768},
        {"name": "Projector", "x": 1366, "y": 0, "width": 1024, "height": 768},
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    if "configfile" in os.environ["QT_QPA_PLATFORM"]:
        pytest.fail("The second screen did not appear.")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", f"{Path(__file__).resolve()}::test_the_screens"],
        cwd=tmp_path,  # Qt would split a Windows path at its colon.
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout


def check_the_way_there_and_back(lab):
    """Like macOS, the offscreen platform confirms a window's state only later."""
    window, placement = lab.window, lab.window.presentation.placement
    home = window.geometry()

    def place_after(*presses):
        for is_wanted in presses:
            lab.bench.present(is_wanted)
        lab.qtbot.waitUntil(lambda: not placement.is_under_way)
        lab.settle()
        return window.screen().name(), placement.place.state, lab.bench.mode.is_presenting

    for state in (MAXIMISED, FULL_SCREEN, NORMAL):
        window.setWindowState(state)
        lab.settle()
        assert place_after(True) == ("Projector", FULL_SCREEN, True)
        assert place_after(False, True) == ("Projector", FULL_SCREEN, True)
        assert place_after(False) == ("Laptop", state, False)
    assert window.geometry() == home


def test_leaving_full_screen_through_the_desktop_stops_presenting(lab):
    present(lab)
    lab.window.windowHandle().setWindowState(NORMAL)
    lab.qtbot.waitUntil(lambda: not lab.bench.mode.is_presenting)


def check_two_screens(lab):
    presentation, home = lab.window.presentation, lab.window.geometry()
    lab.lesson.start(SCRIPT)
    present(lab)
    speaker = presentation.speaker
    assert (lab.window.screen().name(), speaker.screen().name()) == ("Projector", "Laptop")
    assert (speaker.notes.markdown, speaker.next_words.markdown) == (
        "Ask the back row.",
        "Drop the constant.",
    )
    speaker.activateWindow()
    lab.qtbot.waitUntil(speaker.isActiveWindow)
    QTest.keySequence(speaker, "Down")
    assert lab.lesson.place.beat == 1
    assert "The gradient" in speaker.next_words.markdown
    QTest.keyClicks(speaker, "2\rh4b19\r")
    assert speaker.predicted.markdown == "A. Up (hands: 4)\n\nB. Down (hands: 19)"
    assert speaker.next_words.markdown == "Correct: B. Down (hands: 19)"
    lab.keys("Esc")
    assert (presentation.speaker, lab.window.geometry()) == (None, home)
    assert screen_menu(lab).menuAction().isVisible()
    screen_menu(lab).actions()[0].trigger()
    present(lab)
    assert (lab.window.screen().name(), presentation.speaker.screen().name()) == ("Laptop", "Projector")


def test_a_field_gives_up_the_keys_when_editing_is_switched_off(lab):
    lab.tab("Points")
    present(lab)
    with_bar(lab).click("Edit")
    (field,) = [field for field in lab.visible(QLineEdit) if field.accessibleName() == "New point"]
    field.setFocus()
    with_bar(lab).click("Edit")
    lab.keys("5")
    assert field.text() == ""
