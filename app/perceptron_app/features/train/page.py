"""The Train page: canvas on the left, step card and tabs on the right, transport below."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import box, column, split
from perceptron_app.controls.chooser import Tabs
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.panel import panel_of, view_tabs
from perceptron_app.views.view import View
from perceptron_engine.data.features import Lift

from .compare import Compared
from .hidden.strip import UnitStrip
from .panels.data_strip import DataStrip
from .panels.explore_bar import ExploreBar
from .panels.preset_gallery import PresetButton
from .panels.step_card import StepCard
from .panels.tools import Tools
from .panels.transport import Transport
from .tabs import TABS, offered_tabs, shown_tab


class Cards(SetupPanel):
    """The step card, or the card that takes its place."""

    def __init__(self, bench: Workbench, practice: QWidget) -> None:
        super().__init__(bench)
        self._step, self._practice = StepCard(bench), practice
        self._of_tabs: dict[View, QWidget] = {}
        self._column = column(self._step, practice)
        self.setLayout(self._column)
        self.refresh()

    def refresh(self) -> None:
        board = self.bench.board
        wanted = self._practice if board.is_practising else self._step
        is_unfinished = board.practice and board.practice.is_on and not board.practice.is_finished
        if (view := shown_tab(board).card) and not is_unfinished:
            if view not in self._of_tabs:
                self._of_tabs[view] = panel_of(self.bench, view, is_boxed=True)
                self._column.addWidget(self._of_tabs[view])
            wanted = self._of_tabs[view]
        for card in (self._step, self._practice, *self._of_tabs.values()):
            card.setVisible(card is wanted)


class TrainPage(SetupPanel):
    def __init__(self, bench: Workbench, practice_card: QWidget, change_columns: Callable[[], None]) -> None:
        super().__init__(bench)
        self.tabs = Tabs(tr("Panels"), view_tabs(bench, TABS), lambda panel: bench.look(panel=panel))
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
        self.tabs.offer(offered_tabs(self.bench.board))
        self.tabs.show_page(shown_tab(self.bench.board).id)
        self._units.setVisible(self.bench.board.settings.lift is Lift.HIDDEN)
