"""The Neuron tab: the numbers of the point under test, as they flow through the unit or the network."""

from PySide6.QtWidgets import QWidget

from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.exhibits import Display, Row
from perceptron_app.views.view import View


def _content(results: Results, display: Display) -> list[Row]:
    from perceptron_app.features.train.neuron.panel import neuron_exhibit

    frame, which = results.frame, display.selection
    selected = which.place if which and not which.is_test else None
    if frame is None:
        return []
    return [Row([neuron_exhibit(frame, results.document.board, results.plane, selected)], 1.4)]


def _panel(bench: Workbench, view: View) -> QWidget:
    from perceptron_app.features.train.neuron.panel import NeuronPanel

    return NeuronPanel(bench, view)


NEURON = View(
    id="neuron",
    title=lambda: tr("Neuron"),
    title_for=lambda board: presenter_of(board.settings).diagram_name(),
    content=_content,
    panel=_panel,
)
