"""A change costs only what it changes, words follow fast moves ten times a second, and at rest all agree."""

from collections import Counter
from functools import partial
from itertools import count

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_app.controls.panel import Panel
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.train.panels.step_card import StepCard
from perceptron_app.features.train.panels.transport import SlimTimeline
from perceptron_app.features.train.panels.weight_log import WeightLogPanel
from perceptron_app.features.train.words.card import step_card
from perceptron_app.shell.menu_bar import Menus
from perceptron_app.shell.pages import page_tabs
from perceptron_app.state import tempo
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.presets import preset
from perceptron_engine.document.document import Document, Page
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.rules.perceptron import Perceptron
from scenes import place_of


class Paints(QObject):
    """Counts the paint events of every widget in the window."""

    def __init__(self):
        super().__init__()
        self.counts = Counter()

    def eventFilter(self, watched, event):
        if event.type() is QEvent.Type.Paint:
            self.counts[type(watched).__name__] += 1
        return False


def painted_by_no_change(lab):
    """At the last of a few tries. Layouts and previews paint a moment after a change, but only once."""
    lab.settle()
    bench, paints = lab.bench, Paints()
    QApplication.instance().installEventFilter(paints)
    for _ in range(10):
        paints.counts.clear()
        bench.changed.emit()
        bench.seek(bench.board.cursor.but())
        bench.look(snap=bench.board.view.snap)
        bench.select(None)
        bench.edit(bench.document.but())
        bench.adjust(bench.document.but())
        bench.playback.pause()
        QTest.qWait(20)
        if not paints.counts:
            break
    QApplication.instance().removeEventFilter(paints)
    return dict(paints.counts)


@pytest.fixture
def still_lab(lab):
    lab.window.preferences.change(animation=False)
    return lab


@pytest.mark.parametrize("is_presenting", [False, True])
@pytest.mark.parametrize("page", [Page.TRAIN, Page.MOONS, Page.BAYES])
def test_a_change_that_changes_nothing_paints_nothing_on_any_tab(still_lab, page, is_presenting):
    lab, bench = still_lab, still_lab.bench
    board = preset("example-2-1")
    moons = bench.document.moons.but(runs=2)
    bench.load(Document(page=page, moons=moons, board=board.with_settings(board.settings.but(average=True))))
    bench.present(is_presenting)
    bench.playback.step()
    for tab in page_tabs(bench).names:
        page_tabs(bench).open(tab)
        assert painted_by_no_change(lab) == {}, tab


def test_nor_on_the_lessons_page_in_a_lesson_in_practice_or_among_pictures(still_lab):
    lab, bench = still_lab, still_lab.bench
    for enter in (
        lambda: bench.turn_to(Page.LESSONS),
        lambda: lab.lesson.start(shipped_lesson("li-hang"), place_of("li-hang", "Another order")),
        bench.toggle_exploring,
        bench.end_lesson,
        lab.practice.toggle,
        lambda: bench.load(Document(board=preset("digits"))),
    ):
        enter()
        assert painted_by_no_change(lab) == {}


@pytest.fixture
def long_run(still_lab):
    dataset = draw_moons(MoonSetup(distance=-4, training_points=200))
    still_lab.bench.load(Document(board=fitted_board(dataset, Perceptron(), {})))
    still_lab.settle()
    still_lab.keys("PgDown")
    return still_lab


def count_refreshes(lab, monkeypatch):
    counts = Counter()

    def counted(follower, refresh):
        counts[type(follower).__name__] += 1
        refresh()

    for follower in (*lab.window.findChildren(Panel), *lab.window.findChildren(Menus)):
        monkeypatch.setattr(follower, "refresh", partial(counted, follower, follower.refresh))
    return counts


@pytest.fixture
def sixty_a_second(monkeypatch):
    """Each move comes a sixtieth of a second after the last, however slow the machine."""
    ticks = count()
    monkeypatch.setattr(tempo, "monotonic", lambda: 1e9 + next(ticks) / 59.5)


def test_a_step_refreshes_neither_the_controls_nor_the_menus(long_run, monkeypatch):
    counts = count_refreshes(long_run, monkeypatch)
    long_run.keys("PgDown")
    assert {"StepCard", "WeightLogPanel", "SlimTimeline"} <= set(counts)
    unrelated = {"Menus", "Pages", "TrainPage", "ToolPalette", "CanvasArea", "SetupLine", "Transport"}
    assert not unrelated & set(counts)


def stale_commands(lab):
    commands = lab.window.menus.commands.items()
    return [command.text for action, command in commands if action.isEnabled() != bool(command.enabled())]


@pytest.mark.parametrize("name", ["example-2-1", "digits"])
def test_no_command_reads_the_cursor(lab, name):
    lab.bench.load(Document(board=preset(name)))
    for key in ("PgDown", "End", "PgUp", "Home", "T", "PgDown", "PgDown"):
        lab.keys(key)
        assert stale_commands(lab) == []


def words_agree(lab):
    frame = lab.bench.frame
    return {
        lab.find(StepCard).words.html == step_card(frame, lab.bench.board),
        lab.find(WeightLogPanel).model.current == frame.updates,
        lab.find(SlimTimeline).place.text() == f"update {frame.updates:,} of {frame.run.updates:,}",
    }


def test_words_follow_fast_steps_ten_times_a_second_and_catch_up(long_run, monkeypatch, sixty_a_second):
    lab, counts = long_run, count_refreshes(long_run, monkeypatch)
    for _ in range(60):
        lab.bench.playback.step()
    assert (counts["SlimTimeline"], counts["StepCard"], counts["WeightLogPanel"]) == (60, 11, 11)
    assert words_agree(lab) == {False}
    lab.qtbot.waitUntil(lambda: not lab.bench.tempo.is_fast)
    assert words_agree(lab) == {True}


def test_any_other_change_brings_the_words_at_once(long_run, sixty_a_second):
    for _ in range(5):
        long_run.bench.playback.step()
    assert words_agree(long_run) == {False}
    long_run.bench.select(0)
    assert words_agree(long_run) == {True}


def test_a_double_press_is_worded_at_once(long_run, sixty_a_second):
    for _ in range(2):
        long_run.bench.playback.step()
        assert words_agree(long_run) == {True}


def test_the_commands_catch_up_with_a_drag(long_run, sixty_a_second):
    lab, bench = long_run, long_run.bench
    start = lab.pixel(*bench.board.dataset.points[0])
    QTest.mousePress(lab.canvas, Qt.MouseButton.LeftButton, pos=start)
    for move in range(1, 6):
        QTest.mouseMove(lab.canvas, lab.pixel(move, move))
    assert bench.tempo.is_fast
    QTest.mouseRelease(lab.canvas, Qt.MouseButton.LeftButton, pos=lab.pixel(5, 5))
    lab.qtbot.waitUntil(lambda: not bench.tempo.is_fast and not bench.run.is_pending)
    assert stale_commands(lab) == []
    assert words_agree(lab) == {True}


@pytest.mark.parametrize(
    ("runs_keep_up", "expected"), [(True, [(7, "run"), (13, "run")]), (False, [(8, "move"), (15, "move")])]
)
def test_in_a_drag_the_words_wait_one_move_for_the_new_run(qapp, sixty_a_second, runs_keep_up, expected):
    parent, due = QObject(), []
    pace = tempo.Tempo(parent)
    for move in range(16):
        pace.count_move(tempo.Haste.DRAG, awaits_result=True)
        due += [(move, "move")] * pace.words_are_due
        if runs_keep_up:
            pace.count_result()
            due += [(move, "run")] * pace.words_are_due
    assert [each for each in due if each[0] > 1] == expected
