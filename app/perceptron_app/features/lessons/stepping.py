"""What the step keys move on each page."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron_app.state.playback import pace_of, stepped_cursor
from perceptron_app.state.results import Results, run_of
from perceptron_app.state.workbench import Workbench
from perceptron_engine.bayes.lab import DERIVATION_LINES, EPOCHS, Aspect
from perceptron_engine.document.document import Document, Page
from perceptron_engine.moons.studies import Study

FAR = 10**9
"""Steps enough to reach either end."""


class _Counter(NamedTuple):
    """The epoch, or the line of a derivation, that a page has reached."""

    place: int
    first: int
    last: int
    document_at: Callable[[int], Document]


def has_steps(document: Document) -> bool:
    if document.page is Page.MOONS:
        return document.moons.study in (Study.RUN, Study.PUZZLES)
    return document.page is not Page.LESSONS


def _counter(document: Document, results: Results) -> _Counter:
    """The counter of the Double moon or Bayes page. The Train page has a cursor instead."""
    from perceptron_app.features.moons.state import at_epoch, last_epoch, shown_epoch

    moons, bayes = document.moons, document.bayes
    if document.page is Page.MOONS:
        place, last = shown_epoch(moons, results), last_epoch(moons, results)
        return _Counter(place, 0, last, lambda epoch: document.but(moons=at_epoch(moons, results, epoch)))
    if bayes.aspect is Aspect.DERIVATION:
        return _Counter(bayes.lines, 1, DERIVATION_LINES, lambda n: document.but(bayes=bayes.but(lines=n)))
    return _Counter(bayes.epoch, 0, EPOCHS, lambda epoch: document.but(bayes=bayes.but(epoch=epoch)))


def stepped(document: Document, results: Results, steps: int) -> Document:
    """The document after that many steps on its open page. Negative steps go back."""
    if not has_steps(document):
        return document
    if document.page is Page.TRAIN:
        return document.but(board=document.board.but(cursor=stepped_cursor(document.board, results, steps)))
    counter = _counter(document, results)
    return counter.document_at(min(counter.last, max(counter.first, counter.place + steps)))


def steps_left(document: Document, results: Results) -> int | None:
    """How many steps remain on the open page. None while the run is still being computed."""
    if not has_steps(document):
        return 0
    if document.page is not Page.TRAIN:
        counter = _counter(document, results)
        return counter.last - counter.place
    run, cursor = results.request(run_of(document.board)), document.board.cursor
    if cursor.count is None or run.problem:
        return 0
    pace = pace_of(document.board, results)
    return pace.steps_left(cursor) if pace else None


def step(bench: Workbench, steps: int) -> None:
    if not bench.is_training:
        bench.adjust(stepped(bench.document, bench, steps))
    elif abs(steps) < FAR:
        bench.playback.step(steps)
    elif steps < 0:
        bench.playback.to_start()
    else:
        bench.playback.to_end()
