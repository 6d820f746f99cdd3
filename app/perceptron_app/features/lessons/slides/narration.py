"""A slide in plain words, for screen readers and the speaker."""

import re

from perceptron_app.features.lessons.scenes.presses import (
    LETTERS,
    Cell,
    Prediction,
    ScenePlace,
    asks_for_a_line,
)
from perceptron_app.i18n import tr
from perceptron_app.state.results import Results
from perceptron_app.text.markup import shortened
from perceptron_engine.lessons.scenes import Scene

from .blocks import Block, Kind
from .guessed_line import can_show_line, line_words
from .layout import slide_words


def block_words(block: Block, prediction: Prediction) -> str:
    if block.kind is not Kind.CHOICE:
        return block.markdown
    words = f"{LETTERS[block.choice]}. {block.markdown}"
    first, second = (prediction.hands.get(Cell(vote, block.choice)) for vote in (0, 1))
    if second is not None:
        words = tr("{choice} (hands: {first}, then {second})", choice=words, first=first or 0, second=second)
    elif first is not None:
        words = tr("{choice} (hands: {first})", choice=words, first=first)
    return tr("Correct: {choice}", choice=words) if block.is_ticked else words


def guess_words(scene: Scene, place: ScenePlace) -> list[str]:
    line, is_asked = place.prediction.line, asks_for_a_line(scene, place)
    if not can_show_line(place.document):
        return []
    if line is None:
        return [tr("Our line has not been placed yet.")] if is_asked else []
    first, second = (f"({u:g}, {v:g})".replace("-", "−") for u, v in line)
    through = tr("It passes through {first} and {second}.", first=first, second=second)
    return [line_words(line, place.document.board), through]


def plain_words(scene: Scene, place: ScenePlace, results: Results) -> str:
    words = slide_words(scene, place, results)
    blocks = (block_words(block, place.prediction) for block in words.column_in(words.flow.room))
    parts = (words.title, *blocks, *words.faults, *guess_words(scene, place))
    return re.sub(r"\*\*(.+?)\*\*", r"\1", shortened("\n".join(filter(None, parts)), 5000))
