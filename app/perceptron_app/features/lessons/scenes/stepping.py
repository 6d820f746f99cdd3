"""What the step keys and Play move on each page."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron_app.state.playback import pace_of, stepped_cursor
from perceptron_app.state.player import Player, Scale
from perceptron_app.state.results import Results, run_of
from perceptron_app.state.workbench import Workbench
from perceptron_engine.bayes.lab import DERIVATION_LINES, Aspect
from perceptron_engine.document.document import Document, Page
from perceptron_engine.moons.studies import Study

FAR = 10**9
"""Steps enough to reach either end."""


class _Counter(NamedTuple):
    """The epoch, the correction or the line of a derivation, that a page has reached."""

    place: int
    first: int
    last: int
    document_at: Callable[[int], Document]


def has_steps(document: Document) -> bool:
    if document.page is Page.MOONS:
        return document.moons.study in (Study.RUN, Study.LEARNERS, Study.PUZZLES)
    return document.page is not Page.LESSONS


def _counter(document: Document, results: Results) -> _Counter:
    """The counter of the Double moon or Bayes page. The Train page has a cursor instead."""
    from perceptron_app.features.bayes import state as bayes_state
    from perceptron_app.features.moons.state import at_epoch, last_epoch, last_update, shown_moment

    moons, bayes = document.moons, document.bayes
    if document.page is Page.MOONS and moons.update is not None:
        last = last_update(moons, results)
        return _Counter(min(moons.update, last), 0, last, lambda n: document.but(moons=moons.but(update=n)))
    if document.page is Page.MOONS:
        place, last = shown_moment(moons, results).epoch, last_epoch(moons, results)
        return _Counter(place, 0, last, lambda epoch: document.but(moons=at_epoch(moons, results, epoch)))
    if bayes.aspect is Aspect.DERIVATION:
        return _Counter(bayes.lines, 1, DERIVATION_LINES, lambda n: document.but(bayes=bayes.but(lines=n)))
    last = bayes_state.last_epoch(bayes, results)
    return _Counter(
        min(bayes.epoch, last),
        0,
        last,
        lambda epoch: document.but(bayes=bayes_state.at_epoch(bayes, results, epoch)),
    )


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


def _epoch_scale(bench: Workbench) -> Callable[[], Scale]:
    """Of the Double moon or Bayes page."""
    from perceptron_app.features.bayes.state import BayesBench
    from perceptron_app.features.moons.state import MoonBench

    if bench.document.page is Page.MOONS:
        return MoonBench.of(bench).epoch_scale
    return BayesBench.of(bench).epoch_scale


def can_step(bench: Workbench) -> bool:
    """In the full window the moons are in view under every tab. On the stage they give way to charts."""
    is_on_moons_page = bench.document.page is Page.MOONS and not bench.mode.is_on_stage
    return is_on_moons_page or has_steps(bench.document)


def toggle_play(bench: Workbench) -> None:
    if bench.is_training:
        bench.playback.toggle()
    elif can_step(bench):
        Player.of(bench).toggle(_epoch_scale(bench))


def step(bench: Workbench, steps: int) -> None:
    if bench.document.page is Page.MOONS and can_step(bench):
        _epoch_scale(bench)().move(steps)
    elif not bench.is_training:
        bench.adjust(stepped(bench.document, bench, steps))
    elif abs(steps) < FAR:
        bench.playback.step(steps)
    elif steps < 0:
        bench.playback.to_start()
    else:
        bench.playback.to_end()
