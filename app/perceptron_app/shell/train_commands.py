"""The Train page's points, tools, pace, marks and pictures as commands, for the keyboard and the search."""

from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.transport import speed_name
from perceptron_app.features.importing.opening import change_columns
from perceptron_app.features.train import nudging
from perceptron_app.features.train.class_choice import take_class
from perceptron_app.features.train.hidden.editor import UnitEditor
from perceptron_app.features.train.panels.layer_menu import layer_names, toggle_layer, why_fixed
from perceptron_app.features.train.panels.tool_palette import SNAPS, has_meaning, rare_tools, toggle_tool
from perceptron_app.features.train.panels.transport import stride_names
from perceptron_app.features.train.pictures import shown_pictures
from perceptron_app.features.train.pixels.clicks import ClickHandler
from perceptron_app.features.train.pixels.gallery import EARLIER, LATER
from perceptron_app.features.train.pixels.scoring import offers_average
from perceptron_app.features.train.testing import Choice, Testing
from perceptron_app.i18n import tr
from perceptron_app.state import editing
from perceptron_app.state.playback import SPEEDS
from perceptron_app.state.workbench import Tool, Workbench
from perceptron_engine.data.dataset import MAX_CLASSES
from perceptron_engine.document.board import Board

from .menu_bar import Command, Entries, Submenu, When, options


def points(bench: Workbench, window: QWidget) -> Entries:
    when, units = When(bench), UnitEditor.of(bench)

    def has_points() -> bool:
        return when.editing() and len(bench.board.dataset) > 0

    def has_selection() -> bool:
        return when.editing() and bench.selection is not None

    def can_flip() -> bool:
        return when.editing() and bool(bench.selection or units.selected)

    def flip() -> None:
        if grip := units.selected:
            units.flip(grip.unit)
        else:
            editing.flip(bench, bench.selection)

    def test_command(choice: Choice) -> Command:
        return Command(
            choice.text, choice.run, (), lambda: when.editing() and choice.enabled(), choice.checked
        )

    def class_command(number: int) -> Command:
        return Command(
            tr("Class {name}", name=number + 1),
            partial(take_class, bench, number),
            (str((number + 1) % 10),),
            lambda: when.editing() and number < bench.classes_in_reach,
            lambda: bench.class_number == number,
        )

    select, shift = partial(nudging.select_next, bench), partial(nudging.shift, bench)
    shifts: Entries = [
        Command(tr("Leftward"), partial(shift, -1, 0), ("Shift+Left",), when.training),
        Command(tr("Rightward"), partial(shift, 1, 0), ("Shift+Right",), when.training),
        Command(tr("Upward"), partial(shift, 0, 1), ("Shift+Up",), when.training),
        Command(tr("Downward"), partial(shift, 0, -1), ("Shift+Down",), when.training),
    ]
    return [
        Command(
            tr("Columns, classes and Standardise…"),
            partial(change_columns, bench, window),
            enabled=has_points,
        ),
        Submenu(tr("Test points"), [test_command(choice) for choice in Testing.of(bench).choices(window)]),
        None,
        Submenu(tr("Tools"), _tools(bench)),
        Command(tr("Add a point"), partial(nudging.add_at_centre, bench), ("A",), when.editing),
        Submenu(tr("Class to add"), [class_command(number) for number in range(MAX_CLASSES)]),
        Command(tr("Select the next point"), partial(select, 1), ("]",), when.editing),
        Command(tr("Select the previous point"), partial(select, -1), ("[",), when.editing),
        Command(
            tr("Select the next hidden unit or handle"),
            units.select_next,
            ("H",),
            lambda: when.editing() and units.movable,
        ),
        Submenu(tr("Move a point, or pan"), shifts),
        Command(tr("Flip the selected point"), flip, ("X",), can_flip),
        Command(
            tr("Correct the selected point next"),
            lambda: editing.pick(bench, bench.selected),
            ("P",),
            lambda: when.editing() and bench.selected is not None,
        ),
        Command(
            tr("Remove the selected point"),
            partial(editing.remove_selected, bench),
            ("Del", "Backspace"),
            has_selection,
        ),
        None,
        Command(
            tr("Redraw the random points"),
            partial(editing.redraw, bench),
            ("R",),
            lambda: when.editing() and bench.board.recipe,
        ),
        Command(tr("Clear the canvas"), partial(editing.clear, bench), ("Ctrl+L",), has_points),
    ]


