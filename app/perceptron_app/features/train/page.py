"""The Train page: set-up, canvas and transport on the left, and the card and tabs on the right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSplitter, QWidget

from perceptron_app.controls.basic import box, column, lay_own_paper, split
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.sheet import WordsOrSheet, page_layout
from perceptron_app.controls.tabs import Tabs
from perceptron_app.i18n import tr
from perceptron_app.learners.presenter import Room
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.panel import panel_of
from perceptron_app.views.view import View

from .canvas_area import CanvasArea
from .panels.data_strip import DataStrip
from .panels.step_card import StepCard
from .panels.transport import Transport
from .setup_line import SetupLine
from .tabs import TABS, offered_tabs, shown_tab

_CARD_FOR_A_QUESTION = 64
"""In percent of the height."""


class Cards(SetupPanel):
    """The step card, or the card that takes its place."""

    def __init__(self, bench: Workbench, practice: QWidget, link: QWidget | None = None) -> None:
        """The `link` into and out of practice stands at the end of the card's heading."""
        super().__init__(bench)
        self._step, self._practice, self._link = StepCard(bench), practice, link
        self._of_tabs: dict[View, QWidget] = {}
        self._column = column(self._step, practice)
        layers = QGridLayout(self)
        layers.setContentsMargins(0, 0, 0, 0)
        layers.addLayout(self._column, 0, 0)
        if link:
            layers.addWidget(link, 0, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
            link.raise_()
            lay_own_paper(link)
        self._has_given_way = False
        bench.setup_changed.connect(self._give_way)
        self._give_way()
        self.refresh()

    @property
    def _tab(self) -> View | None:
        """The open tab, unless unfinished practice keeps its own card."""
        board = self.bench.board
        is_unfinished = board.practice and board.practice.is_on and not board.practice.is_finished
        return None if is_unfinished else shown_tab(board)

    def _give_way(self) -> None:
        gives_way = self._tab is not None and self._tab.takes_cards_room
        if gives_way != self._has_given_way:
            self._has_given_way = gives_way
            self.setHidden(gives_way)

    def refresh(self) -> None:
        board = self.bench.board
        wanted = self._practice if board.is_practising else self._step
        if (tab := self._tab) and (view := tab.card) and not tab.takes_cards_room:
            if view not in self._of_tabs:
                self._of_tabs[view] = panel_of(self.bench, view)
                self._column.addWidget(self._of_tabs[view])
            wanted = self._of_tabs[view]
        for card in (self._step, self._practice, *self._of_tabs.values()):
            card.setVisible(card is wanted)
        if self._link:
            self._link.setVisible(wanted in (self._step, self._practice) and not self.bench.mode.lesson)


def _share_out(splitter: QSplitter, percent: int) -> None:
    splitter.setSizes([100 * percent, 100 * (100 - percent)])


def _rule_sheet(bench: Workbench) -> QWidget:
    from .rule_sheet import RuleSheet

    return RuleSheet(bench)


class TrainPage(SetupPanel):
    def __init__(
        self,
        bench: Workbench,
        practice_card: QWidget,
        practice_link: QWidget,
        change_columns: Callable[[], None],
    ) -> None:
        super().__init__(bench)
        self._titles = {view.id: view.title() for view in TABS.values()}
        pages = {tab: (title, partial(panel_of, bench, TABS[tab])) for tab, title in self._titles.items()}
        self.tabs = Tabs(tr("Panels"), pages, lambda panel: bench.look(panel=panel))
        pictures = CanvasArea(bench)
        left = column(
            SetupLine(bench),
            DataStrip(bench, change_columns),
            (pictures, 1),
            Transport(bench),
            gap=10,
        )
        tabs = box(column(self.tabs, (self.tabs.stack, 1), gap=2), "")
        cards = Cards(bench, practice_card, practice_link)
        self._room = Room()
        self._right = split(Qt.Orientation.Vertical, {cards: self._room.card, tabs: 100 - self._room.card})
        words = WordsOrSheet(bench, self._right, tr("The rule"), partial(_rule_sheet, bench))
        self.setLayout(page_layout(box(left, ""), words))
        self._columns = self.findChildren(QSplitter, options=Qt.FindChildOption.FindDirectChildrenOnly)[0]
        self.setFocusProxy(pictures)
        self.refresh()

    def refresh(self) -> None:
        board = self.bench.board
        room = presenter_of(board.settings).room
        if board.is_asking:
            room = room._replace(card=_CARD_FOR_A_QUESTION)
        if room.card != self._room.card:
            _share_out(self._right, room.card)
        if room.pictures != self._room.pictures:
            _share_out(self._columns, room.pictures)
        self._room = room
        for tab, view in TABS.items():
            if (title := view.title_on(board)) != self._titles[tab]:
                self._titles[tab] = title
                self.tabs.rename(tab, title)
        self.tabs.offer(offered_tabs(board))
        self.tabs.show_page(shown_tab(board).id)
