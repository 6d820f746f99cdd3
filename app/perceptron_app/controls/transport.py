"""The buttons that move through a run, and the bar for epochs or for the lines of a derivation."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QPushButton

from perceptron_app.i18n import tr, tr_count
from perceptron_app.state.player import PLAYER_SPEEDS, Player, Scale
from perceptron_app.state.workbench import Workbench

from .basic import add_check, button, icon_button, label, put_icon, row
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


def speed_name(speed: float) -> str:
    count = int(speed)  # Half a step counts as 0, which takes the plural.
    return tr_count("{speed:,} step/s", "{speed:,} steps/s", count, speed=speed)


class ScaleBar(Panel):
    """Back, Step and a timeline. A scale that can be played also gets Play, as the main button."""

    def __init__(self, bench: Workbench, scale: Callable[[], Scale]) -> None:
        super().__init__(bench)
        self._scale, self._player = scale, Player.of(bench)
        self.start = restart_button(lambda: scale().go_to(scale().first))
        self.back = back_button(lambda: scale().move(-1))
        self.play = main_button(
            tr("Play"), "play", partial(self._player.toggle, scale), tr("Play or pause (Space)")
        )
        self.step = icon_button(
            "step-forward", tr("Step"), lambda: scale().move(1), tr("Step (→ or Page Down)")
        )
        self.slider = Slider(tr("Timeline"))
        self.slider.setObjectName("timeline")
        self.slider.valueChanged.connect(lambda place: scale().go_to(place))
        self.place = label(kind="quiet")
        self.place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.pace = icon_button("gauge", tr("Speed"))
        self.pace.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(self._fill_pace)
        self.setLayout(
            row(self.start, self.back, self.play, self.step, (self.slider, 1), self.place, self.pace, gap=5)
        )
        if scale().play_on is None:
            for widget in (self.start, self.play, self.pace):
                widget.hide()

    def _fill_pace(self) -> None:
        menu, player = self.pace.menu(), self._player
        menu.clear()
        for speed in PLAYER_SPEEDS:
            add_check(menu, speed_name(speed), speed == player.speed, partial(player.set_speed, speed))
        menu.addSeparator()
        scale = self._scale()
        to_end = menu.addAction(tr("Go to the end") + "\tEnd", partial(scale.go_to, scale.last))
        to_end.setEnabled(scale.place < scale.last)

    def inputs(self) -> object:
        scale = self._scale()
        return scale.place, scale.last, scale.is_past_place, self._player.is_playing

    def refresh(self) -> None:
        scale, is_playing = self._scale(), self._player.is_playing
        with QSignalBlocker(self.slider):
            self.slider.setRange(scale.first, scale.last)
            self.slider.setValue(scale.place)
        for widget in (self.start, self.back):
            widget.setEnabled(scale.place > scale.first or scale.is_past_place)
        self.step.setEnabled(scale.place < scale.last)
        self.play.setText(tr("Pause") if is_playing else tr("Play"))
        put_icon(self.play, "pause" if is_playing else "play", "paper")
        self._show_place(scale)

    def _show_place(self, scale: Scale) -> None:
        """The label only ever grows, so that the timeline holds still while the run's length changes."""
        wording = partial(tr, scale.wording, last=scale.last)
        text = wording(place=scale.place + scale.is_past_place)
        self.place.setText(text)
        self.slider.setAccessibleName(f"{tr('Timeline')}: {text}")
        width = self.place.fontMetrics().horizontalAdvance(wording(place=scale.last)) + self.look.px(8)
        self.place.setFixedWidth(max(width, self.place.minimumWidth()))
