"""Choosing the class that a click adds, and starting or removing a class."""

from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton

from perceptron_app.controls.basic import class_icon, icon_size, literal
from perceptron_app.i18n import tr
from perceptron_app.state import editing
from perceptron_app.state.workbench import Tool, Workbench
from perceptron_app.text.class_marks import class_name
from perceptron_app.theme import Style
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.point_edits import class_sizes, names_with_new_class

from .picture_panels import bring_plane


def _name(dataset: Dataset, number: int) -> str:
    if number < dataset.class_count:
        return class_name(dataset, number)
    return names_with_new_class(dataset.class_names)[-1]


def take_class(bench: Workbench, number: int) -> None:
    """Take the tool that adds this class. If the brush holds another class, keep the brush."""
    keeps_brush = bench.tool is Tool.BRUSH and number != bench.class_number
    bench.take_tool(Tool.BRUSH if keeps_brush else Tool.ADD, number)
    bring_plane(bench)


class ClassChooser(QPushButton):
    """Its icon is the class that a click adds."""

    def __init__(self, bench: Workbench, style: Style) -> None:
        super().__init__()
        self._bench, self._look = bench, style
        self._shown: object = None
        self.setObjectName("icon")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedSize(icon_size(style, 36))
        self.setIconSize(icon_size(style, 28))
        self._menu, self._removing = QMenu(self), QMenu(tr("Remove a class and its points"), self)
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)

    def refresh(self) -> None:
        bench = self._bench
        shown = (bench.class_number, bench.adds_test_points, _name(bench.board.dataset, bench.class_number))
        if shown != self._shown:
            self._shown = number, is_test, name = shown
            self.setIcon(class_icon(number, self._look, is_test))
            self.setAccessibleName(tr("Test {name}", name=name) if is_test else tr("Add {name}", name=name))
            how = tr("Click to add a point. Right-click adds the next class. Keys 1 to 0 choose one.")
            self.setToolTip(f"<nobr>{escape(self.accessibleName())}</nobr><br>{how}")

    def _fill(self) -> None:
        bench, dataset, sizes = self._bench, self._bench.board.dataset, class_sizes(self._bench.board)
        self._menu.clear()
        self._removing.clear()
        for number in range(bench.classes_in_reach):
            icon = class_icon(number, self._look, bench.adds_test_points)
            if number == dataset.class_count:
                text = tr("New class")
            else:
                text = literal(class_name(dataset, number).replace("\t", " "))
                self._removing.addAction(icon, text, partial(editing.remove_class, bench, number))
                if not sizes[number]:
                    text += f"   ({tr('no points')})"
            self._menu.addAction(icon, f"{text}\t{(number + 1) % 10}", partial(take_class, bench, number))
        if dataset.has_several_classes:
            self._menu.addSeparator()
            self._menu.addMenu(self._removing)
