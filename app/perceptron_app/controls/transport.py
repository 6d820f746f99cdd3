"""The buttons that move through a run, and the bar for epochs or for the lines of a derivation."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QPushButton

from perceptron_app.i18n import tr
from perceptron_app.state.playback import Scale
from perceptron_app.state.workbench import Workbench

from .basic import button, icon_button, label, put_icon, row
from .number_slider import Slider
from .panel import Panel


def main_button(text: str, icon: str, action: Callable[[], object], tip: str) -> QPushButton:
    """A page's one obvious button. Its icon follows its word."""
    widget = button(text, action, tip, "primary")
    widget.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
    widget.setProperty("main", True)
    put_icon(widget, icon, "paper")
    return widget


def restart_button(action: Callable[[], object]) -> QPushButton:
    return icon_button("rotate-ccw", tr("Go to the start"), action, tr("Go to the start (Home)"))


def back_button(action: Callable[[], object]) -> QPushButton:
    return icon_button("step-back", tr("Back"), action, tr("Step back (← or Page Up)"))


class ScaleBar(Panel):
    def __init__(self, bench: Workbench, scale: Callable[[], Scale]) -> None:
        super().__init__(bench)
        self._scale = scale
        self.back = back_button(partial(self._move, -1))
        self.step = icon_button(
            "step-forward", tr("Step"), partial(self._move, 1), tr("Step (→ or Page Down)")
        )
        self.slider = Slider(tr("Timeline"))
        self.slider.setObjectName("timeline")
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.valueChanged.connect(lambda place: self._scale().go_to(place))
        self.place = label(kind="quiet")
        self.setLayout(row(self.back, self.step, (self.slider, 1), self.place, gap=5))

    def _move(self, steps: int) -> None:
        self.slider.setValue(self.slider.value() + steps)

    def refresh(self) -> None:
        place, first, last, _, wording = self._scale()
        with QSignalBlocker(self.slider):
            self.slider.setRange(first, last)
            self.slider.setValue(place)
        self.back.setEnabled(place > first)
        self.step.setEnabled(place < last)
        self.place.setText(tr(wording, place=place, last=last))
        longest = tr(wording, place=last, last=last)
        self.place.setFixedWidth(self.place.fontMetrics().horizontalAdvance(longest) + self.look.px(4))
