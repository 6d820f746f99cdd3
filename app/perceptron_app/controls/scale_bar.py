"""A slider with Back and Step, for epochs or for the lines of a derivation."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from perceptron_app.i18n import tr
from perceptron_app.state.scale import Scale
from perceptron_app.state.workbench import Workbench

from .basic import button, label, row
from .panel import Panel


class ScaleBar(Panel):
    def __init__(self, bench: Workbench, scale: Callable[[], Scale]) -> None:
        super().__init__(bench)
        self._scale = scale
        self.back, self.step = (
            button("◀", partial(self._move, -1), tr("Back")),
            button("▶", partial(self._move, 1), tr("Step")),
        )
        self.back.setAccessibleName(tr("Back"))
        self.step.setAccessibleName(tr("Step"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(tr("Timeline"))
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.valueChanged.connect(lambda place: self._scale().go_to(place))
        self.place = label(kind="quiet")
        self.setLayout(row(self.back, self.step, (self.slider, 1), self.place, gap=5))

    def _move(self, steps: int) -> None:
        self.slider.setValue(self.slider.value() + steps)

    def refresh(self) -> None:
        place, first, last, _, wording = self._scale()
        self.slider.blockSignals(True)
        self.slider.setRange(first, last)
        self.slider.setValue(place)
        self.slider.blockSignals(False)
        self.back.setEnabled(place > first)
        self.step.setEnabled(place < last)
        self.place.setText(tr(wording, place=place, last=last))
        longest = tr(wording, place=last, last=last)
        self.place.setFixedWidth(self.place.fontMetrics().horizontalAdvance(longest) + self.look.px(4))
