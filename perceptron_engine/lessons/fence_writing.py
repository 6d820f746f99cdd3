"""Writes the shortest fence that gives a set-up. Each is read back, so it cannot give another."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.bayes.lab import EPOCHS, Aspect
from perceptron_engine.data.dataset import NO_PROVENANCE, Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Page
from perceptron_engine.document.view import Layer
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Order
from perceptron_engine.runs.timeline import Unit

from .fence import (
    BAYES_KEYS,
    CARD,
    MARKS,
    MOON_KEYS,
    PACE_FIELDS,
    VIEW_KEYS,
    WORD_FIELDS,
    Setup,
    parameters,
    read_fence,
    with_rule,
)
from .outline import FENCE
from .shelf import Shelf
from .values import NONE, Entries, Value, as_yaml, written, written_fields

Values = dict[str, Value]
Description = Callable[[Setup], Values]
"""Some of the keys, with the values that a set-up has."""

_MOST_NUMBERS = 300
"""More points than this go into a file."""


class Wanted(NamedTuple):
    setup: Setup
    steps: int = 0
    names_place: bool = False
    """Whether it must give `at`, because presses have moved on from where the last fence stood."""


def fence_text(values: Values) -> str:
    return f"```{{{FENCE}}}\n{as_yaml(values)}```"


def shortest_fence(
    wanted: Wanted, before: Setup | None, shelf: Shelf, documents: Iterable[str] = ()
) -> Values | None:
    """From the set-up before, a preset, or one of these saved documents. None if no keys can say it."""
    board = wanted.setup.document.board
    starts: list[Values] = [{}]
    if wanted.setup.document.page is Page.TRAIN:
        starts += [
            {"preset": name} for name, preset in shelf.presets.items() if _has_points_of(preset(), board)
        ]
    starts += [{"document": name} for name in documents]
    fences = (_fence_from(start, wanted, before, shelf) for start in starts)
    return min(
        (each for each in fences if each is not None), key=lambda each: len(as_yaml(each)), default=None
    )


def _has_points_of(preset: Board, board: Board) -> bool:
    count, other = (len(each.dataset) + each.held_out for each in (preset, board))
    return (
        count == other
        and preset.dataset.features == board.dataset.features
        and (preset.held_out != board.held_out or board.recipe is not None or preset.dataset == board.dataset)
    )


def _fence_from(start: Values, wanted: Wanted, before: Setup | None, shelf: Shelf) -> Values | None:
    """Adds the keys that differ, a group at a time, since one key can change what others stand at."""
    target = wanted.setup
    steps: Values = {"steps": str(wanted.steps)} if wanted.steps else {}
    values = dict(start)

    def reached() -> Setup:
        return read_fence(Entries.of(values | steps), before, shelf).setup

    try:
        for describe in (_page, *_DESCRIPTIONS[target.document.page], _parts_shown):
            present = describe(reached())
            is_forced = wanted.names_place and describe in (_cursor, _moon_place, _bayes_place)
            values |= describe(target) if is_forced else _differing(describe(target), present)
        is_same = _comparable(reached()) == _comparable(target)
    except Refusal:
        return None
    is_one_line_each = as_yaml(values).count("\n") == len(values)
    return values | steps if is_same and is_one_line_each else None


def _differing(wanted: Values, present: Values) -> Values:
    return {key: value for key, value in wanted.items() if present.get(key) != value}


def _comparable(setup: Setup) -> object:
    """Without what has no effect, and with the provenance, which a dataset does not compare."""
    board = setup.document.board
    cursor = board.cursor if board.cursor.count else board.cursor.but(unit=Unit.UPDATE)
    view = board.view.but(layers=tuple(sorted(set(board.view.layers))))
    document = setup.document.but(board=board.but(cursor=cursor, view=view))
    return setup._replace(document=document), board.dataset.provenance, board.test and board.test.provenance


def _only(record: Record, keys: Collection[str]) -> Values:
    return {key: value for key, value in written_fields(record).items() if key in keys}


def _page(setup: Setup) -> Values:
    return {"page": setup.document.page.value}


def _rows(dataset: Dataset) -> Value:
    def label(index: int) -> str:
        return (
            dataset.class_names[dataset.classes[index]]
            if dataset.has_several_classes
            else str(dataset.labels[index])
        )

    return [[*map(written, dataset.row(index)), label(index)] for index in range(len(dataset))]


def _is_small(dataset: Dataset) -> bool:
    return len(dataset) * (dataset.features + 1) <= _MOST_NUMBERS and dataset.provenance == NO_PROVENANCE


def _recipe(setup: Setup) -> Values:
    recipe = setup.document.board.recipe
    if not recipe:
        return {}
    points = f" {recipe.points}" if recipe.shape == "caltech" else ""
    return {"random": f"{recipe.shape} {recipe.seed}{points}"}


def _held_out(setup: Setup) -> Values:
    return {"hold-out": str(setup.document.board.held_out)}


def _points(setup: Setup) -> Values:
    board = setup.document.board
    dataset = board.dataset
    if board.held_out or not _is_small(dataset):
        return {}
    names: Values = {"class-names": list(dataset.class_names)} if dataset.has_several_classes else {}
    return {"points": _rows(dataset)} | names


def _names(setup: Setup) -> Values:
    board = setup.document.board
    values: Values = {
        "feature-names": list(board.dataset.feature_names),
        "class-names": list(board.dataset.class_names),
    }
    if not board.held_out and (board.test is None or _is_small(board.test)):
        values["test"] = _rows(board.test) if board.test else NONE
    return values


def _learner_of(settings: Learner) -> Values:
    return {"learner": str(settings.__struct_config__.tag), "book": settings.notation.value}


def _options_of(settings: Learner) -> Values:
    order = settings.listed if settings.order is Order.LISTED else settings.order
    values = _only(settings, parameters()) | {"order": written(order), "bias": written(settings.has_bias)}
    return {"margin" if key == "threshold" else key: value for key, value in values.items()}


def _rival(setup: Setup) -> Values:
    board = setup.document.board
    if board.rival is None:
        return {"compare": NONE}
    values: Values = {}
    for describe in (_learner_of, _options_of, _options_of):
        present = describe(with_rule(board.settings, Entries.of(values), board.dataset))
        values |= _differing(describe(board.rival), present)
    return {"compare": values}


def _words(setup: Setup) -> Values:
    board = setup.document.board
    texts = {key: getattr(board, field) for key, field in WORD_FIELDS.items()}
    return {key: text["en"] if list(text) == ["en"] else dict(text) for key, text in texts.items()}


def _place(unit: str, count: int | None) -> Values:
    return {"at": "end" if count is None else f"{unit} {count}" if count else "start"}


def _cursor(setup: Setup) -> Values:
    cursor = setup.document.board.cursor
    return _place(cursor.unit, cursor.count)


def _pace(setup: Setup) -> Values:
    cursor = setup.document.board.cursor
    return {key: written(getattr(cursor, field)) for key, field in PACE_FIELDS.items()}


def _view(setup: Setup) -> Values:
    view = setup.document.board.view
    axes: Value = [str(axis + 1) for axis in view.axes]
    return {"axes": axes, **_only(view, VIEW_KEYS), "grid": written(Layer.GRID in view.layers)}


def _moon_setups(setup: Setup) -> Values:
    first, *others = (written_fields(each) for each in setup.document.moons.setups)
    return first | {"compare": _differing(others[0], first) if others else NONE}


def _moon_place(setup: Setup) -> Values:
    lab = setup.document.moons
    return _place("epoch", lab.epoch) if lab.update is None else {"at": f"update {lab.update}"}


def _bayes_place(setup: Setup) -> Values:
    lab = setup.document.bayes
    if lab.aspect is Aspect.DERIVATION:
        return _place("line", lab.lines)
    return _place("epoch", None if lab.epoch == EPOCHS else lab.epoch)


def _parts_shown(setup: Setup) -> Values:
    document, view = setup.document, setup.document.board.view
    marks: list[Value] = [word for word, layer in MARKS.items() if layer in view.layers]
    pictures: Value = view.pictures[0] if len(view.pictures) == 1 else list(view.pictures)
    tab = view.panel
    if document.page is not Page.TRAIN:
        marks, pictures = [], "plane"
        tab = document.moons.study.value if document.page is Page.MOONS else document.bayes.aspect.value
    return {
        "show": [*marks, CARD] if setup.card else marks,
        "view": pictures if setup.plot else NONE,
        "tab": tab if setup.tab else NONE,
    }


def _options(setup: Setup) -> Values:
    return _options_of(setup.document.board.settings)


_DESCRIPTIONS: dict[Page, tuple[Description, ...]] = {
    Page.TRAIN: (
        *(_recipe, _held_out, _points, _names),
        lambda setup: _learner_of(setup.document.board.settings),
        *(_options, _options),  # Twice, since one option can imply another.
        *(_rival, _words, _cursor, _pace, _view),
    ),
    Page.MOONS: (
        *(_moon_setups, _moon_setups),
        lambda setup: _only(setup.document.moons, MOON_KEYS),
        _moon_place,
    ),
    Page.BAYES: (
        lambda setup: (
            written_fields(setup.document.bayes.gaussians) | _only(setup.document.bayes, BAYES_KEYS)
        ),
        _bayes_place,
    ),
}
