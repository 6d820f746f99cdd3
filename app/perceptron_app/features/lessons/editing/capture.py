"""The fence for a state of the window, without what a slide cannot show."""

import hashlib
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from perceptron_app.features.lessons.scenes.scripts import shelf_with
from perceptron_engine.base.progress import Progress
from perceptron_engine.bayes.lab import BayesLab
from perceptron_engine.document.document import Document, Page
from perceptron_engine.document.view import ViewState
from perceptron_engine.formats.lesson_files import LessonFolder
from perceptron_engine.formats.saved import SUFFIX, encode
from perceptron_engine.lessons.fence import Setup
from perceptron_engine.lessons.fence_writing import Values, Wanted, fence_text, shortest_fence
from perceptron_engine.lessons.scenes import Shown
from perceptron_engine.lessons.shelf import Shelf
from perceptron_engine.lessons.values import NONE, written
from perceptron_engine.moons.studies import MoonLab

_NEVER_SHOWN = ("name", "note", "snap")
_OF_A_TAB = ("tab", "measure", "cell", "to-the-bound")
_OF_SPACE = ("turn", "tilt", "raised")


class Capture(NamedTuple):
    fence: str
    files: dict[str, bytes]
    """The saved document that it names, if that is new."""


def capture(
    document: Document,
    shown: Shown | None,
    carried: Mapping[str, bytes],
    folder: Path | None,
    used: Iterable[str],
    progress: Progress,
) -> Capture:
    """`used` names the lesson's files. A document among them may have these points already."""
    shelf = shelf_with(LessonFolder(carried, folder))
    state = _one_page(document, shelf)
    if shown is None or not (shown.plot or shown.card or shown.tab):
        shown = Shown(plot=True, tab=_has_chosen_tab(state))
    # With its view and tab named, it can start from a preset that opens on others.
    wanted = Wanted(Setup(state, plot=True, card=shown.card, tab=True))
    values, files = shortest_fence(wanted, None, shelf), {}
    if values is None:
        values = shortest_fence(wanted, None, shelf, [name for name in used if name.endswith(SUFFIX)])
    if values is None:
        content = b"".join(encode(state, progress))
        name = f"state-{hashlib.sha256(content).hexdigest()[:8]}{SUFFIX}"
        files = {name: content}
        values = shortest_fence(wanted, None, shelf_with(LessonFolder(files, None)), [name])
    return Capture(fence_text(_trimmed(values or {"document": name}, state.board.view, shown)), files)


def _one_page(document: Document, shelf: Shelf) -> Document:
    """A preset's title tells it from others with its points. Any other title may be a student's name."""
    if document.page is Page.MOONS:
        return Document(page=Page.MOONS, moons=document.moons)
    if document.page is Page.BAYES:
        return Document(page=Page.BAYES, bayes=document.bayes)
    board = document.board.with_practice(None)
    is_preset = any(preset().title == board.title for preset in shelf.presets.values())
    return Document(board=board.but(title=board.title if is_preset else {}, note={}))


def _has_chosen_tab(state: Document) -> bool:
    tabs = (state.board.view.panel, state.moons.study, state.bayes.aspect)
    return tabs != (ViewState().panel, MoonLab().study, BayesLab().aspect)


def _trimmed(values: Values, view: ViewState, shown: Shown) -> Values:
    needless = [*_NEVER_SHOWN, *(() if shown.tab else _OF_A_TAB)]
    needless += _OF_SPACE if view.pictures == ("plane",) else ()
    left, bottom, right, top = view.bounds
    digits = 2 - math.floor(math.log10(min(right - left, top - bottom)) + 0.5)
    rounded: Values = {
        "bounds": [written(round(edge, digits)) for edge in view.bounds],
        "turn": str(round(view.turn)),
        "tilt": str(round(view.tilt)),
    }
    kept = {key: rounded.get(key, value) for key, value in values.items() if key not in needless}
    return kept if shown.plot else kept | {"view": NONE}
