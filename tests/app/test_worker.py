import threading

from PySide6.QtTest import QTest

from perceptron_app.controls.activity import Activity
from perceptron_app.state import results
from perceptron_app.state.derived import Derived


def start_endless_run(lab):
    lab.preset("Double moon, d = −4")
    board = lab.bench.board
    settings = board.settings.but(order=type(board.settings.order).RANDOM_MISTAKE, max_epochs=10_000_000)
    lab.bench.edit_board(board.but(settings=settings))


def test_a_long_run_shows_progress_and_can_be_cancelled(lab, qtbot):
    start_endless_run(lab)
    activity = lab.window.findChild(Activity)
    qtbot.waitUntil(lambda: activity.cancel.isVisible() and activity.bar.value() > 0, timeout=60_000)
    assert lab.bench.frame is None
    lab.click(activity.cancel)
    assert "Cancelled" in lab.words
    assert len(lab.points) == 1000
    lab.keys("Ctrl+Z")
    assert lab.bench.frame.run.epochs == 50


def test_closing_in_mid_run_leaves_no_thread(lab, qtbot):
    start_endless_run(lab)
    qtbot.waitUntil(lambda: lab.bench.worker.jobs["train"].share > 0, timeout=60_000)
    lab.window.close_without_asking()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("perceptron")]


def test_a_result_that_is_already_on_its_way_is_dropped_after_a_newer_request(lab):
    derived, finished, shown = Derived(lab.bench.worker, "test", ""), threading.Event(), []
    derived.changed.connect(lambda: shown.append(derived.value))
    derived.request(1, lambda job: finished.set() or "stale")
    finished.wait()
    QTest.qSleep(20)
    derived.request(2, lambda job: "fresh")
    lab.settle()
    assert [value for value in shown if value] == ["fresh"]


def test_a_failure_becomes_a_message_and_keeps_the_data(lab, monkeypatch):
    def break_down(*_):
        assert threading.current_thread() is not threading.main_thread()
        raise MemoryError("no room")

    monkeypatch.setattr(results, "train", break_down)
    lab.set_rule("eta", "2")
    assert "Something went wrong (MemoryError('no room'))" in lab.words
    assert len(lab.points) == 3
    assert isinstance(lab.failures.pop(), MemoryError)
