"""The panels beside the Train canvas, for the full window and for the stage."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import column
from perceptron_app.controls.panel import Panel
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.view import Tab

from .panels.step_card import StepCard
from .panels.verdict_card import VerdictCard
from .panels.weight_log import WeightLogPanel
from .readings.panel import LogAndWorkings


def _neuron(bench: Workbench) -> QWidget:
    from .neuron.panel import NeuronPanel

    return NeuronPanel(bench)


def _points(bench: Workbench) -> QWidget:
    from .panels.points_table import PointsPanel

    return PointsPanel(bench)


def _rule(bench: Workbench) -> QWidget:
    from .panels.rule_form import RulePanel

    return RulePanel(bench)


def _curves(bench: Workbench) -> QWidget:
    from .panels.curves import CurvesPanel

    return CurvesPanel(bench)


def _dual(bench: Workbench) -> QWidget:
    from .panels.dual import DualPanel

    return DualPanel(bench)


def _proofs(bench: Workbench) -> QWidget:
    from .panels.bound import BoundPanel

    return BoundPanel(bench)


def _test(bench: Workbench) -> QWidget:
    from .testing.panel import ConfusionPanel

    return ConfusionPanel(bench)


def side_panels(bench: Workbench) -> dict[Tab, tuple[str, Callable[[], QWidget]]]:
    return {
        Tab.LOG: (tr("Log"), lambda: LogAndWorkings(bench, WeightLogPanel(bench))),
        Tab.NEURON: (tr("Neuron"), partial(_neuron, bench)),
        Tab.POINTS: (tr("Points"), partial(_points, bench)),
        Tab.RULE: (tr("Rule"), partial(_rule, bench)),
        Tab.CURVES: (tr("Curves"), partial(_curves, bench)),
        Tab.DUAL: (tr("Dual"), partial(_dual, bench)),
        Tab.PROOFS: (tr("Proofs"), partial(_proofs, bench)),
        Tab.TEST: (tr("Test", "noun"), partial(_test, bench)),
    }


class Cards(Panel):
    """The step card, or the card that takes its place."""

    def __init__(self, bench: Workbench, practice: QWidget) -> None:
        super().__init__(bench)
        self._step, self._verdict, self._practice = StepCard(bench), VerdictCard(bench), practice
        self.setLayout(column(self._step, self._verdict, practice))
        self.refresh()

    def refresh(self) -> None:
        board = self.bench.board
        wanted = self._practice if board.is_practising else self._step
        is_unfinished = board.practice and board.practice.is_on and not board.practice.is_finished
        if board.tab is Tab.PROOFS and not is_unfinished:
            wanted = self._verdict
        for card in (self._step, self._verdict, self._practice):
            card.setVisible(card is wanted)
