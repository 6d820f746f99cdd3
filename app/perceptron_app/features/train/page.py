"""The Train page: canvas on the left, step card and tabs on the right, transport below."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import box, column, split
from perceptron_app.controls.chooser import Tabs
from perceptron_app.controls.panel import Panel
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.data.features import Lift

from .compare.panel import Compared
from .hidden.strip import UnitStrip
from .panels.data_strip import DataStrip
from .panels.explore_bar import ExploreBar
from .panels.preset_gallery import PresetButton
from .panels.tools import Tools
from .panels.transport import Transport
from .side_panels import Cards, side_panels


class TrainPage(Panel):
    def __init__(self, bench: Workbench, practice_card: QWidget, change_columns: Callable[[], None]) -> None:
        super().__init__(bench)
        self.tabs = Tabs(tr("Panels"), side_panels(bench), lambda panel: bench.look(panel=panel))
        self.tabs.setUsesScrollButtons(False)  # Then no tab is ever hidden.
        pictures = Compared(bench)
        self._units = UnitStrip(bench)
        left = box(
            column(
                Tools(bench, PresetButton(bench)),
                DataStrip(bench, change_columns),
                (pictures, 1),
                self._units,
                ExploreBar(bench),
            ),
            "",
        )
        tabs = box(column(self.tabs, (self.tabs.stack, 1), margin=1, gap=0))
        self._right = split(Qt.Orientation.Vertical, {Cards(bench, practice_card): 46, tabs: 54})
        body = split(Qt.Orientation.Horizontal, {left: 61, self._right: 39})
        self.setLayout(column((body, 1), Transport(bench), margin=10, gap=10))
        self.setFocusProxy(pictures)
        self._is_asking = False
        self.refresh()

    def refresh(self) -> None:
        if self.bench.board.is_asking != self._is_asking:  # A question's fields need more room.
            self._is_asking = self.bench.board.is_asking
            self._right.setSizes([6400, 3600] if self._is_asking else [4600, 5400])
        self.tabs.offer(self.bench.board.tabs)
        self.tabs.show_page(self.bench.board.tab)
        self._units.setVisible(self.bench.board.settings.lift is Lift.HIDDEN)
