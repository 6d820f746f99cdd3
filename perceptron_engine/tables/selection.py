"""A choice of columns and classes, the dataset that it gives, and a dataset's own points as a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from perceptron_engine.base.numerals import MAX_MAGNITUDE, exact_text
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import (
    MAX_CLASSES,
    Dataset,
    Floats,
    Fractions,
    Indices,
    Mask,
    Provenance,
    labels_for,
    require_size,
)
from perceptron_engine.data.standardising import standardised

from .cells import class_key, is_missing, number_in, side_of
from .pixels import in_pixel_order, square_side
from .table import PREVIEW_ROWS, Column, Table, TableReason, listed

_MOST_ROWS_OF_ONE_CLASS = 20
"""In a longer table, a column with one value is more likely the wrong column."""
_COLUMNS_AT_ONCE = 16
"""Filling a wide array column by column would miss the cache at every value."""


@dataclass(frozen=True)
class Choice:
    """Columns count from 0. Rows of a class on neither side are not used."""

    features: tuple[int, ...]
    label: int
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    standardise: bool = False
    questions: tuple[Refusal, ...] = field(default=(), compare=False)
    """What was guessed without evidence. Each one's `field` is the option that answers it."""
    left_out: dict[int, Refusal] = field(default_factory=dict, compare=False)
    """Why the guess does not use each of the other columns."""
    classes: tuple[str, ...] | None = None
    """If given, each of these is a class of its own, and `positive` and `negative` are not used."""
    pictures: bool = False
    """Whether the features are pixels. It needs a square number of them, not standardised."""

    @property
    def groups(self) -> tuple[tuple[str, ...], ...]:
        """By class number, the labels that make up each class."""
        if self.classes is None:
            return self.positive, self.negative
        return tuple((name,) for name in self.classes)


def _require_features(table: Table, choice: Choice) -> None:
    if not choice.features:
        raise table.refusal(TableReason.NO_FEATURES, "features", choice.label)
    for place, index in enumerate(choice.features):
        if index == choice.label or choice.features.index(index) < place:
            raise table.refusal(TableReason.COLUMN_TWICE, "features", index)
        if not table.columns[index].numeric:
            raise table.refusal(TableReason.NOT_NUMERIC, "features", index)


def checked(table: Table, choice: Choice) -> Choice:
    """The same choice with its classes spelt as the table spells them, or a refusal."""
    _require_features(table, choice)
    if choice.classes is not None:
        classes = named_classes(table, choice.label, choice.classes, "classes")
        if len(classes) < 2:
            known = listed(table.classes(choice.label))
            raise Refusal(TableReason.FEW_CLASSES, "classes", name=table.name, classes=known)
        if len(classes) > MAX_CLASSES:
            raise Refusal(TableReason.OVER_TEN_CLASSES, "classes", name=table.name, count=len(classes))
        return replace(choice, classes=classes)
    plus = named_classes(table, choice.label, choice.positive, "positive")
    minus = named_classes(table, choice.label, choice.negative, "negative")
    if not (plus and minus) and not ((plus or minus) and len(table.classes(choice.label)) == 1):
        option, known = "negative" if plus else "positive", listed(table.classes(choice.label))
        raise Refusal(TableReason.ONE_SIDE, option, name=table.name, classes=known)
    if both := [label for label in plus if label in minus]:
        raise Refusal(TableReason.BOTH_SIDES, "negative", name=table.name, label=both[0])
    return replace(choice, positive=plus, negative=minus)


def classes_to_train(table: Table, label: int) -> list[str]:
    """One class will do in a problem for the hand, if its label tells its side."""
    classes = list(table.classes(label))
    is_whole = not table.ignored and table.columns[label].filled.all()  # Or the other class may be lost.
    is_by_hand = len(classes) == 1 and table.rows <= _MOST_ROWS_OF_ONE_CLASS and side_of(classes[0])
    if len(classes) < 2 and not (is_by_hand and is_whole):
        reason = TableReason.ONE_CLASS if classes else TableReason.EMPTY_LABEL
        raise table.refusal(reason, "label", label, label=listed(classes))
    return classes


def adds_classes(table: Table, label: int, wanted: Sequence[str]) -> bool:
    """Whether these are all the classes of a problem for the hand, and others that have no point."""
    present = set(map(class_key, table.classes(label)))
    return table.rows <= _MOST_ROWS_OF_ONE_CLASS and set() < present < set(map(class_key, wanted))


def named_classes(table: Table, label: int, wanted: Sequence[str], option: str) -> tuple[str, ...]:
    if option == "classes" and adds_classes(table, label, wanted):
        present = {class_key(name): name for name in table.classes(label)}
        return tuple(dict.fromkeys(present.get(class_key(name), name) for name in wanted))
    classes = classes_to_train(table, label)
    spellings = {class_key(name): name for name in classes}
    for name in wanted:
        if class_key(name) not in spellings:
            raise table.refusal(TableReason.NO_CLASS, option, label, label=name, classes=listed(classes))
    return tuple(dict.fromkeys(spellings[class_key(name)] for name in wanted))


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    skipped: tuple[int, ...]
    """Lines left out for a missing or unreadable cell. Rows of classes not chosen are not listed."""
    ignored: tuple[int, ...] = ()
    """Lines that were taken for titles or comments."""
    of_other_classes: int = 0
    """How many rows have a class that was not chosen."""

    @classmethod
    def of(cls, dataset: Dataset, table: Table, label: int, chosen: Mask, readable: Mask) -> "Selection":
        """Accounts for every line of the table that is not among the points."""
        labelled = table.columns[label].filled
        skipped = tuple(table.lines[(chosen & ~readable) | ~labelled].tolist())
        return cls(dataset, skipped, table.ignored, int(np.count_nonzero(labelled & ~chosen)))


