"""The keys of a fence that give its points."""

import numpy as np

from perceptron_engine.base.numerals import parse_number, parse_whole, require_range
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import MAX_CLASSES, DataReason, Dataset, labels_for
from perceptron_engine.data.plane import Plane, bounds_around, stretch_for
from perceptron_engine.data.standardising import standardised
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.holding_out import with_held_out, with_test_points
from perceptron_engine.document.view import ViewState
from perceptron_engine.rules.registry import LEARNERS
from perceptron_engine.runs.settings import MAX_SEED
from perceptron_engine.tables import choose, select, with_label_column
from perceptron_engine.tables.cells import class_rank, positiveness
from perceptron_engine.tables.matching import matched
from perceptron_engine.teaching.shapes import Recipe, Shape

from .shelf import Shelf
from .values import NONE, Entries, Value, as_list, as_text, as_word, typed

SOURCE_KEYS = ("preset", "points", "table", "random")
_COLUMN_KEYS = ("features", "label", "positive", "negative", "classes")
POINT_KEYS = ("feature-names", "class-names", "test", "hold-out", "standardise", *_COLUMN_KEYS)
_SIGNS = {"1": 0, "+1": 0, "-1": 1, "−1": 1, "0": 1}
"""The class numbers of the usual labels of two classes."""


class PointsReason(Reason):
    ROWS = "Give each point as its coordinates and then its class, like [[3, 3, 1], [1, 1, -1]]."
    NEEDS_TABLE = "This key chooses from a table. Give “table” in the same fence."
    TWO_SOURCES = "Give only one of “points”, “table” and “random”."


def with_points(board: Board, entries: Entries, shelf: Shelf) -> Board:
    """A preset brings its own rule and view. Other points keep the rule, and get a view that holds them."""
    if "preset" in entries:
        board = shelf.presets[as_word(entries["preset"], shelf.presets)]().but(note={})
    for key in _COLUMN_KEYS:
        if key in entries and "table" not in entries:
            raise Refusal(PointsReason.NEEDS_TABLE, key)
    if len(sources := [key for key in SOURCE_KEYS[1:] if key in entries]) > 1:
        raise Refusal(PointsReason.TWO_SOURCES, sources[1])
    names = _texts(entries, "class-names")
    if "points" in entries:
        board = _on_new_points(board, _from_rows(entries["points"], names))
    elif "table" in entries:
        board = _on_new_points(board, _from_table(entries, shelf))
    elif "random" in entries:
        recipe = _recipe(entries["random"])
        board = _on_new_points(board, recipe.draw()).but(recipe=recipe)
    if typed(entries.get("standardise", "false"), bool):
        board.dataset.require_classes()
        board = _on_new_points(board, standardised(board.dataset.as_pictures(0)))
    if entries.has_any("feature-names", "class-names"):
        dataset = board.dataset
        features = _texts(entries, "feature-names") if "feature-names" in entries else dataset.feature_names
        board = board.but(dataset=dataset.renamed(features, names or dataset.class_names))
    if "hold-out" in entries:
        board = with_held_out(board, typed(entries["hold-out"], int)).but(title=board.title)
    if "test" in entries:
        board = with_test_points(board, _test_points(entries["test"], board.dataset, shelf))
    return board


def _texts(entries: Entries, key: str) -> tuple[str, ...]:
    value = entries.get(key, [])
    items = value.split(",") if isinstance(value, str) else as_list(value)
    return tuple(as_text(item).strip() for item in items)


def _on_new_points(board: Board, dataset: Dataset) -> Board:
    places = Plane(dataset, (0, 1)).points
    stretch = stretch_for(places) if dataset.provenance.headings else 1
    view = ViewState(bounds=bounds_around(places, stretch=stretch), stretch=stretch, layers=board.view.layers)
    if dataset.picture_side:
        view = view.but(pictures=("pictures",))
    elif not board.dataset.picture_side:
        view = view.but(pictures=board.view.pictures)
    cursor = Cursor(**board.cursor.pace)
    fresh = Board(settings=board.settings, rival=board.rival, dataset=dataset, cursor=cursor)
    return fresh.with_points(dataset).but(view=view.but(panel=board.view.panel))


def _recipe(value: Value) -> Recipe:
    shape, _, seed = as_text(value).partition(" ")
    kind, points = typed(shape, Shape), ""
    if kind is Shape.CALTECH:
        seed, _, points = seed.strip().partition(" ")
    recipe = Recipe(kind, parse_whole(seed or "1"))
    if points:
        recipe = recipe.but(points=parse_whole(points))
    require_range("random", recipe.seed, 0, MAX_SEED)
    return recipe


def _from_rows(value: Value, class_names: tuple[str, ...]) -> Dataset:
    if not isinstance(value, list) or not all(isinstance(row, list) and len(row) > 1 for row in value):
        raise Refusal(PointsReason.ROWS)
    rows = [list(map(as_text, as_list(row))) for row in value]
    if not rows:
        return Dataset.empty()
    if len(set(map(len, rows))) > 1:
        raise Refusal(PointsReason.ROWS)
    labels = [row[-1] for row in rows]
    found = set(labels)
    if len(class_names) <= 2 and found <= _SIGNS.keys() and not ("0" in found and found & {"-1", "−1"}):
        names, numbers = class_names or ("", ""), _SIGNS
    else:
        names = class_names or _in_class_order(found)
        numbers = {name: number for number, name in enumerate(names)}
    if not 2 <= len(names) <= MAX_CLASSES:
        raise Refusal(DataReason.CLASS_COUNT, count=len(names))
    if not found <= numbers.keys():
        raise Refusal(DataReason.NO_SUCH_CLASS, count=len(names))
    classes = np.array([numbers[label] for label in labels])
    points = [list(map(parse_number, row[:-1])) for row in rows]
    return Dataset.of(points, labels_for(classes, len(names)), (), names)


def _in_class_order(labels: set[str]) -> tuple[str, ...]:
    if len(labels) == 2:
        return tuple(sorted(labels, key=positiveness, reverse=True))
    return tuple(sorted(labels, key=lambda label: (class_rank(label), label)))


def _from_table(entries: Entries, shelf: Shelf) -> Dataset:
    features, positive, negative, classes = (
        _texts(entries, key) or None for key in ("features", "positive", "negative", "classes")
    )
    label = as_text(entries["label"]) if "label" in entries else None
    several = any(
        entries.get("learner", "") == tag or kind.chosen_by in entries
        for tag, kind in LEARNERS.items()
        if kind.takes_several_classes
    )
    table = with_label_column(shelf.folder.table(as_text(entries["table"])), label)
    choice = choose(table, features, label, positive, negative, classes=classes, several=several)
    return select(table, choice).dataset


def _test_points(value: Value, dataset: Dataset, shelf: Shelf) -> Dataset | None:
    if value == NONE:
        return None
    if isinstance(value, str):
        return matched(shelf.folder.table(value), dataset).dataset
    return _from_rows(value, dataset.class_names)
