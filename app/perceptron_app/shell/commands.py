"""Every command: its menu, its keys, and when it applies."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLineEdit, QPlainTextEdit, QWidget

from perceptron_app.features.lessons.editing.desk import Desk
from perceptron_app.features.lessons.editing.own_lesson import OwnLesson
from perceptron_app.features.lessons.playing import counting, guessing, jumping
from perceptron_app.features.lessons.scenes import stepping
from perceptron_app.features.practice.card import ExerciseDialog
from perceptron_app.features.practice.state import Practice
from perceptron_app.features.train import nudging
from perceptron_app.features.train.compare import can_reorder, compare_orders, open_comparing, stop_comparing
from perceptron_app.features.train.hidden.editor import UnitEditor
from perceptron_app.features.train.picture_panels import show_next_picture
from perceptron_app.i18n import language, tr
from perceptron_app.state import editing
from perceptron_app.state.mode import Hand
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page
from perceptron_engine.formats.log_text import LogFormat
from perceptron_engine.formats.script import has_program
from perceptron_engine.teaching.hand_forms import why_not_by_hand

from . import train_commands
from .exports import Exports
from .files.dialogs import FileDialogs
from .help import About, open_manual
from .menu_bar import Command, Entries, Role, Submenu, When
from .pages import open_next_tab, page_names
from .preferences import Preferences, has_chinese_font
from .presenting.placement import audience_screen, separate_screens
from .presenting.presentation import Presentation

_PRESENT_KEYS = (
    ("Ctrl+Return", "F5", "Shift+F5") if sys.platform == "darwin" else ("F5", "Shift+F5", "Ctrl+Return")
)
"""A menu shows the first. On a Mac, F5 needs fn."""


class Host(Protocol):
    """What the commands need of the window."""

    bench: Workbench
    dialogs: FileDialogs
    exports: Exports
    preferences: Preferences
    presentation: Presentation

    def window(self) -> QWidget: ...
    def close(self) -> bool: ...
    def press_clicker(self, steps: int) -> None: ...
    def toggle_blank(self) -> None: ...
    def show_presets(self) -> None: ...
    def show_search(self) -> None: ...
    def show_shortcuts(self) -> None: ...
    def magnify(self, steps: int) -> None: ...
    def choose_size(self, size: float) -> None: ...
    def choose_language(self, code: str) -> None: ...


def menus(host: Host) -> list[Submenu]:
    return [
        Submenu(tr("&File"), _file(host)),
        Submenu(tr("&Edit"), _edit(host)),
        Submenu(tr("&Run"), _run(host)),
        Submenu(tr("&Teach"), _teach(host)),
        Submenu(tr("&View"), _view(host)),
        Submenu(tr("&Help"), _help(host)),
    ]


def _file(host: Host) -> Entries:
    dialogs = host.dialogs

    def recent() -> Entries:
        entries: Entries = [
            Command(path, partial(dialogs.open, Path(path))) for path in host.preferences.now.recent
        ]
        return entries or [Command(tr("No recent files"), dialogs.ask_open, enabled=lambda: False)]

    return [
        Command(tr("New"), dialogs.new, ("Ctrl+N",)),
        Command(tr("Open…"), dialogs.ask_open, ("Ctrl+O",)),
        Submenu(tr("Open recent"), recent),
        Command(tr("Presets…"), host.show_presets, ("Ctrl+P",)),
        Command(tr("Recover unsaved work…"), partial(dialogs.offer_recovery, True)),
        None,
        Command(tr("Save"), dialogs.save, ("Ctrl+S",)),
        Command(tr("Save as…"), dialogs.save_as, ("Ctrl+Shift+S",)),
        Submenu(tr("Export"), _export(host.bench, host.exports), "export"),
        None,
        Command(tr("Quit"), host.close, ("Ctrl+Q",), role=Role.QUIT),
    ]


def _export(bench: Workbench, exports: Exports) -> Entries:
    when = When(bench)

    def has_run() -> bool:
        """In practice the whole run would be the answers."""
        return bench.is_training and bench.run.value is not None and not bench.board.is_asking

    def has_script() -> bool:
        return has_run() and has_program(bench.board.settings.rule)

    def has_exercise() -> bool:
        is_ready = bench.is_training and bench.run.value is not None
        return is_ready and why_not_by_hand(bench.board.settings) is None

    def has_key() -> bool:
        return has_exercise() and has_run()

    def has_lesson() -> bool:
        is_built_in = bench.document.page is Page.LESSONS and Desk.of(bench).built_in
        return bool(bench.mode.lesson or bench.own_document.lesson or is_built_in)

    log_kinds = ("CSV", "Markdown", "LaTeX", tr("a table for Beamer"))
    return [
        Command(tr("Copy the plot"), exports.copy_plot, ("Ctrl+Shift+C",), when.has_plot),
        Command(tr("A plot as PNG, SVG or PDF…"), exports.plot, ("Ctrl+E",), when.has_plot),
        None,
        Command(
            tr("The lesson as one web page…"), partial(exports.present_lesson, ".html"), enabled=has_lesson
        ),
        Command(tr("The lesson as PDF slides…"), partial(exports.present_lesson, ".pdf"), enabled=has_lesson),
        None,
        Command(tr("The run as one web page…"), partial(exports.run, ".html"), enabled=has_run),
        Command(tr("The run as a GIF…"), partial(exports.run, ".gif"), enabled=has_run),
        Command(tr("The run as PDF slides…"), partial(exports.run, ".pdf"), enabled=has_run),
        Command(tr("The run as a Python script…"), exports.script, enabled=has_script),
        Command(tr("A worksheet as PDF…"), partial(exports.worksheet, False), enabled=has_exercise),
        Command(tr("Its answer key as PDF…"), partial(exports.worksheet, True), enabled=has_key),
        Command(tr("Practice as one web page…"), exports.practice_page, enabled=has_exercise),
        None,
        *(
            Command(tr("The weight log as {kind}…", kind=name), partial(exports.log, kind), enabled=has_run)
            for kind, name in zip(LogFormat, log_kinds, strict=True)
        ),
        None,
        Command(tr("The points as CSV…"), exports.points, enabled=when.has_plot),
        Command(
            tr("Double-moon results as CSV…"),
            exports.moon_results,
            enabled=lambda: bench.document.page is Page.MOONS,
        ),
    ]


def _copy(host: Host) -> None:
    """The selected text or cell, or else the plot."""
    focused = QApplication.focusWidget()
    if isinstance(focused, QLineEdit | QPlainTextEdit):
        focused.copy()
    elif isinstance(focused, QAbstractItemView):
        focused.keyPressEvent(
            QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
        )
    elif host.bench.document.page is not Page.LESSONS:
        host.exports.copy_plot()


def _edit(host: Host) -> Entries:
    bench = host.bench
    return [
        Command(tr("Undo"), bench.undo, ("Ctrl+Z",), lambda: bench.history.past),
        Command(tr("Redo"), bench.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), lambda: bench.history.future),
        Command(tr("Copy"), partial(_copy, host), ("Ctrl+C",), role=Role.COPY),
        Command(tr("Paste a table"), host.dialogs.paste, ("Ctrl+V",), role=Role.PASTE),
        *train_commands.points(bench, host.window()),
    ]


def _run(host: Host) -> Entries:
    bench, when = host.bench, When(host.bench)
    can_compare = when.training_off_slide

    def steps() -> bool:
        return bench.mode.is_on_stage or stepping.can_step(bench)

    def runs() -> bool:
        """On a slide, only the script moves the run."""
        return steps() and not bench.mode.scene

    def has_sheet() -> bool:
        return when.training_off_slide() if bench.mode.is_on_stage else when.has_plot()

    def can_compare_orders() -> bool:
        board = bench.board
        return can_compare() and not (board.is_asking or board.shown_rival) and can_reorder(board)

    return [
        Command(tr("Step"), partial(host.press_clicker, 1), ("Right", "PgDown"), steps, stage_keys=("Down",)),
        Command(tr("Back"), partial(host.press_clicker, -1), ("Left", "PgUp"), steps, stage_keys=("Up",)),
        Command(tr("Play or pause"), partial(stepping.toggle_play, bench), ("Space",), runs),
        Command(tr("Start"), partial(stepping.step, bench, -stepping.FAR), ("Home",), runs),
        Command(tr("End"), partial(stepping.step, bench, stepping.FAR), ("End",), runs),
        None,
        *train_commands.pace(bench),
        Command(tr("Settings…"), bench.open_sheet, ("Ctrl+,",), has_sheet),
        Command(tr("Compare with another order"), partial(compare_orders, bench), enabled=can_compare_orders),
        Command(tr("Compare with another set-up…"), partial(open_comparing, bench), enabled=can_compare),
        Command(
            tr("Stop comparing"),
            partial(stop_comparing, bench),
            enabled=lambda: bench.is_training and bench.board.shown_rival,
        ),
    ]


def _set_homework(host: Host) -> None:
    from perceptron_app.features.homework.dialog import HomeworkDialog

    HomeworkDialog(host.bench, host.dialogs.folder, host.window()).open()


def _mark_homework(host: Host) -> None:
    from perceptron_app.features.marking.dialog import MarkDialog

    MarkDialog(host.bench, host.dialogs.folder, host.window()).open()


def _teach(host: Host) -> Entries:
    return [*_presenting(host), None, *_lesson(host), None, *_practice(host)]


def _presenting(host: Host) -> Entries:
    bench, when, units = host.bench, When(host.bench), UnitEditor.of(host.bench)

    def can_escape() -> bool:
        mode = bench.mode
        return bool(
            mode.is_presenting or mode.scene or bench.is_sheet_open or bench.selection or units.selected
        )

    def escape() -> None:
        if units.selected:
            units.select(None)
        elif bench.is_sheet_open and not bench.mode.scene:
            bench.open_sheet(False)
        elif bench.mode.is_presenting:
            bench.present(False)
        elif bench.mode.scene:
            bench.end_lesson()
        else:
            bench.select(None)

    def choose_screen(name: str) -> None:
        host.preferences.change(screen=name)
        host.presentation.follow_screens()

    def screens() -> Entries:
        chosen = audience_screen(host.preferences.now.screen).name()
        return [
            Command(
                f"{screen.name()}  ({screen.size().width()} × {screen.size().height()})",
                partial(choose_screen, screen.name()),
                checked=partial(chosen.__eq__, screen.name()),
            )
            for screen in separate_screens()
        ]

    def hand(text: str, which: Hand, key: str, applies: Callable[[], bool]) -> Command:
        return Command(
            text, partial(bench.toggle_hand, which), (key,), applies, lambda: bench.mode.hand is which
        )

    return [
        Command(tr("Present"), partial(bench.present, True), _PRESENT_KEYS),
        Submenu(tr("Present on"), screens, shown=lambda: len(separate_screens()) > 1),
        Command(tr("Stop presenting, end the lesson, or deselect"), escape, ("Esc",), can_escape),
        Command(tr("Blank the screen"), host.toggle_blank, (".", "B"), when.presenting),
        hand(tr("Pen"), Hand.PEN, "D", when.presenting),
        Command(tr("Erase ink"), host.presentation.ink.erase, ("C",), when.presenting),
        hand(
            tr("Edit while presenting"), Hand.EDIT, "M", lambda: bench.mode.guards_work and when.off_slide()
        ),
    ]


def _lesson(host: Host) -> Entries:
    bench, when = host.bench, When(host.bench)
    can_count, can_guess = partial(counting.can_count, bench), partial(guessing.can_guess, bench)
    explore = " / ".join((tr("Explore"), tr("Back to the lesson")))
    return [
        Command(tr("Add the current state as a scene"), OwnLesson.of(bench).add_scene, ("Ctrl+K",)),
        Command(explore, bench.toggle_exploring, ("E",), when.in_lesson),
        Command(tr("Go on in the lesson"), partial(host.press_clicker, 1), ("Space",), when.on_slide),
        Command(tr("All scenes"), partial(jumping.toggle_overview, bench), ("O",), when.on_slide),
        Command(tr("Count hands"), partial(counting.count_hands, bench), ("H",), can_count),
        Command(tr("Place the class’s line"), partial(guessing.hold_next_handle, bench), ("L",), can_guess),
        Command(tr("End lesson"), bench.end_lesson, enabled=when.in_lesson),
    ]


def _practice(host: Host) -> Entries:
    bench, when, practice = host.bench, When(host.bench), Practice.of(host.bench)

    def is_asked() -> bool:
        return bench.is_training and practice.asks_yes_or_no

    return [
        Command(tr("Practice"), practice.toggle, ("Ctrl+R",), when.outside_lesson, lambda: practice.is_on),
        Command(
            tr("New exercise…"),
            lambda: ExerciseDialog(bench, host.window()).open(),
            enabled=when.outside_lesson,
        ),
        Command(
            tr("Save as a practice file…"),
            host.exports.practice_file,
            enabled=lambda: bench.is_training and practice.can_be_handed_out,
        ),
        Command(tr("Answer: a mistake"), partial(practice.answer_test, True), ("Y",), is_asked),
        Command(tr("Answer: no mistake"), partial(practice.answer_test, False), ("N",), is_asked),
        None,
        Command(tr("Set homework…"), partial(_set_homework, host), enabled=when.outside_lesson),
        Command(tr("Mark homework…"), partial(_mark_homework, host), enabled=when.outside_lesson),
    ]


def _view(host: Host) -> Entries:
    bench, when, preferences = host.bench, When(host.bench), host.preferences

    def switch(text: str, key: str) -> Command:
        def is_on() -> bool:
            return bool(getattr(preferences.now, key))

        return Command(text, lambda: preferences.change(**{key: not is_on()}), checked=is_on)

    def languages() -> Entries:
        # Each in its own script, so that it can be found from the other.
        names = {"en": "English", "zh": "中文" if has_chinese_font() else "Chinese"}
        translated = {"en": tr("English"), "zh": tr("Chinese")}
        return [
            Command(
                name,
                partial(host.choose_language, code),
                checked=partial(code.__eq__, language()),
                words=(translated[code],),
            )
            for code, name in names.items()
        ]

    return [
        *(
            Command(name, partial(bench.turn_to, page), (f"Ctrl+{number}",), when.off_slide)
            for number, (page, name) in enumerate(page_names().items(), 1)
        ),
        None,
        Command(tr("Next view"), partial(show_next_picture, bench), ("V",), when.training_off_slide),
        Command(
            tr("Next tab"),
            partial(open_next_tab, bench),
            ("S",),
            lambda: when.has_plot() and when.off_slide(),
        ),
        Submenu(
            tr("Pictures"),
            train_commands.pictures(bench, host.window()),
            shown=lambda: bench.board.dataset.picture_side > 0,
        ),
        Submenu(tr("Marks"), train_commands.marks(bench)),
        Command(tr("Fit the points"), partial(editing.fit, bench), ("F",), when.training),
        Command(tr("Zoom in"), partial(nudging.zoom, bench, 1.25), ("+", "="), when.training),
        Command(tr("Zoom out"), partial(nudging.zoom, bench, 0.8), ("-",), when.training),
        None,
        Command(tr("Everything larger"), partial(host.magnify, 1), ("Ctrl++", "Ctrl+=")),
        Command(tr("Everything smaller"), partial(host.magnify, -1), ("Ctrl+-",)),
        Command(tr("Usual size"), partial(host.choose_size, 1), ("Ctrl+0",)),
        switch(tr("Dark theme"), "dark"),
        switch(tr("Animation"), "animation"),
        Submenu(tr("Language"), languages),
    ]


def _help(host: Host) -> Entries:
    return [
        Command(tr("Search…"), host.show_search, ("Ctrl+F",), When(host.bench).off_slide),
        Command(tr("Manual"), partial(open_manual, host.bench, host.window())),
        Command(tr("Shortcuts"), host.show_shortcuts, ("F1",)),
        None,
        Command(tr("About Perceptron Lab"), lambda: About(host.window()).open(), role=Role.ABOUT),
    ]
