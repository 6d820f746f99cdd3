"""The panel that tells the moons' picture what only the window knows, such as a drag's axes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from perceptron_app.views.exhibits import Display, Row
from perceptron_app.views.panel import ExhibitsPanel, as_on_screen
from perceptron_engine.moons.experiment import MoonSetup

from .state import MoonBench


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