def select(table: Table, choice: Choice) -> Selection:
    """The dataset for a choice of columns and classes, with the lines that were left out."""
    choice = checked(table, choice)
    side = square_side(len(choice.features)) if choice.pictures and not choice.standardise else 0
    if side:
        choice = replace(choice, features=in_pixel_order(table, choice.features))
    label, groups = table.columns[choice.label], choice.groups
    readable = readable_rows(table, choice.features)
    classes = np.full(table.rows, -1)
    for number, group in enumerate(groups):
        classes[_rows_of_side(table, label, group, readable)] = number
    chosen = classes >= 0
    kept = np.flatnonzero(chosen & readable)
    points, fractions = points_at(table, choice.features, kept)
    dataset = Dataset(
        points,
        labels_for(classes[kept], len(groups)),
        tuple(table.columns[index].name for index in choice.features) if table.has_header else (),
        choice.classes or tuple(map(listed, groups)),
        fractions,
        side,
        _provenance(table, choice),
    )
    if choice.standardise:
        dataset = standardised(dataset)
    return Selection.of(dataset, table, choice.label, chosen, readable)


def select_points(table: Table, choice: Choice) -> Selection:
    """Every labelled row, all in one class."""
    _require_features(table, choice)
    labelled, readable = table.columns[choice.label].filled, readable_rows(table, choice.features)
    points, fractions = points_at(table, choice.features, np.flatnonzero(labelled & readable))
    names = tuple(table.columns[index].name for index in choice.features) if table.has_header else ()
    dataset = Dataset(points, np.ones(len(points), np.int8), names, fractions=fractions)
    return Selection.of(dataset, table, choice.label, labelled, readable)


def readable_rows(table: Table, features: Sequence[int]) -> Mask:
    readable = np.ones(table.rows, np.bool_)
    for index in features:
        readable &= np.abs(table.columns[index].values) <= MAX_MAGNITUDE
    return readable


def points_at(table: Table, features: Sequence[int], rows: Indices) -> tuple[Floats, Fractions]:
    require_size(len(rows), len(features))
    columns = [table.columns[index] for index in features]
    points = np.empty((len(rows), len(columns)))
    for start in range(0, len(columns), _COLUMNS_AT_ONCE):
        part = slice(start, start + _COLUMNS_AT_ONCE)
        points[:, part] = np.array([column.values[rows] for column in columns[part]]).T
    points += 0.0  # Adding zero turns −0 into 0.
    fractions: dict[tuple[int, int], Fraction] = {}
    for index, column in enumerate(columns):
        if column.fractions:
            places = enumerate(rows.tolist())
            fractions |= {(at, index): column.fractions[row] for at, row in places if row in column.fractions}
    return points, fractions


def _provenance(table: Table, choice: Choice) -> Provenance:
    headings = tuple(column.heading or "" for column in table.columns)
    if table.label_parts and choice.label != len(headings) - 1:  # A test file will not be joined.
        headings = headings[:-1]
    used = {name for group in choice.groups for name in group}
    unused = tuple(name for name in table.labels(choice.label) if name not in used)
    return Provenance(headings, choice.features, choice.label, choice.groups, unused)


def _rows_of_side(table: Table, label: Column, classes: tuple[str, ...], readable: Mask) -> Mask:
    rows = np.zeros(table.rows, np.bool_)
    for name in classes:
        if name in label.words or number_in(name) is not None:
            rows |= label.rows_of(name)
    if rows.any() and not (rows & readable).any():
        names, line = listed(classes), int(table.lines[rows.argmax()])
        raise Refusal(TableReason.CLASS_LEFT_OUT, "features", name=table.name, label=names, line=line)
    return rows


def written_headings(dataset: Dataset) -> tuple[str, ...]:
    """What a table of the points calls each feature."""
    if dataset.picture_side:
        return dataset.feature_names or tuple(f"pixel{j}" for j in range(dataset.features))
    return dataset.feature_names or tuple(f"x{j + 1}" for j in range(dataset.features))


def written_labels(dataset: Dataset) -> tuple[str, ...]:
    """What a table of the points calls each class: ±1 for two, else names that read back, else 0, 1, 2…"""
    if not dataset.has_several_classes:
        return "1", "-1"
    names = dataset.class_names
    if len(set(map(class_key, names))) == len(names) and not any(map(is_missing, names)):
        return names
    return tuple(map(str, range(len(names))))


def table_of(dataset: Dataset, name: str) -> Table:
    """The label is the last column. The features share the dataset's memory."""
    fractions: list[dict[int, Fraction]] = [{} for _ in range(dataset.features)]
    for (index, feature), value in dataset.fractions.items():
        fractions[feature][index] = value
    no_words, no_numbers = np.zeros(len(dataset), np.uint8), np.full(len(dataset), np.nan)
    columns = [
        Column(heading, heading, True, True, values, exact_values, (), no_words, None)
        for heading, values, exact_values in zip(
            written_headings(dataset), dataset.points.T, fractions, strict=True
        )
    ]
    labels, codes = written_labels(dataset), (dataset.classes + 1).astype(np.uint8)
    columns.append(Column("label", "label", False, False, no_numbers, {}, labels, codes, None))
    preview = tuple(
        (*map(exact_text, dataset.row(index)), labels[dataset.classes[index]])
        for index in range(min(len(dataset), PREVIEW_ROWS))
    )
    return Table(name, True, tuple(columns), preview, np.arange(len(dataset)) + 2)
