"""The Teach menu."""

from collections.abc import Callable
from functools import partial

from perceptron_app.features.lessons.state import Lesson, shows_slide
from perceptron_app.features.practice.card import ExerciseDialog
from perceptron_app.features.practice.state import Practice
from perceptron_app.features.train.hidden.editing import UnitEditor
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Hand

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
        return Command(text, partial(bench.toggle_hand, which), (key,), applies, lambda: bench.hand is which)

    return [
        Command(tr("Present"), partial(bench.present, True), ("F5", "Shift+F5")),
        Submenu(tr("Present on"), screens, shown=lambda: len(separate_screens()) > 1),
        Command(
            tr("Stop presenting, or deselect"),
            lambda: units.select(None) if units.selected else host.escape(),
            ("Esc",),
            lambda: bench.is_presenting or bench.selection is not None or units.selected,
        ),
        Command(tr("Blank the screen"), host.toggle_blank, (".", "B"), lambda: bench.is_presenting),
        hand(tr("Pen"), Hand.PEN, "D", lambda: bench.is_presenting),
        Command(tr("Erase ink"), host.presentation.ink.erase, ("C",), lambda: bench.is_presenting),
        hand(
            tr("Edit while presenting"),
            Hand.EDIT,
            "M",
            lambda: bench.is_presenting and bench.is_on_stage and not shows_slide(bench),
        ),
        None,
        Command(tr("Add the current state as a scene"), lesson.add_scene, ("Ctrl+K",)),
        Command(
            " / ".join((tr("Explore"), tr("Back to the lesson"))),
            lambda: lesson.come_back() if lesson.is_exploring else lesson.explore(),
            ("E",),
            lambda: lesson.is_on,
        ),
        Command(tr("End lesson"), lesson.stop, enabled=lambda: lesson.is_on),
        None,
        Command(
            tr("Practice"), practice.toggle, ("Ctrl+R",), lambda: not lesson.is_on, lambda: practice.is_on
        ),
        Command(
            tr("New exercise…"),
            lambda: ExerciseDialog(bench, host.window()).open(),
            enabled=lambda: not lesson.is_on,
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
            enabled=lambda: not lesson.is_on,
        ),
        Command(
            tr("Mark homework…"),
            partial(_mark_homework, host),
            enabled=lambda: not lesson.is_on,
        ),
    ]
