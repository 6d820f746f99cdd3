"""What the step keys move on each page."""

from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.state.scale import Scale
from perceptron_app.state.workbench import Workbench
from perceptron_engine.bayes.lab import Aspect
from perceptron_engine.document.document import Page
from perceptron_engine.moons.studies import Study

FAR = 10**9
"""Steps enough to reach either end."""


def page_scale(bench: Workbench, page: Page | None = None) -> Scale | None:
    """None on the Train page, which has a cursor of its own, and where there is nothing to step."""
    document, page = bench.document, page or bench.document.page
    if page is Page.BAYES:
        bayes = BayesBench.of(bench)
        return bayes.line_scale() if document.bayes.aspect is Aspect.DERIVATION else bayes.epoch_scale()
    if page is Page.MOONS and document.moons.study in (Study.RUN, Study.PUZZLES):
        return MoonBench.of(bench).epoch_scale()
    return None


def step(bench: Workbench, steps: int) -> None:
    if scale := page_scale(bench):
        scale.go_to(min(scale.last, max(scale.first, scale.place + steps)))
    elif bench.document.page is Page.TRAIN:
        if abs(steps) < FAR:
            bench.playback.step(steps)
        elif steps < 0:
            bench.playback.to_start()
        else:
            bench.playback.to_end()


def steps_left(bench: Workbench, page: Page | None = None) -> int | None:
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


def is_between_beats(bench: Workbench) -> bool:
    return bench.is_training and bench.board.cursor.is_testing
