"""The 3D view, with the slider that raises a lift."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from perceptron_app.controls.basic import column, label, row
from perceptron_app.controls.panel import Panel
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.analysis.space import Upright
from perceptron_engine.document.view import Picture

from .points import space_figure
from .turning import TurningView
from .upright import upright_on


class SpaceView(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.view = TurningView(bench, Picture.SPACE, tr("3D"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(100)
        self.slider.setSingleStep(5)
        self.slider.setAccessibleName(tr("Lift"))
        self.slider.setFixedWidth(self.look.px(140))
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # After a drag, the arrow keys still step.
        self.slider.valueChanged.connect(self._raise)
        self._lift = QWidget()
        self._lift.setCursor(Qt.CursorShape.ArrowCursor)
        self._lift.setLayout(row(label(tr("Lift")), self.slider, margin=3))
        self.view.setLayout(column(None, row(self._lift, None), margin=5))
        self.setLayout(column(self.view))
        self.setFocusProxy(self.view)

    def _raise(self, percent: int) -> None:
        self.bench.look(raised=percent / 100)

    def refresh(self) -> None:
        board = self.bench.board
        self._lift.setVisible(upright_on(board) is Upright.LIFT)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(100 * board.view.raised))
        self.view.show_figure(space_figure(self.bench))
