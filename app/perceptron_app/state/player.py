"""Moves through the epochs of an experiment, or the lines of a derivation. Train has its `Playback`."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QTimer

from perceptron_engine.base.reasons import translatable

from .playback import SPEEDS
from .workbench import FeatureState, Workbench

PLAYER_SPEEDS = tuple(speed for speed in SPEEDS if speed <= 30)


class Scale(NamedTuple):
    """A place between two ends, and how to move it."""

    place: int
    first: int
    last: int
    go_to: Callable[[int], None]
    wording: str = translatable("epoch {place:,} of {last:,}")
    play_on: Callable[[], None] | None = None
    """One step of Play, if it can be played."""
    is_past_place: bool = False
    """Whether Play has gone part of the way to the next place."""

    def move(self, steps: int) -> None:
        start = self.place + 1 if self.is_past_place and steps < 0 else self.place
        self.go_to(min(self.last, max(self.first, start + steps)))


class Player(FeatureState):
    """It stops at the end, and when anything else moves the place or leaves the page."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.speed: float = 2
        self._scale: Callable[[], Scale] | None = None
        self._left_at: object = None
        """Where its last step ended. None during a step."""
        self._timer = QTimer(bench)
        self._timer.timeout.connect(self._tick)
        bench.setup_changed.connect(self._stop_if_moved)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def toggle(self, scale: Callable[[], Scale]) -> None:
        """At the end, it plays from the start."""
        if self.is_playing:
            self._timer.stop()
        else:
            self._scale, now = scale, scale()
            if now.place >= now.last:
                now.go_to(now.first)
            self._left_at = self._whereabouts()
            self._timer.start(round(1000 / self.speed))
        self._bench.announce()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._timer.setInterval(round(1000 / speed))

    def _whereabouts(self) -> object:
        assert self._scale
        scale = self._scale()
        return self._bench.document.page, self._bench.mode.scene, scale.place, scale.is_past_place

    def _stop_if_moved(self) -> None:
        if self.is_playing and self._left_at not in (None, self._whereabouts()):
            self._timer.stop()

    def _tick(self) -> None:
        assert self._scale
        self._left_at = None
        if play_on := self._scale().play_on:
            play_on()
        self._left_at, now = self._whereabouts(), self._scale()
        if now.place >= now.last:
            self._timer.stop()
            self._bench.announce()