def _tools(bench: Workbench) -> Entries:
    when = When(bench)
    tools = options(
        {Tool.ERASE: tr("Erase")} | {tool: name for tool, (name, _) in rare_tools().items()},
        partial(toggle_tool, bench),
        is_chosen=lambda tool: bench.tool is tool,
        is_enabled=lambda tool: when.editing() and has_meaning(tool, bench.board),
    )
    snaps = options(
        {step: tr("Snap {step}", step=step) if step else tr("No snap") for step in (0, *SNAPS)},
        lambda step: bench.look(snap=step),
        is_chosen=lambda step: bench.board.view.snap == step,
        is_enabled=lambda step: when.editing(),
    )
    return [*tools, None, *snaps]


def pace(bench: Workbench) -> Entries:
    speeds = options(
        {speed: speed_name(speed) for speed in SPEEDS},
        bench.playback.set_speed,
        is_chosen=lambda speed: bench.playback.speed == speed,
        is_enabled=lambda speed: bench.is_training,
    )
    strides = options(
        stride_names(),
        bench.playback.set_stride,
        is_chosen=lambda unit: bench.board.cursor.stride is unit,
        is_enabled=lambda unit: bench.is_training and not bench.board.is_asking,
    )
    beats = Command(
        tr("Two beats: test, then correct"),
        bench.playback.toggle_beats,
        ("T",),
        lambda: bench.is_training,
        lambda: bench.board.cursor.in_two_beats,
        words=(tr("Three beats: forward, back, correct"),),
    )
    return [Submenu(tr("Speed"), speeds), *strides, beats]


def marks(bench: Workbench) -> Entries:
    def is_even() -> bool:
        return bench.board.view.stretch == 1

    layers = options(
        layer_names(Board()),
        partial(toggle_layer, bench),
        is_chosen=lambda layer: layer in bench.board.shown_layers,
        is_enabled=lambda layer: bench.is_training and not why_fixed(bench, layer),
    )
    scales = Command(
        tr("Equal scales on both axes"),
        lambda: editing.use_equal_scales(bench, not is_even()),
        enabled=lambda: bench.is_training and bench.board.dataset.features > 1,
        checked=is_even,
    )
    return [*layers, None, scales]


def pictures(bench: Workbench, window: QWidget) -> Entries:
    """Keys for the painted controls of the Pictures view and the gallery."""

    def shows(picture: str) -> bool:
        return bench.is_training and picture in shown_pictures(bench.board)

    def has_average() -> bool:
        frame = bench.frame
        return shows("pictures") and not bench.mode.scene and frame is not None and offers_average(frame)

    def turn(name: str) -> None:
        """Only the painted gallery knows how many pictures fill a page."""
        for clicks in window.findChildren(ClickHandler):
            clicks.press(name)

    has_gallery = partial(shows, "gallery")
    return [
        Command(
            tr("Averaged weights"),
            lambda: bench.look(averaged=not bench.board.view.averaged),
            ("W",),
            has_average,
            lambda: bench.board.view.averaged,
        ),
        Command(
            tr("Clear the pad"),
            lambda: bench.look(drawing=()),
            ("Z",),
            lambda: shows("pictures") and bench.board.view.drawing,
        ),
        Command(tr("Next page of the gallery"), partial(turn, LATER), ("G",), has_gallery),
        Command(tr("Previous page of the gallery"), partial(turn, EARLIER), ("Shift+G",), has_gallery),
    ]
