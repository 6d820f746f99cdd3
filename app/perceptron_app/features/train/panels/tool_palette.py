"""The icons that choose what the mouse does on the plane."""

from functools import partial

from PySide6.QtWidgets import QMenu

from perceptron_app.controls.basic import add_check, class_icon, column, icon_button, put_class_icon, put_icon
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.features.train.class_choice import ClassChooser, take_class
from perceptron_app.features.train.picture_panels import bring_plane
from perceptron_app.features.train.testing import fill_testing_menu
from perceptron_app.i18n import explain, tr
from perceptron_app.state import editing
from perceptron_app.state.workbench import Tool, Workbench
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.features import Lift
from perceptron_engine.document.board import Board
from perceptron_engine.runs.notation import Notation

_ICONS = {Tool.BRUSH: "paintbrush", Tool.PICK: "pointer", Tool.LINE: "spline"}
"""Of the tools under More."""
SNAPS = (0.1, 0.5, 1)


def rare_tools() -> dict[Tool, tuple[str, str]]:
    """Each with its name, and how to use it."""
    return {
        Tool.BRUSH: (tr("Brush"), tr("Drag to scatter points of the chosen class.")),
        Tool.PICK: (tr("Pick"), tr("Click a wrong point to make it the next correction.")),
        Tool.LINE: (tr("Drag line"), tr("Drag the line by its handles to set the start weights.")),
    }


def has_meaning(tool: Tool, board: Board) -> bool:
    """Pick and Drag line work on one line among points. Start weights on hidden units are no such line."""
    if tool not in (Tool.PICK, Tool.LINE):
        return True
    if not board.settings.has_line or board.dataset.has_several_classes:
        return False
    return tool is Tool.PICK or board.settings.lift is not Lift.HIDDEN


def toggle_tool(bench: Workbench, tool: Tool) -> None:
    refusal = bench.board.settings.refusal_of(w0=(1,)) if tool is Tool.LINE else None
    if tool is Tool.PICK and (reason := bench.board.why_no_picks()):
        refusal = Refusal(reason)
    if refusal and bench.tool is not tool:
        bench.told.emit(explain(refusal))
        return
    bring_plane(bench)
    bench.toggle_tool(tool)
    if bench.tool is tool and tool in (Tool.PICK, Tool.LINE):
        bench.told.emit(rare_tools()[tool][1])


class ToolPalette(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.add = {y: icon_button("x", "", partial(take_class, bench, 0 if y > 0 else 1)) for y in (1, -1)}
        self.classes = ClassChooser(bench, self.look)
        tip = tr("Erase: click or drag over points to remove them")
        self.erase = icon_button("eraser", tr("Erase"), partial(toggle_tool, bench, Tool.ERASE), tip)
        tip = tr("Clear the canvas (Ctrl+L)")
        self.clear = icon_button("trash-2", tr("Clear the canvas"), partial(editing.clear, bench), tip)
        self.more = icon_button("ellipsis", tr("More tools"))
        self.more.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(self._fill_more)
        for widget in (*self.add.values(), self.erase, self.more):
            widget.setCheckable(True)
        self.setLayout(column(*self.add.values(), self.classes, self.erase, self.clear, self.more, gap=2))
        self._icons_for: object = None
        bench.setup_changed.connect(self._put_down_idle_tool)
        self.refresh()

    def _put_down_idle_tool(self) -> None:
        if not has_meaning(self.bench.tool, self.bench.board):
            self.bench.take_tool(Tool.ADD)

    def _fill_more(self) -> None:
        bench, menu = self.bench, self.more.menu()
        menu.clear()
        for tool, (name, _) in rare_tools().items():
            if has_meaning(tool, bench.board):
                add_check(menu, name, bench.tool is tool, partial(toggle_tool, bench, tool))
        menu.addSeparator()
        snaps = {0: tr("No snap")} | {step: tr("Snap {step}", step=step) for step in SNAPS}
        for step, name in snaps.items():
            add_check(menu, name, step == bench.board.view.snap, partial(bench.look, snap=step))
        menu.addSeparator()
        fill_testing_menu(menu.addMenu(tr("Test points")), bench, self.window())

    def refresh(self) -> None:
        bench, board = self.bench, self.bench.board
        has_chooser = board.settings.takes_several_classes or board.dataset.has_several_classes
        has_chooser |= bench.class_number > 1
        for number, widget in enumerate(self.add.values()):
            widget.setChecked(bench.tool in (Tool.ADD, Tool.BRUSH) and bench.class_number == number)
            widget.setVisible(not has_chooser)
        self.classes.setVisible(has_chooser)
        if has_chooser:
            self.classes.refresh()
        self.erase.setChecked(bench.tool is Tool.ERASE)
        self.clear.setEnabled(bool(len(board.dataset) or board.test_count))
        self.more.setChecked(bench.tool in _ICONS)
        names = [Notation(board.settings).class_name(y) for y in self.add]
        if (shown := (bench.tool, bench.adds_test_points, names)) != self._icons_for:
            self._icons_for = shown
            put_icon(self.more, _ICONS.get(bench.tool, "ellipsis"))
            self._show_classes(names)

    def _show_classes(self, names: list[str]) -> None:
        how = tr("Click to add a point. Right-click adds the other class. Press 3 for a third class.")
        for number, ((y, widget), name) in enumerate(zip(self.add.items(), names, strict=True)):
            put_class_icon(widget, y, self.look, 26)
            if self.bench.adds_test_points:
                widget.setIcon(class_icon(number, self.look, is_hollow=True))
                widget.setAccessibleName(tr("Test {name}", name=name))
            else:
                widget.setAccessibleName(tr("Add {name}", name=name))
            widget.setToolTip(f"{widget.accessibleName()}\n{how}")
