"""The moons' picture in the window, where dragging the lower moon or its handle sets d."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.viewport import round_step, snapped
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.exhibits import Display, Row
from perceptron_app.views.panel import ExhibitsPanel, as_on_screen
from perceptron_engine.moons.experiment import MoonSetup

from .figures import handle_place, moon_bounds, usual_distances
from .state import MoonBench

_HANDLE_REACH, _MOON_REACH = 20, 6
"""In pixels."""


class Live(NamedTuple):
    """The defaults are for slides and files."""

    names_setup: bool = True
    states_result: bool = True
    framed: tuple[MoonSetup, ...] = ()
    """The set-ups that the axes fit, in place of the document's."""


ON_PAPER = Live()


class LiveMoons(ExhibitsPanel):
    """Gives its view's content the `live` argument."""

    def _live(self) -> Live:
        bench, moons = self.bench, MoonBench.of(self.bench)
        names_setup = bench.mode.is_on_stage or len(bench.document.moons.setups) > 1
        return Live(names_setup, bench.mode.scene is not None, moons.framed)

    def inputs(self) -> object:
        return super().inputs(), self._live()

    def rows(self) -> list[Row]:
        content: Callable[..., Sequence[Row]] = self.view.content
        view = replace(self.view, content=partial(content, live=self._live()))
        return view.rows(self.results, as_on_screen(self.bench, Display(is_live=True)))


@dataclass(eq=False)
class _Grip:
    """It also marks the gesture, for undo."""

    height: float
    setup: MoonSetup


def _rounded(distance: float, radius: float) -> float:
    """For the book's moons: to a tenth, or to a whole number if one is near."""
    fine = round_step(radius / 100)
    whole = snapped(distance, 10 * fine)
    return whole if abs(whole - distance) < 2 * fine else snapped(distance, fine)


def end_drag(bench: Workbench) -> None:
    """Put the moons in the middle again, unless the user has panned or zoomed."""
    moons, zooms = MoonBench.of(bench), as_on_screen(bench, Display()).zooms
    if not any(zoom.own == moon_bounds(moons.framed) for zoom in zooms.values()):
        moons.reframe()


class MoonsView(FigureView):
    def __init__(self, panel: ExhibitsPanel) -> None:
        super().__init__(panel.look, panel.view.title(), panel.bench.tempo)
        self._panel, self._moons = panel, MoonBench.of(panel.bench)
        self._grip: _Grip | None = None
        self.setMouseTracking(True)

    @property
    def _side(self) -> int:
        return self._panel.widgets.index(self)

    def _can_grip(self, pixel: QPointF) -> bool:
        setup, view, scale = self._moons.lab.setups[self._side], self.viewport, self.plot_style.scale
        if QLineF(pixel, view.pixel(*handle_place(setup))).length() < _HANDLE_REACH * scale:
            return True
        (u, v), slack = view.place(pixel), _MOON_REACH * scale / view.zoom
        across, up = u - setup.radius, v + setup.distance
        return up < slack and abs(math.hypot(across, up) - setup.radius) < setup.width / 2 + slack

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = event.position()
        if event.button() is Qt.MouseButton.LeftButton and self._can_grip(pixel):
            self._moons.look(active=self._side)
            self._grip = _Grip(self.viewport.place(pixel)[1], self._moons.lab.setup)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            self._drag(self._grip, self.viewport.place(event.position())[1])
        elif event.buttons():
            super().mouseMoveEvent(event)
        elif self._can_grip(event.position()):
            self.setCursor(Qt.CursorShape.SizeVerCursor)
        else:
            self.unsetCursor()

    def _drag(self, grip: _Grip, height: float) -> None:
        start, (least, most) = grip.setup.distance, usual_distances(grip.setup)
        wanted = _rounded(start + grip.height - height, grip.setup.radius)
        distance = min(max(wanted, min(start, least)), max(start, snapped(most, 1e-6)))
        self._moons.edit_setup({"distance": distance}, grip)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            self._grip = None
            end_drag(self._panel.bench)
        else:
            super().mouseReleaseEvent(event)
