"""The Edit menu."""

from collections.abc import Callable
from functools import partial

from perceptron_app.features.importing.opening import change_columns
from perceptron_app.features.train import nudging
from perceptron_app.features.train.class_choice import take_class
from perceptron_app.features.train.hidden.editing import UnitEditor
from perceptron_app.features.train.testing.choices import Choice, Testing
from perceptron_app.i18n import tr
from perceptron_app.state import editing
from perceptron_engine.data.dataset import MAX_CLASSES

from .host import Host
from .menu_bar import Command, Entries, Submenu


def _testing(host: Host, is_editable: Callable[[], bool]) -> Entries:
    testing = Testing.of(host.bench)

    def command(choice: Choice) -> Command:
        return Command(
            choice.text, choice.run, (), lambda: is_editable() and choice.enabled(), choice.checked
        )

    return [command(choice) for choice in testing.choices(host.window())]


def edit_commands(host: Host) -> Entries:
    bench, units = host.bench, UnitEditor.of(host.bench)

    def training() -> bool:
        return bench.is_training and bench.mode.can_edit and not bench.mode.shows_slide

    def selected() -> bool:
        return training() and bench.selection is not None

    def flip() -> None:
        if grip := units.selected:
            units.flip(grip.unit)
        else:
            editing.flip(bench, bench.selection)

    def class_command(number: int) -> Command:
        return Command(
            tr("Class {name}", name=number + 1),
            partial(take_class, bench, number),
            (str((number + 1) % 10),),
            lambda: training() and number < bench.classes_in_reach,
            lambda: bench.class_number == number,
        )

    directions = (
        (tr("Leftward"), "Left", -1, 0),
        (tr("Rightward"), "Right", 1, 0),
        (tr("Upward"), "Up", 0, 1),
        (tr("Downward"), "Down", 0, -1),
    )
    shifts: Entries = [
        Command(name, partial(nudging.shift, bench, *way), (f"Shift+{key}",), lambda: bench.is_training)
        for name, key, *way in directions
    ]
    return [
        Command(tr("Undo"), bench.undo, ("Ctrl+Z",), lambda: bench.history.past),
        Command(tr("Redo"), bench.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), lambda: bench.history.future),
        Command(tr("Paste a table"), host.dialogs.paste, ("Ctrl+V",)),
        Command(
            tr("Columns, classes and Standardise…"),
            partial(change_columns, bench, host.window()),
            enabled=lambda: training() and len(bench.board.dataset),
        ),
        Submenu(tr("Test points"), _testing(host, training)),
        None,
        Command(tr("Add a point"), partial(nudging.add_at_centre, bench), ("A",), training),
        Submenu(tr("Class to add"), [class_command(number) for number in range(MAX_CLASSES)]),
        Command(tr("Select the next point"), partial(nudging.select_next, bench, 1), ("]",), training),
        Command(tr("Select the previous point"), partial(nudging.select_next, bench, -1), ("[",), training),
        Command(
            tr("Select the next hidden unit or handle"),
            units.select_next,
            ("H",),
            lambda: training() and units.movable,
        ),
        Submenu(tr("Move a point, or pan"), shifts),
        Command(
            tr("Flip the selected point"), flip, ("X",), lambda: selected() or (training() and units.selected)
        ),
        Command(
            tr("Correct the selected point next"),
            lambda: editing.pick(bench, bench.selected),
            ("P",),
            lambda: training() and bench.selected is not None,
        ),
        Command(
            tr("Remove the selected point"),
            partial(editing.remove_selected, bench),
            ("Del", "Backspace"),
            selected,
        ),
        None,
        Command(
            tr("Redraw the random points"),
            partial(editing.redraw, bench),
            ("R",),
            lambda: training() and bench.board.recipe,
        ),
        Command(
            tr("Clear the canvas"),
            partial(editing.clear, bench),
            ("Ctrl+L",),
            lambda: training() and len(bench.board.dataset),
        ),
    ]
