"""The buttons above the canvas."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from perceptron_app.controls.basic import FoldingRow, button, class_icon, put_class_icon, row
from perceptron_app.controls.chooser import Chooser, DropButton
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.features.train.class_choice import ClassChooser, take_class
from perceptron_app.features.train.figures.plane import presenter_marks
from perceptron_app.features.train.picture_panels import bring_plane
from perceptron_app.features.train.pictures import shows_only_pixels
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state import editing
from perceptron_app.state.workbench import Tool, Workbench
from perceptron_engine.data.features import Lift
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.notation import Notation


def _layer_names() -> dict[Layer, str]:
    return {
        Layer.SHADING: tr("Shaded sides"),
        Layer.ARROW: tr("Arrow w"),
        Layer.UPDATE: tr("The update as arrows"),
        Layer.EQUATION: tr("The line’s equation"),
        Layer.PREVIOUS: tr("The line before"),
        Layer.RINGS: tr("Rings on mistakes"),
        Layer.DISTANCES: tr("Distances of the mistakes"),
        Layer.NAMES: tr("Point names"),
        Layer.READOUT: tr("The box with w and b"),
        Layer.HULLS: tr("Convex hulls"),
        Layer.PROOF: tr("Widest separator or common point"),
        Layer.GRID: tr("Grid"),
    }


def _lacks_equation(frame: AnyFrame) -> bool:
    if frame.settings.has_w:
        return False
    return not presenter_of(frame.settings).equation(frame.weights, frame.samples)


def _why_fixed(bench: Workbench, layer: Layer) -> str:
    """Why this layer cannot be turned on or off now, if it cannot."""
    board = bench.board
    if layer in (Layer.HULLS, Layer.PROOF) and board.dataset.has_several_classes:
        return tr("needs two classes")
    if layer in board.implied_layers:
        return tr("the Proofs tab shows it")
    if layer not in board.barred_layers:
        frame = bench.frame
        if (
            layer is Layer.UPDATE
            and frame
            and frame.run.rule.has_alpha
            and presenter_marks(bench.plane, frame)
        ):
            return tr("off while this rule draws its own marks")
        if layer is Layer.EQUATION and frame and _lacks_equation(frame):
            return tr("this boundary has no short equation")
        return ""
    if board.is_asking and layer not in board.but(practice=None).barred_layers:
        return tr("not during practice")
    if board.rival and layer in (Layer.UPDATE, Layer.EQUATION):
        return tr("no room while comparing")
    if layer is Layer.GRID:
        return tr("not on a number line")
    if not board.settings.has_line and layer not in (Layer.SHADING, Layer.EQUATION):
        return tr("needs a learner with one line")
    if layer is not Layer.ARROW and board.dataset.features > 2:
        return tr("not with more than two features")
    if board.view.stretch != 1:
        return tr("needs equal scales")
    if board.settings.lift is not Lift.NONE:
        return tr("needs plain features")
    if layer is Layer.UPDATE:
        return tr("off while the distances are shown")
    return tr("not this rule’s loss")


class Tools(SetupPanel):
    def __init__(self, bench: Workbench, leading: QWidget) -> None:
        super().__init__(bench)
        add_tip = tr("Click to add a point. Right-click adds the other class. Press 3 for a third class.")
        self.add = {y: button(tr("Add {name}", name="+1"), partial(self._add, y), add_tip) for y in (1, -1)}
        self.classes = ClassChooser(bench, self.look)
        self.classes.hide()
        self._shows_test_icons = False
        self.tools: dict[Tool, QPushButton] = {
            tool: button(text, partial(self._toggle_tool, tool), tip)
            for tool, text, tip in (
                (Tool.BRUSH, tr("Brush"), tr("Drag to scatter points of the chosen class.")),
                (Tool.ERASE, tr("Erase"), tr("Click or drag over points to remove them.")),
            )
        }
        for y, widget in self.add.items():
            put_class_icon(widget, y, self.look)
        for widget in (*self.add.values(), *self.tools.values()):
            widget.setCheckable(True)

        steps = {0: tr("No snap")} | {step: tr("Snap {step}", step=step) for step in (0.1, 0.5, 1)}
        self.snap = Chooser(tr("Snap to a grid"), steps, self._snap_to)
        self.layers = DropButton(tr("Show"))
        self.layers.setMenu(menu := QMenu(self))
        self._layer_actions = {layer: menu.addAction(name) for layer, name in _layer_names().items()}
        for layer, action in self._layer_actions.items():
            action.setCheckable(True)
            action.triggered.connect(partial(self._toggle_layer, layer))
        menu.aboutToShow.connect(self._mark_layers)
        menu.addSeparator()
        self._equal_scales = menu.addAction(tr("Equal scales on both axes"))
        self._equal_scales.setCheckable(True)
        self._equal_scales.triggered.connect(self._toggle_scales)
        self.fit = button(tr("Fit"), partial(editing.fit, bench), tr("Show all the points (F)"))
        drawing = row(leading, *self.add.values(), self.classes, *self.tools.values(), None, gap=5)
        self.setLayout(row(FoldingRow(drawing, row(self.snap, self.layers, self.fit, gap=5))))

    def _add(self, y: int) -> None:
        take_class(self.bench, 0 if y > 0 else 1)

    def _toggle_tool(self, tool: Tool) -> None:
        self.bench.toggle_tool(tool)
        bring_plane(self.bench)

    def _snap_to(self, step: float) -> None:
        self.bench.look(snap=step)
        bring_plane(self.bench)

    def _toggle_layer(self, layer: Layer, checked: bool = True) -> None:
        view = self.bench.board.view
        self.bench.look(layers=view.layers_with(layer, layer not in view.layers))

    def _toggle_scales(self) -> None:
        editing.use_equal_scales(self.bench, self.bench.board.view.stretch != 1)

    def refresh(self) -> None:
        bench, view = self.bench, self.bench.board.view
        has_plane = not shows_only_pixels(bench.board)
        for control in (*self.tools.values(), self.snap, self.layers, self.fit):
            control.setVisible(has_plane)
        self._refresh_classes(has_plane)
        for tool, widget in self.tools.items():
            widget.setChecked(bench.tool is tool)
        self.snap.show_value(view.snap, tr("Snap {step}", step=view.snap))
        self._equal_scales.setChecked(view.stretch == 1)
        self._equal_scales.setEnabled(bench.board.dataset.features > 1)

    def _refresh_classes(self, has_plane: bool) -> None:
        """With several classes, one chooser takes the place of the two buttons."""
        bench, is_test = self.bench, self.bench.adds_test_points
        has_chooser = bench.board.settings.takes_several_classes or bench.class_number > 1
        has_chooser |= bench.board.dataset.has_several_classes
        for number, (y, widget) in enumerate(self.add.items()):
            name = Notation(bench.board.settings).class_name(y)
            widget.setText(tr("Test {name}", name=name) if is_test else tr("Add {name}", name=name))
            widget.setChecked(bench.tool in (Tool.ADD, Tool.BRUSH) and bench.class_number == number)
            widget.setVisible(has_plane and not has_chooser)
            if is_test and not self._shows_test_icons:
                widget.setIcon(class_icon(number, self.look, is_hollow=True))
            elif self._shows_test_icons and not is_test:
                put_class_icon(widget, y, self.look)
        self._shows_test_icons = is_test
        self.classes.setVisible(has_plane and has_chooser)
        if has_chooser:
            self.classes.refresh()

    def _mark_layers(self) -> None:
        board = self.bench.board
        names = _layer_names()
        if board.settings.takes_several_classes:
            names |= {
                Layer.SHADING: tr("Shaded regions"),
                Layer.EQUATION: tr("Each class’s own line"),
                Layer.PREVIOUS: tr("The borders before"),
            }
        if not board.settings.has_line:
            names[Layer.READOUT] = tr("The caption")
        if not board.settings.has_w:
            names |= {
                Layer.EQUATION: tr("The boundary’s equation"),
                Layer.PREVIOUS: tr("The boundary before"),
            }
        for layer, name in names.items():
            action, reason = self._layer_actions[layer], _why_fixed(self.bench, layer)
            action.setText(f"{name}   ({reason})" if reason else name)
            action.setChecked(layer in board.shown_layers and (not reason or layer in board.implied_layers))
            action.setEnabled(not reason)
