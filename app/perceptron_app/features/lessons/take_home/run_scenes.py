"""A run as a scene, and the numbers that go with an exported chart, which leaves its page behind."""

import re
from dataclasses import replace

from perceptron_app.features.lessons.scenes.facts import FACTS, fact_meanings
from perceptron_app.features.lessons.scenes.stepping import FAR, stepped, steps_left
from perceptron_app.features.train.slides import MOST_STEPS
from perceptron_app.features.train.tabs import shown_tab
from perceptron_app.i18n import language, tr, wording
from perceptron_app.state.results import ComputedResults, Results, run_of
from perceptron_app.text.markup import shortened
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document, Page
from perceptron_engine.lessons.outline import as_typed
from perceptron_engine.lessons.scenes import Beat, Scene, Script, Shown
from perceptron_engine.moons.studies import Study
from perceptron_engine.runs.timeline import Unit

_TITLE_LETTERS, _WORD_LETTERS = 190, 45
_UNBROKEN = re.compile(r"[^\s\u2e80-\uffef]+")
"""A line of Chinese can break anywhere."""


def subject(document: Document) -> str:
    if document.page is Page.MOONS:
        return tr("Double moon")
    if document.page is Page.BAYES:
        return tr("Two Gaussians")
    return wording(document.board.title) or tr("Training")


def _key_facts(document: Document) -> tuple[str, ...]:
    if document.page is Page.BAYES:
        return "xi", "bayes_error", "bayes_risk"
    if document.page is Page.MOONS:
        if document.moons.study is Study.SEEDS:
            return "runs", "clean_runs", "median_error"
        return () if document.moons.study is Study.SWEEP else ("moon_epochs", "moon_updates", "test_error")
    if document.board.is_asking:
        return ()
    return shown_tab(document.board).facts or ("updates", "epochs", "w", "b")


def key_numbers(results: Results) -> str:
    """Those that are ready, as plain text."""
    document = results.document
    meanings = fact_meanings(document.page)
    values = {meanings[name]: FACTS[name](results) for name in _key_facts(document)}
    if document.page is Page.MOONS:
        setup = document.moons.setup
        if document.moons.study is Study.SWEEP:
            return f"r = {setup.radius:g}  ·  w = {setup.width:g}"
        if len(document.moons.setups) > 1:
            values = {
                f"{name} ({document.moons.names[document.moons.active]})": values[name] for name in values
            }
        values = {"d": f"{setup.distance:g}".replace("-", "−"), **values}
    return "  ·  ".join(f"{name}: {value}" for name, value in values.items() if value)


def run_script(document: Document, unit: Unit, first: int, last: int) -> Script:
    """These steps of the Train page's run, in its present view."""
    view = document.board.view.but(examined=None)
    board = document.board.but(view=view, cursor=Cursor(unit=unit, count=first, stride=unit), practice=None)
    return _script(document.but(page=Page.TRAIN, board=board, lesson=None), Beat(steps=last - first))


def whole_run_script(document: Document) -> Script:
    """The open page from start to end. A long run jumps to its end after the first steps, and says so."""
    if document.page in (Page.TRAIN, Page.LESSONS):
        start = run_script(document, document.board.cursor.stride, 0, 0).scenes[0].state
        results = ComputedResults(start)
        if problem := results.request(run_of(start.board)).problem:
            raise problem
        end = start.but(board=start.board.but(cursor=start.board.cursor.but(count=None)))
    else:
        results = ComputedResults(document)
        start, end = (stepped(document, results, way) for way in (-FAR, FAR))
    steps = steps_left(start, results) or 0
    if steps < MOST_STEPS:
        return _script(start, Beat(steps=steps))
    shown = MOST_STEPS - 2
    note = tr("Steps {first:,} to {last:,} of this long run are left out.", first=shown + 1, last=steps - 1)
    return _script(start, Beat(text={language(): note}, steps=shown), Beat(state=end))


def _script(state: Document, first: Beat, *others: Beat) -> Script:
    # It may be a file's name, which nobody can edit here, so it must fit a slide.
    title = _UNBROKEN.sub(lambda word: shortened(word[0], _WORD_LETTERS), subject(state))
    title = shortened(title, _TITLE_LETTERS)
    shown = Shown(plot=True, card=True, tab=True)
    beats = tuple(replace(beat, shown=shown) for beat in (replace(first, state=state), *others))
    return Script({language(): title}, (Scene(title={language(): as_typed(title)}, beats=beats),))
