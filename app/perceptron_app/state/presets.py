"""Loads the shipped presets. docs/content.md describes their TOML files.

They have the keys of a saved document, and a few shorter ways to give the points.
"""

import tomllib
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from perceptron_app.i18n import LANGUAGES, speaking, tr
from perceptron_engine.base.numerals import as_number
from perceptron_engine.base.reasons import translatable
from perceptron_engine.base.record import declared
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.holding_out import with_held_out
from perceptron_engine.rules.registry import DEFAULT_LEARNER, LEARNERS, AnyLearner, learner_from
from perceptron_engine.runs.notation import CONVENTIONS, Convention
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Book
from perceptron_engine.teaching.shapes import Recipe
from perceptron_resources import preset_paths
from perceptron_resources.digits import digits

Table = dict[str, Any]
T = TypeVar("T")

TOPICS = {
    "first": translatable("First examples"),
    "logic": translatable("Logic gates"),
    "margins": translatable("Margins, and data that no line separates"),
    "books": translatable("Other books and courses"),
    "classes": translatable("Several classes, and pictures"),
    "readings": translatable("Test points, averaging and voting"),
    "kernels": translatable("Curved boundaries"),
    "gradients": translatable("Adaline and the logistic unit"),
    "networks": translatable("Networks that learn"),
    "compare": translatable("Two set-ups compared"),
    "other": translatable("Other examples"),
}
FEATURED = (
    *("example-2-1", "example-2-2", "and", "xor"),
    *("spam", "narrow-margin", "clouds", "iris-separable"),
    *("moons-overlapping", "ring-kernel", "three-classes", "digits"),
)
"""The presets that the gallery opens on."""
_SOURCES = {"digits": digits}
_NULL = "null"
"""Stands for JSON's null, which TOML lacks."""


@cache
def preset(name: str) -> Board:
    return _board(_preset_table(name))


def presets_by_topic() -> dict[str, list[str]]:
    """The names under each of the `TOPICS` that has any."""
    topics = {name: _preset_table(name).get("topic", "other") for name in preset_paths()}
    grouped = {topic: [name for name in topics if topics[name] == topic] for topic in TOPICS}
    return {topic: names for topic, names in grouped.items() if names}


def preset_words(name: str) -> list[str]:
    """All that a search finds it by, in every language."""
    board, topic, topics = preset(name), TOPICS[_preset_table(name).get("topic", "other")], []
    for code in LANGUAGES:
        with speaking(code):
            topics.append(tr(topic))
    return [*board.title.values(), *board.note.values(), *topics]


def board_table(written: Table) -> Table:
    """A board as it is saved, from one that may give a `preset`, a `book`, or a recipe in place of rows."""
    changes = dict(written)
    board: Table = {}
    if "preset" in changes:
        board = _preset_table(changes.pop("preset"))
    if "book" in changes:
        book = Book(changes.pop("book"))
        board = _merged(board, {"settings": {"notation": book, **CONVENTIONS[book]._asdict()}})
    board = _merged(board, changes)
    if changes.get("dataset", {}).get("rows"):
        return board | {"recipe": None}
    if isinstance(changes.get("recipe"), dict):
        return board | {"dataset": _drawn(msgspec.convert(board["recipe"], Recipe))}
    return board


@cache
def _preset_table(name: str) -> Table:
    return board_table(_read(preset_paths()[name]))


def _drawn(recipe: Recipe) -> Table:
    dataset = recipe.draw()
    labelled = zip(dataset.points.tolist(), dataset.labels.tolist(), strict=True)
    return {"rows": [[*point, label] for point, label in labelled]}


def _merged(base: Table, changes: Table) -> Table:
    """Tables merge key by key. Any other value, or an empty table, replaces the old one."""
    merged = dict(base)
    for key, value in changes.items():
        if value == _NULL:
            merged[key] = None
        elif isinstance(value, dict) and value:
            merged[key] = _merged(base.get(key) or {}, value)
        else:
            merged[key] = value
    return merged


def _read(path: Path) -> Table:
    return tomllib.loads(path.read_text("utf-8-sig"))


def _board(table: Table) -> Board:
    keys = {key: value for key, value in table.items() if key not in ("topic", "hold_out")}
    for key in ("settings", "rival"):
        if keys.get(key) is not None:
            keys[key] = _settings_table(keys[key])
    board = _converted(keys, Board)
    if count := table.get("hold_out"):
        return with_held_out(board, count).but(note=board.note, recipe=None)
    return board


def _settings_table(table: Table) -> Table:
    """Names the learner, and leaves out those of a book's conventions that it lacks."""
    learner = table.get("learner", DEFAULT_LEARNER)
    lacking = set(Convention._fields) - declared(LEARNERS[learner]).keys()
    return {"learner": learner} | {key: value for key, value in table.items() if key not in lacking}


def _converted(table: Table, kind: type[T]) -> T:
    return msgspec.convert(table, kind, dec_hook=_restored)


def _restored(kind: type, value: Any) -> Fraction | Learner | Dataset:
    if kind is Fraction:
        return as_number(value)
    if kind is AnyLearner:
        return learner_from(value, _restored)
    if "source" in value:
        return _shipped_points(value["source"], tuple(value.get("classes", ())))
    rows = [[as_number(cell) if isinstance(cell, str) else cell for cell in row] for row in value["rows"]]
    if not rows:
        return Dataset.empty()
    names = tuple(value.get("feature_names", ())), tuple(value.get("class_names", ("", "")))
    return Dataset.of([row[:-1] for row in rows], [int(row[-1]) for row in rows], *names)


@cache
def _shipped_points(source: str, two_classes: tuple[str, ...]) -> Dataset:
    """A shipped data set, or two of its classes: +1 and then −1."""
    whole = _SOURCES[source]()
    if not two_classes:
        return whole
    positive, negative = (whole.classes == whole.class_names.index(name) for name in two_classes)
    kept = positive | negative
    labels = np.where(positive[kept], 1, -1)
    return Dataset.of(whole.points[kept], labels, whole.feature_names, two_classes, whole.picture_side)
