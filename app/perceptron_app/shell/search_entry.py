"""One thing that the search can find."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page


class Entry(NamedTuple):
    title: str
    kind: str
    """Where it belongs, as shown beside the title."""
    run: Callable[[], object]
    is_enabled: bool = True
    words: Sequence[str] = ()
    """More that it is found by."""


def on_page(bench: Workbench, page: Page, action: Callable[[], object]) -> Callable[[], None]:
    def run() -> None:
        bench.turn_to(page)
        bench.open_sheet(False)
        action()

    return run
