"""Every command in one table, which feeds the menus and the shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from perceptron_engine.document import Page

from .i18n import tr
from .state import editing
from .state.stepping import FAR, page_scale, step

if TYPE_CHECKING:
    from .window import Window


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    """In Qt's spelling, where Ctrl is the Command key on macOS."""
    enabled: Callable[[], object] = lambda: True


Menu = list[Command | None]
"""None is a separator."""


def menus(window: "Window") -> dict[str, Menu]:
    bench, playback = window.bench, window.bench.playback

    def training() -> bool:
        return bench.document.page is Page.TRAIN

    def steps() -> bool:
        return training() or page_scale(bench) is not None

    def selected() -> bool:
        return training() and bench.selected is not None

    return {
        tr("&File"): [
            Command(tr("Open…"), window.files.ask_open, ("Ctrl+O",)),
            None,
            Command(tr("Quit"), window.close, ("Ctrl+Q",)),
        ],
        tr("&Edit"): [
            Command(tr("Undo"), bench.undo, ("Ctrl+Z",), lambda: bench.history.past),
            Command(tr("Redo"), bench.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), lambda: bench.history.future),
            None,
            Command(
                tr("Flip the selected point"), lambda: editing.flip(bench, bench.selected), ("X",), selected
            ),
            Command(
                tr("Remove the selected point"),
                partial(editing.remove_selected, bench),
                ("Del", "Backspace"),
                selected,
            ),
            Command(
                tr("Redraw the random points"),
                partial(editing.redraw, bench),
                ("R",),
                lambda: training() and bench.board.recipe,
            ),
            Command(
                tr("Clear the canvas"),
                partial(editing.clear, bench),
                ("Ctrl+L",),
                lambda: training() and len(bench.board.dataset),
            ),
        ],
        tr("&Run"): [
            Command(tr("Step"), partial(step, bench, 1), ("Right", "PgDown"), steps),
            Command(tr("Back"), partial(step, bench, -1), ("Left", "PgUp"), steps),
            Command(tr("Play or pause"), playback.toggle, ("Space",), training),
            Command(tr("Start"), partial(step, bench, -FAR), ("Home",), steps),
            Command(tr("End"), partial(step, bench, FAR), ("End",), steps),
        ],
        tr("&View"): [
            Command(tr("Fit the points"), partial(editing.fit, bench), ("F",), training),
        ],
    }
