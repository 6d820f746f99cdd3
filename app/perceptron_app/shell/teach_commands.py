"""The Teach menu."""

from collections.abc import Callable
from functools import partial

from perceptron_app.features.lessons.state import Lesson
from perceptron_app.features.practice.card import ExerciseDialog
from perceptron_app.features.practice.state import Practice
from perceptron_app.features.train.hidden.editing import UnitEditor
from perceptron_app.i18n import tr
from perceptron_app.state.mode import Hand

from .host import Host
from .menu_bar import Command, Entries, Submenu
from .presenting.screens import audience_screen, separate_screens


def _set_homework(host: Host) -> None:
    from perceptron_app.features.homework.dialog import HomeworkDialog

    HomeworkDialog(host.bench, host.dialogs.folder, host.window()).open()


def _mark_homework(host: Host) -> None:
    from perceptron_app.features.marking.dialog import MarkDialog

    MarkDialog(host.bench, host.dialogs.folder, host.window()).open()


def teach_commands(host: Host) -> Entries:
    bench, lesson, practice = host.bench, Lesson.of(host.bench), Practice.of(host.bench)
    units = UnitEditor.of(bench)

    def is_asked() -> bool:
        return bench.is_training and practice.asks_yes_or_no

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
        Command(tr("Present"), partial(bench.present, True), ("F5", "Shift+F5")),
        Submenu(tr("Present on"), screens, shown=lambda: len(separate_screens()) > 1),
        Command(
            tr("Stop presenting, or deselect"),
            lambda: units.select(None) if units.selected else host.escape(),
            ("Esc",),
            lambda: bench.mode.is_presenting or bench.selection is not None or units.selected,
        ),
        Command(tr("Blank the screen"), host.toggle_blank, (".", "B"), lambda: bench.mode.is_presenting),
        hand(tr("Pen"), Hand.PEN, "D", lambda: bench.mode.is_presenting),
        Command(tr("Erase ink"), host.presentation.ink.erase, ("C",), lambda: bench.mode.is_presenting),
        hand(
            tr("Edit while presenting"),
            Hand.EDIT,
            "M",
            lambda: bench.mode.is_for_audience and not bench.mode.shows_slide,
        ),
        None,
        Command(tr("Add the current state as a scene"), lesson.add_scene, ("Ctrl+K",)),
        Command(
            " / ".join((tr("Explore"), tr("Back to the lesson"))),
            bench.toggle_exploring,
            ("E",),
            lambda: bench.mode.lesson,
        ),
        Command(tr("End lesson"), bench.end_lesson, enabled=lambda: bench.mode.lesson),
        None,
        Command(
            tr("Practice"),
            practice.toggle,
            ("Ctrl+R",),
            lambda: not bench.mode.lesson,
            lambda: practice.is_on,
        ),
        Command(
            tr("New exercise…"),
            lambda: ExerciseDialog(bench, host.window()).open(),
            enabled=lambda: not bench.mode.lesson,
        ),
        Command(
            tr("Save as a practice file…"),
            host.exports.practice_file,
            enabled=lambda: bench.is_training and practice.can_be_handed_out,
        ),
        Command(tr("Answer: a mistake"), partial(practice.answer_test, True), ("Y",), is_asked),
        Command(tr("Answer: no mistake"), partial(practice.answer_test, False), ("N",), is_asked),
        None,
        Command(
            tr("Set homework…"),
            partial(_set_homework, host),
            enabled=lambda: not bench.mode.lesson,
        ),
        Command(
            tr("Mark homework…"),
            partial(_mark_homework, host),
            enabled=lambda: not bench.mode.lesson,
        ),
    ]
