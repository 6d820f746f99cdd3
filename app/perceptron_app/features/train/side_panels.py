"""The panels beside the Train canvas, for the full window and for the stage."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import column
from perceptron_app.controls.panel import Panel
from perceptron_app.features.practice.card import PracticeCard
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document import document

from .panels.dual import DualPanel
from .panels.points_table import PointsPanel
from .panels.rule_form import RulePanel
from .panels.step_card import StepCard
from .panels.verdict_card import VerdictCard
from .panels.weight_log import WeightLogPanel


def _curves(bench: Workbench) -> QWidget:
    from .panels.curves import CurvesPanel  # pyqtgraph takes a while to import.

    return CurvesPanel(bench)


def _bound(bench: Workbench) -> QWidget:
    from .panels.bound import BoundPanel

    return BoundPanel(bench)


def side_panels(bench: Workbench) -> dict[document.Panel, tuple[str, Callable[[], QWidget]]]:
    return {
        document.Panel.LOG: (tr("Weight log"), partial(WeightLogPanel, bench)),
        document.Panel.POINTS: (tr("Points"), partial(PointsPanel, bench)),
        document.Panel.RULE: (tr("Rule"), partial(RulePanel, bench)),
        document.Panel.CURVES: (tr("Curves"), partial(_curves, bench)),
        document.Panel.DUAL: (tr("Dual"), partial(DualPanel, bench)),
        document.Panel.PROOFS: (tr("Proofs"), partial(_bound, bench)),
    }


class Cards(Panel):
    """The step card, or the card that takes its place."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._cards = {kind: kind(bench) for kind in (StepCard, VerdictCard, PracticeCard)}
        self.setLayout(column(*self._cards.values()))
        self.refresh()

    def refresh(self) -> None:
        is_proving = self.bench.board.view.panel is document.Panel.PROOFS
        wanted = VerdictCard if is_proving else PracticeCard if self.bench.practice.is_on else StepCard
        for kind, card in self._cards.items():
            card.setVisible(kind is wanted)
