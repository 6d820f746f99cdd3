"""The Train page's tools, pace and marks as commands, so that the keyboard and the search reach them."""

from functools import partial

from perceptron_app.controls.transport import speed_name
from perceptron_app.features.train.panels.layer_menu import layer_names, toggle_layer, why_fixed
from perceptron_app.features.train.panels.tool_palette import SNAPS, has_meaning, rare_tools, toggle_tool
from perceptron_app.features.train.panels.transport import stride_names
from perceptron_app.i18n import tr
from perceptron_app.state import editing
from perceptron_app.state.playback import SPEEDS
from perceptron_app.state.workbench import Tool, Workbench
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.runs.timeline import Unit

from .menu_bar import Command, Entries


def can_edit_points(bench: Workbench) -> bool:
    return bench.is_training and bench.mode.can_edit and not bench.mode.scene


def tools(bench: Workbench) -> Entries:
    def tool_command(tool: Tool, name: str) -> Command:
        return Command(
            name,
            partial(toggle_tool, bench, tool),
            enabled=lambda: can_edit_points(bench) and has_meaning(tool, bench.board),
            checked=lambda: bench.tool is tool,
        )

    def snap_command(step: float, name: str) -> Command:
        return Command(
            name,
            partial(bench.look, snap=step),
            enabled=lambda: can_edit_points(bench),
            checked=lambda: bench.board.view.snap == step,
        )

    return [
        tool_command(Tool.ERASE, tr("Erase")),
        *(tool_command(tool, name) for tool, (name, _) in rare_tools().items()),
        None,
        snap_command(0, tr("No snap")),
        *(snap_command(step, tr("Snap {step}", step=step)) for step in SNAPS),
    ]


def strides(bench: Workbench) -> Entries:
    def command(unit: Unit, name: str) -> Command:
        return Command(
            name,
            partial(bench.playback.set_stride, unit),
            enabled=lambda: bench.is_training and not bench.board.is_asking,
            checked=lambda: bench.board.cursor.stride is unit,
        )

    return [command(unit, name) for unit, name in stride_names().items()]


def speeds(bench: Workbench) -> Entries:
    def command(speed: float) -> Command:
        return Command(
            speed_name(speed),
            partial(bench.playback.set_speed, speed),
            enabled=lambda: bench.is_training,
            checked=lambda: bench.playback.speed == speed,
        )

    return [command(speed) for speed in SPEEDS]


def marks(bench: Workbench) -> Entries:
    def command(layer: Layer, name: str) -> Command:
        return Command(
            name,
            partial(toggle_layer, bench, layer),
            enabled=lambda: bench.is_training and not why_fixed(bench, layer),
            checked=lambda: layer in bench.board.shown_layers,
        )

    def is_even() -> bool:
        return bench.board.view.stretch == 1

    return [
        *(command(layer, name) for layer, name in layer_names(Board()).items()),
        None,
        Command(
            tr("Equal scales on both axes"),
            lambda: editing.use_equal_scales(bench, not is_even()),
            enabled=lambda: bench.is_training and bench.board.dataset.features > 1,
            checked=is_even,
        ),
    ]
