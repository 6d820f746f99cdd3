"""Test points: a second table, read with the columns, classes and standardising of the training points."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset, Indices, Provenance, Scaling, labels_for
from perceptron_engine.data.standardising import rescaled

from .cells import class_key, word_key
from .guess import decimal_question
from .leaks import with_joined_label
from .reading import DETECT, read_table
from .roles import why_no_feature
from .selection import Choice, Selection, points_at, readable_rows, table_of, written_headings, written_labels
from .table import ReadOptions, Table, TableReason, listed

_UNUSED = -1


class MatchReason(Reason):
    OTHER_WIDTH = "{name} has {found:,} columns, but the training table has {expected:,}."
    OTHER_FEATURES = "{name} has {found:,} features, but the training points have {expected:,}."
    MISSING_COLUMN = "{name} has no column “{column}”, which the training points have."
    EXTRA_COLUMN = "{name} has a column “{column}”, which the training table does not."
    SAME_NAME = "{name}: the name “{column}” fits several columns. Use the training table's header."
    NO_LABEL = "{name} has no column for the label. Test points need their classes."
    UNKNOWN_CLASS = (
        "{name}: line {line} has the class “{label}”, which is none of the training classes: {classes}."
    )
    NO_POINTS = "{name} has no complete row in any of the training classes."


class _Columns(NamedTuple):
    features: Sequence[int]
    label: int
    as_saved: bool = False
    """Whether the table is laid out as the points are saved, and so is standardised already."""


def read_test_points(
    path: Path, training: Dataset, progress: Progress = unwatched, options: ReadOptions = DETECT
) -> Selection:
    table = read_table(path, options, progress)
    if any(question.field == "header" for question in table.questions):
        table = read_table(path, replace(options, header=bool(training.feature_names)))
    return matched(table, training)


def matched(table: Table, training: Dataset) -> Selection:
    """Rows of a class that the training table had, but that was not chosen from it, are passed over."""
    if (source := training.provenance).columns:
        with suppress(Refusal):  # Then the label is missing, or in a column of its own.
            table = with_joined_label(table, source.headings[source.label])
    features, label, as_saved = _by_heading(table, training) or _by_place(table, training)
    for index in features:
        if not table.columns[index].numeric:
            raise table.refusal(TableReason.NOT_NUMERIC, "", index)
    for question in decimal_question(table, features):
        raise question
    classes = _class_numbers(table, label, training, as_saved)
    readable, chosen = readable_rows(table, features), classes != _UNUSED
    kept = np.flatnonzero(chosen & readable)
    if not len(kept):
        raise Refusal(MatchReason.NO_POINTS, name=table.name)
    points, fractions = points_at(table, features, kept)
    test = training.with_rows(points, labels_for(classes[kept], training.class_count), fractions)
    if training.provenance.scalings and not as_saved:
        test = rescaled(test, training.provenance.scalings)
    return Selection.of(test, table, label, chosen, readable)


def _by_heading(table: Table, training: Dataset) -> _Columns | None:
    """None if one of the two tables has no header."""
    if not table.has_header:
        return None
    source = training.provenance
    keys, known = [word_key(c.heading or "") for c in table.columns], list(map(word_key, source.headings))
    if source.columns and keys == known:
        return _Columns(source.columns, source.label)
    original = [source.headings[index] for index in source.columns]
    original = original if any(original) else []
    features = _places(table, original)
    as_saved = False
    if features:
        for index, column in enumerate(table.columns):
            is_label = keys[index] == "label" and known[source.label] not in keys
            if keys[index] not in known and not is_label and not why_no_feature(column, index):
                raise Refusal(MatchReason.EXTRA_COLUMN, name=table.name, column=column.name)
        if label := _places(table, [source.headings[source.label]]):
            return _Columns(features, label[0])
    elif features := _places(table, written_headings(training)):
        as_saved = bool(training.feature_names)
    elif wanted := original or (training.feature_names if not source.columns else ()):
        missing = next(name for name in wanted if word_key(name) not in keys)
        raise Refusal(MatchReason.MISSING_COLUMN, name=table.name, column=missing)
    else:
        return None
    if not training.feature_names and len(features) < len(_measured(table)) - 1:
        return None
    others = [index for index in reversed(range(len(keys))) if index not in features]
    return _Columns(features, _label_among(table, others, training), as_saved)


def _places(table: Table, headings: Sequence[str]) -> list[int]:
    """The columns of these names. Empty unless the table has them all."""
    found: dict[str, list[int]] = {}
    for index, column in enumerate(table.columns):
        found.setdefault(word_key(column.heading or ""), []).append(index)
    if not all(word_key(heading) in found for heading in headings):
        return []
    for heading in headings:
        if len(found[word_key(heading)]) > 1 or headings.count(heading) > 1:
            raise Refusal(MatchReason.SAME_NAME, name=table.name, column=heading)
    return [found[word_key(heading)][0] for heading in headings]


def _measured(table: Table) -> list[int]:
    return [index for index, column in enumerate(table.columns) if not why_no_feature(column, index)]


def _by_place(table: Table, training: Dataset) -> _Columns:
    source, width = training.provenance, len(table.columns)
    if source.columns:
        if width != len(source.headings):
            raise Refusal(
                MatchReason.OTHER_WIDTH, name=table.name, found=width, expected=len(source.headings)
            )
        return _Columns(source.columns, source.label)
    label = _label_among(table, [width - 1, 0], training)
    features = [index for index in _measured(table) if index != label]
    if len(features) != training.features:
        details = {"found": len(features), "expected": training.features}
        raise Refusal(MatchReason.OTHER_FEATURES, "", name=table.name, **details)
    return _Columns(features, label)


def _label_among(table: Table, columns: Sequence[int], training: Dataset) -> int:
    """Of the columns that hold only training classes, the first with most of them. Else the first."""
    if not columns:
        raise Refusal(MatchReason.NO_LABEL, name=table.name)

    def merit(index: int) -> int:
        try:
            classes = _class_numbers(table, index, training, as_saved=False)
        except Refusal:
            return 0
        return len(set(np.unique(classes).tolist()) - {_UNUSED})

    return max(columns, key=merit)


def _spellings(training: Dataset, heading: str | None, as_saved: bool) -> list[dict[str, int]]:
    """The ways in which a table may name the classes, likeliest first, as class numbers by `class_key`."""
    source = training.provenance
    named = {class_key(name): number for number, name in enumerate(training.class_names) if name}
    original = dict.fromkeys(map(class_key, source.unused_classes), _UNUSED) | named
    for number, labels in enumerate(source.classes[: training.class_count]):
        original |= dict.fromkeys(map(class_key, labels), number)
    spellings = [original]
    written = {class_key(label): number for number, label in enumerate(written_labels(training))}
    if source.classes and heading == "label" and as_saved:
        spellings.insert(0, written)
    elif heading == "label" or not source.classes:
        spellings.append(written)
    if not any(training.class_names) and not training.has_several_classes:
        spellings.append({"1": 0, "0": 1})
    return spellings


def _class_numbers(table: Table, label: int, training: Dataset, as_saved: bool) -> Indices:
    column, found = table.columns[label], table.classes(label)
    spellings = _spellings(training, column.heading, as_saved)
    spelling = max(spellings, key=lambda known: sum(class_key(name) in known for name in found))
    numbers = np.full(table.rows, _UNUSED)
    for name in found:
        rows = column.rows_of(name)
        if class_key(name) not in spelling:
            names = training.class_names if all(training.class_names) else written_labels(training)
            details = {"line": int(table.lines[rows.argmax()]), "classes": listed(names)}
            raise Refusal(MatchReason.UNKNOWN_CLASS, "", name=table.name, label=listed([name]), **details)
        numbers[rows] = spelling[class_key(name)]
    return numbers


def followed(points: Dataset, selected: Dataset, name: str) -> Dataset | None:
    """Test points as `selected` was chosen from `table_of` their training points. None if none is left."""
    source = selected.provenance
    if source.label == points.features:
        used = {label for group in source.classes for label in group}
        unused = tuple(label for label in written_labels(points) if label not in used)
        selected = selected.with_provenance(source.but(unused_classes=unused))
    try:
        return matched(table_of(points, name), selected).dataset
    except Refusal as refusal:
        if refusal.reason is not MatchReason.NO_POINTS:
            raise
        return None


def traced_back(selected: Dataset, old: Dataset, choice: Choice) -> Dataset:
    """Points chosen from `table_of(old)`, with the old class names and a provenance from the first table."""
    provenance = old.provenance.of_features(selected.provenance.columns)
    scalings = provenance.scalings or selected.provenance.scalings
    if provenance.scalings and selected.provenance.scalings:
        scalings = tuple(map(Scaling.then, provenance.scalings, selected.provenance.scalings))
    if choice.label != old.features:  # One of the features has become the label.
        return selected.with_provenance(Provenance(scalings=scalings))

    labels = written_labels(old)
    groups = [[labels.index(label) for label in group] for group in choice.groups]
    names = old.class_names
    if groups != [[number] for number in range(old.class_count)]:
        names = tuple(listed(names[number] or labels[number] for number in group) for group in groups)
    return selected.with_classes(names).with_provenance(provenance.of_classes(groups).but(scalings=scalings))
