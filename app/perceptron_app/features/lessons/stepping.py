"""What the step keys move on each page."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from perceptron_app.i18n import later
from perceptron_engine.bayes.lab import DERIVATION_LINES, EPOCHS, Aspect
from perceptron_engine.document.document import Page
from perceptron_engine.moons.studies import Study

if TYPE_CHECKING:
    from perceptron_app.state.workbench import Workbench

FAR = 10**9
"""Steps enough to reach either end."""


class Scale(NamedTuple):
    """A place between two ends, and how to move it."""

    place: int
    first: int
    last: int
    go_to: Callable[[int], None]
    wording: str = later("epoch {place:,} of {last:,}")


def epoch_scale(bench: "Workbench", page: Page | None = None) -> Scale:
    if (page or bench.document.page) is Page.MOONS:
        moons = bench.moons
        return Scale(moons.shown_epoch, 0, moons.last_epoch, moons.show_epoch)
    return Scale(bench.bayes.lab.epoch, 0, EPOCHS, lambda epoch: bench.bayes.look(epoch=epoch))


def line_scale(bench: "Workbench") -> Scale:
    place, wording = bench.bayes.lab.lines, later("line {place} of {last}")
    return Scale(place, 1, DERIVATION_LINES, lambda lines: bench.bayes.look(lines=lines), wording)


def page_scale(bench: "Workbench", page: Page | None = None) -> Scale | None:
    """None on the Train page, which has a cursor of its own, and where there is nothing to step."""
    document, page = bench.document, page or bench.document.page
    if page is Page.BAYES:
        return line_scale(bench) if document.bayes.aspect is Aspect.DERIVATION else epoch_scale(bench, page)
    is_one_run = page is Page.MOONS and document.moons.study in (Study.RUN, Study.PUZZLES)
    return epoch_scale(bench, page) if is_one_run else None


def step(bench: "Workbench", steps: int) -> None:
    if scale := page_scale(bench):
        scale.go_to(min(scale.last, max(scale.first, scale.place + steps)))
    elif bench.document.page is Page.TRAIN:
        if abs(steps) < FAR:
            bench.playback.step(steps)
        elif steps < 0:
            bench.playback.to_start()
        else:
            bench.playback.to_end()


def steps_left(bench: "Workbench", page: Page | None = None) -> int | None:
    """None while the run is still being worked out."""
    if scale := page_scale(bench, page):
        return scale.last - scale.place
    trace, cursor = bench.run.value, bench.board.cursor
    if (page or bench.document.page) is not Page.TRAIN or cursor.count is None or bench.run.problem:
        return 0
    if trace is None:
        return None
    visit = cursor.visit(trace)
    return 0 if visit == trace.visits else trace.steps(cursor.stride) - trace.count(cursor.stride, visit)


def is_between_beats(bench: "Workbench") -> bool:
    return bench.is_training and bench.board.cursor.is_testing
