"""One scenario in the real window, for `gap_speed`. It prints the event loop's gaps as JSON."""

import json
import sys
import time
from fractions import Fraction
from functools import partial
from pathlib import Path

from scenarios import load_moons, opened_window, peak_megabytes, settle, wait_until

# isort: split
import numpy as np
from made_up import large_digits, noisy_table, tied
from PySide6.QtCore import QEventLoop, QSize, Qt, QTimer
from PySide6.QtWidgets import QApplication

from perceptron_app.export import sheets
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.homework.dialog import HomeworkDialog
from perceptron_app.features.lessons.editing.own_lesson import OwnLesson
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.scenes.scripts import script_of
from perceptron_app.features.marking.dialog import MarkDialog
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.train.slides import Slides
from perceptron_app.state.computations import NO_OVERLAYS
from perceptron_app.state.editing import fitted_board, remove_selected
from perceptron_app.state.playback import SPEEDS
from perceptron_app.state.presets import preset
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document import point_edits
from perceptron_engine.document.document import Document, LessonSource, Page
from perceptron_engine.document.point_edits import Which
from perceptron_engine.formats.saved import encode
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.moons.studies import Study
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.settings import Form, Order
from perceptron_engine.runs.timeline import Unit

sys.path.append(str(Path(__file__).parents[1]))  # For the tests' own helpers.


