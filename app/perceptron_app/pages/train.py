"""The Train page: canvas on the left, step card and tabs on the right, transport below."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from perceptron_engine import document

from ..controls.basic import box, column, row
from ..controls.chooser import Tabs
from ..controls.panel import Panel
from ..i18n import tr
from ..state.workbench import Workbench
from ..views.canvas import Canvas
from ..views.data_strip import DataStrip
from ..views.dual import DualPanel
from ..views.explore_bar import ExploreBar
from ..views.points_table import PointsPanel
from ..views.preset_gallery import PresetButton
from ..views.rule_form import RulePanel
from ..views.step_card import StepCard
from ..views.tools import Tools
from ..views.transport import Transport
from ..views.verdict_card import VerdictCard
from ..views.weight_log import WeightLogPanel
from ..views.weight_space import WeightSpace


def _curves(bench: Workbench) -> QWidget:
    from ..views.curves import CurvesPanel  # pyqtgraph takes a while to import.

    return CurvesPanel(bench)


def _bound(bench: Workbench) -> QWidget:
    from ..views.bound import BoundPanel

    return BoundPanel(bench)


class TrainPage(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        panels: dict[document.Panel, tuple[str, Callable[[], QWidget]]] = {
            document.Panel.LOG: (tr("Weight log"), partial(WeightLogPanel, bench)),
            document.Panel.POINTS: (tr("Points"), partial(PointsPanel, bench)),
            document.Panel.RULE: (tr("Rule"), partial(RulePanel, bench)),
            document.Panel.CURVES: (tr("Curves"), partial(_curves, bench)),
            document.Panel.DUAL: (tr("Dual"), partial(DualPanel, bench)),
            document.Panel.PROOFS: (tr("Proofs"), partial(_bound, bench)),
        }
        self.tabs = Tabs(tr("Panels"), panels, lambda panel: bench.look(panel=panel))
        canvas, self.space = Canvas(bench), WeightSpace(bench)
        self.step_card, self.verdict_card = StepCard(bench), VerdictCard(bench)
        cards = box(column(self.step_card, self.verdict_card), "")
        left = box(
            column(
                Tools(bench, PresetButton(bench)),
                DataStrip(bench),
                (row((canvas, 1), (self.space, 1)), 1),
                ExploreBar(bench),
            ),
            "",
        )
        tabs = box(column(self.tabs, (self.tabs.stack, 1), margin=1, gap=0))
        right = self._split(Qt.Orientation.Vertical, {cards: 46, tabs: 54})
        right.setMinimumWidth(self.look.px(300))
        body = self._split(Qt.Orientation.Horizontal, {left: 61, right: 39})
        self.setLayout(column((body, 1), Transport(bench), margin=10, gap=10))
        self.setFocusProxy(canvas)
        self.refresh()

    def _split(self, direction: Qt.Orientation, shares: dict[QWidget, int]) -> QSplitter:
        splitter = QSplitter(direction, handleWidth=self.look.px(10), childrenCollapsible=False)
        for widget in shares:
            splitter.addWidget(widget)
        splitter.setSizes([share * 100 for share in shares.values()])
        return splitter

    def refresh(self) -> None:
        view = self.bench.board.view
        self.tabs.show_page(view.panel)
        self.step_card.setVisible(view.panel is not document.Panel.PROOFS)
        self.verdict_card.setVisible(view.panel is document.Panel.PROOFS)
        self.space.setVisible(document.Layer.WEIGHT_SPACE in view.layers)