def idle(milliseconds):
    """Unlike `QTest.qWait`, this lets the worker have the interpreter."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def gaps(bench, start, is_done=None):
    """How late a 5 ms timer runs, from `start` until the worker is idle.

    On a busy machine the clock also counts other programs' turns, so each gap is given a second time,
    cut to the CPU time that this process had within it.
    """
    ticks, timer = [], QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)

    def tick():
        ticks.append((time.perf_counter(), time.process_time()))

    timer.timeout.connect(tick)
    timer.start()
    tick()
    start()
    wait_until(is_done or (lambda: True))
    settle(bench)
    idle(50)
    lengths = 1000 * np.diff(ticks, axis=0)
    clock, own = lengths[:, 0], lengths.min(axis=1)
    return {
        "p99": np.percentile(clock, 99),
        "worst": clock.max(),
        "own_p99": np.percentile(own, 99),
        "own_worst": own.max(),
        "seconds": clock.sum() / 1000,
        "megabytes": peak_megabytes(),
    }


def sweep(window, folder):
    bench = window.bench
    MoonBench.of(bench).edit(MoonBench.of(bench).lab.but(runs=30))
    bench.turn_to(Page.MOONS)
    settle(bench)

    def start():
        MoonBench.of(bench).look(study=Study.SWEEP)
        QTimer.singleShot(2000, lambda: (bench.turn_to(Page.TRAIN), bench.playback.toggle()))

    return gaps(bench, start)


def import_(window, folder):
    path, dataset = folder / "million.csv", draw_moons(MoonSetup(distance=-4, training_points=1_000_000))
    np.savetxt(path, np.column_stack([dataset.points, dataset.labels]), "%g", ",")

    def is_loaded():
        dialog = QApplication.activeModalWidget()
        if dialog and dialog.open_button.isEnabled():
            dialog.accept()
        return len(window.bench.board.dataset) == len(dataset)

    return gaps(window.bench, partial(window.dialogs.open, path), is_loaded)


def export(window, folder):
    bench = window.bench
    load_moons(bench, 1000)
    pages = Slides(bench.board, bench.plane, bench.run.value, NO_OVERLAYS).pages(Unit.UPDATE, 0, 100)
    painter = WindowThread(window)

    def pieces(progress):
        return [sheets.gif(pages, QSize(1280, 720), 1, progress, painter)]

    return gaps(bench, partial(window.files.export, folder / "run.gif", pieces))


def save(window, folder):
    load_moons(window.bench, 1_000_000, 1)
    path = folder / "big.perceptron"
    return gaps(window.bench, lambda: window.files.save(path, partial(window.dialogs.open, path)))


def playing_through(bench, dataset, settings):
    """Loading, training, the verdict, and then a few seconds of playback."""
    played = []

    def start():
        bench.load_example(fitted_board(dataset, settings, {}))
        wait_until(lambda: bench.frame)
        bench.playback.set_speed(SPEEDS[-2])
        QTimer.singleShot(100, partial(bench.playback.to_visit, bench.frame.run.visits // 2))
        QTimer.singleShot(600, bench.playback.toggle)
        QTimer.singleShot(3000, lambda: (bench.playback.pause(), played.append(True)))

    return gaps(bench, start, lambda: played)


def ties(window, folder):
    settings = Perceptron(eta=Fraction(1, 10), order=Order.SHUFFLE, max_epochs=400_000)
    return playing_through(window.bench, tied(50), settings)


def wide(window, folder):
    return playing_through(window.bench, noisy_table(10_000, 784, 0, 255), Perceptron())


def in_turn(bench, *actions):
    """Each action once the window has settled from the last."""

    def start():
        for action in actions:
            action()
            settle(bench)
            idle(30)

    return gaps(bench, start)


def epochs(window, folder):
    bench, moons = window.bench, MoonBench.of(window.bench)
    bench.turn_to(Page.MOONS)
    moons.edit(moons.lab.but(runs=2))
    settle(bench)
    return in_turn(
        bench,
        partial(moons.edit_setup, {"distance": -4, "epochs": 100_000, "training_points": 200}),
        partial(moons.show_epoch, 50_000),
        partial(moons.compare, True),
        partial(moons.look, study=Study.SEEDS, active=0),
    )


def show_panel(bench, panel):
    bench.edit_board(bench.board.but(view=bench.board.view.but(panel=panel)))


def listed(window, folder):
    bench = window.bench
    show_panel(bench, "rule")
    settle(bench)
    board = bench.board.with_settings(Perceptron(order=Order.LISTED, listed=(1, 2, 3) * 100_000))
    return in_turn(bench, partial(bench.edit_board, board), bench.playback.step, bench.playback.to_end)


def words(window, folder):
    """Half a million letters in each text that a file can hold."""
    bench, long = window.bench, "A long note. " * 40_000
    text, lines = {"en": long}, {"en": long.replace(". ", ".\n")}
    dataset = Dataset.of([[0, 0], [1, 1]], [1, -1], (long, long + "x"), (long, long + "y"))
    question = f"::: {{.question}}\n{long}\n\n{long}\n:::"
    scenes = (f"## {long}\n\n{body['en']}\n\n{question}\n" for body in (text, lines))
    source = LessonSource(texts={"en": "\n".join(scenes)})
    script = script_of(source)
    return in_turn(
        bench,
        partial(bench.edit_board, bench.board.but(note=text)),
        partial(bench.edit_board, bench.board.but(note=lines)),
        partial(bench.edit_board, bench.board.but(title=text, note=text)),
        partial(bench.edit_board, bench.board.with_points(dataset)),
        partial(show_panel, bench, "points"),
        partial(bench.edit_own_lesson, source),
        partial(bench.turn_to, Page.LESSONS),
        partial(Lesson.of(bench).start, script, 0),
        partial(Lesson.of(bench).start, script, 1),
    )


def dual(window, folder):
    bench = window.bench
    bench.load_example(fitted_board(noisy_table(200, 2000, 4, 1), Perceptron(form=Form.DUAL), {}))
    settle(bench)
    return in_turn(
        bench, partial(show_panel, bench, "dual"), *[bench.playback.step] * 10, bench.playback.to_end
    )


def play(bench, milliseconds):
    bench.playback.set_speed(SPEEDS[-2])
    bench.playback.toggle()
    idle(milliseconds)
    bench.playback.pause()


def digits(window, folder):
    bench = window.bench
    return in_turn(
        bench,
        lambda: bench.load_example(preset("digits")),
        partial(play, bench, 3000),
        bench.playback.to_end,
    )


def saved_large(folder):
    """MNIST's size, with a sixth as many test points."""
    path, pictures = folder / "large.perceptron", large_digits(70_000).as_pictures(28)
    board = fitted_board(pictures.taken(slice(60_000)), Multiclass(passes=1), {}, (300, 400))
    with path.open("wb") as file:
        file.writelines(encode(Document(board=board.with_test(pictures.taken(slice(60_000, None))))))
    return path


def large(window, folder):
    bench, path = window.bench, saved_large(folder)
    steps = [bench.playback.step] * 6
    return in_turn(
        bench,
        partial(window.dialogs.open, path),
        *steps,
        partial(bench.look, pictures=("plane",), panel="test"),
        partial(bench.playback.step, 1000),
        *steps,
        partial(bench.select, 7),
        partial(remove_selected, bench),
        bench.undo,
        partial(window.dialogs.open, path),
    )


def editing(window, folder):
    """Every kind of edit and its undo, beside the pictures and then on the plane."""
    bench = window.bench
    window.dialogs.open(saved_large(folder))
    settle(bench)
    bench.playback.step(1000)

    def edit(change, *arguments):
        return lambda: bench.edit_board(change(bench.board, *arguments))

    def drag():
        for level in range(20):
            bench.edit_board(point_edits.moved(bench.board, Which(9), {300: level, 400: level}), drag)
            idle(16)

    edits = [
        edit(point_edits.moved, Which(59_999), {5: 17}),
        edit(point_edits.flipped, Which(7)),
        edit(point_edits.added, bench.plane.embed(9, 9), 3),
        edit(point_edits.erased, [7]),
        edit(point_edits.moved, Which(3, is_test=True), {5: 17}),
        edit(point_edits.added, bench.plane.embed(9, 9), 3, True),
        edit(point_edits.erased, [], [7]),
        drag,
        *[bench.undo] * 8,
        bench.redo,
        bench.undo,
    ]
    figures = []
    for picture, panel in (("pictures", "test"), ("plane", "points")):
        in_turn(bench, partial(bench.look, pictures=(picture,), panel=panel))
        figures.append(in_turn(bench, *edits))
    worst = {name: max(each[name] for each in figures) for name in figures[0]}
    return worst | {"seconds": sum(each["seconds"] for each in figures)}


def lesson(window, folder):
    bench, player = window.bench, Lesson.of(window.bench)
    return in_turn(
        bench,
        partial(bench.turn_to, Page.LESSONS),
        partial(OwnLesson.of(bench).with_lesson, "beyond", player.start),
        *[player.forward] * 10,
    )


def homework(window, folder):
    """Setting 120 exercises, and marking an answer to each."""
    from answer_tables import key_rows, text_of

    bench, answers = window.bench, folder / "answers"
    answers.mkdir()

    def front():
        return QApplication.activeModalWidget()

    def hand_in():
        exercises = bench.open_set.homework
        for student in exercises.students:
            problem = (exercises.settings, exercises.dataset(student))
            (answers / f"{student.label}.csv").write_text(text_of(*problem, key_rows(*problem)))
            QApplication.processEvents()

    figures = in_turn(
        bench,
        lambda: HomeworkDialog(bench, folder, window).open(),
        lambda: front()._change({"count": 120}),
        lambda: front()._write(folder),
        hand_in,
        lambda: MarkDialog(bench, folder, window).open(),
        lambda: front()._open(answers),
    )
    assert len(front().results) == 120
    front().close_without_asking()
    return figures


def compile_(window, folder):
    return gaps(window.bench, lambda: (window.bench.warm_up(), window.bench.playback.toggle()))


SCENARIOS = {
    work.__name__.rstrip("_"): work
    for work in (
        *(sweep, import_, export, save, ties, wide, epochs, listed, words, dual),
        *(digits, large, editing, lesson, homework, compile_),
    )
}

if __name__ == "__main__":
    name, folder = sys.argv[1], Path(sys.argv[2])
    main = opened_window(folder / name, is_warm=name != "compile")
    print(json.dumps(SCENARIOS[name](main, folder)))
    main.close_without_asking()
