"""The one guess at a table's label, features, classes and axes, with a question where evidence is lacking."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import MAX_CLASSES, Floats, Indices

from .cells import in_class_order, positiveness, side_of, word_key
from .leaks import joined, one_hot_around, with_joined_label
from .pixels import are_pictures, in_pixel_order
from .roles import doubtful_features, label_candidates, unreadable_features, why_no_feature
from .selection import Choice, adds_classes, checked, classes_to_train, named_classes
from .table import Table, TableReason, listed, named_column, named_columns

_MOST_OF_A_CLASS = 500


def with_label_column(table: Table, label: str | None = None) -> Table:
    """Joins one 0/1 column for each class into a last column: those that `label` spans, or else the guess."""
    if label is not None:
        return with_joined_label(table, label)
    run = one_hot_around(table, len(table.columns) - 1) or one_hot_around(table, 0)
    names = [table.columns[index].name for index in run]
    if 2 < len(set(names)) == len(run) < len(table.columns) and label_candidates(table, True)[0] in run:
        return joined(table, run, f"{names[0]}-{names[-1]}")
    return table


def suggest(table: Table, label: int | None = None, several: bool = False) -> Choice:
    """The best guess. Of three or more classes it takes ten at most if `several`, else two, and asks."""
    questions, columns = list(table.questions), table.columns
    if label is None:
        candidates = label_candidates(table, several)
        label = candidates[0]
        if [column.name for column in columns].count(columns[label].name) > 1:
            questions.append(table.refusal(TableReason.REPEATED_LABEL, "label", label))
        elif len(candidates) > 1:
            questions.append(table.question(TableReason.WHICH_LABEL, "label", candidates))
    others = [index for index in range(len(columns)) if index != label]
    left_out = {i: table.refusal(why, "", i) for i in others if (why := why_no_feature(columns[i], i))}
    if label == len(columns) - 1:
        left_out |= {i: table.refusal(TableReason.PART_OF_LABEL, "", i) for i in table.label_parts}
    features = tuple(index for index in others if index not in left_out)
    questions += decimal_question(table, (index for index in others if columns[index].numeric))
    if not (pictures := are_pictures(table, features)):
        for why, doubtful in doubtful_features(table, label, features).items():
            questions.append(table.question(why, "features", doubtful))
            features = tuple(index for index in features if index not in doubtful)
            pictures = are_pictures(table, features)
    questions += unreadable_features(table, others)
    try:
        classes = classes_to_train(table, label)
    except Refusal as refusal:
        return Choice(features, label, (), (), False, (*questions, refusal), left_out, None, pictures)
    if len(classes) == 1:
        positive, negative = (tuple(classes), ()) if side_of(classes[0]) > 0 else ((), tuple(classes))
        return Choice(features, label, positive, negative, False, tuple(questions), left_out, None, pictures)
    if len(classes) > 2 and not several:
        details = {"count": len(classes), "classes": listed(classes)}
        questions.append(table.refusal(TableReason.CHOOSE_CLASSES, "positive", label, **details))
    elif len(classes) > MAX_CLASSES:
        questions.append(table.refusal(TableReason.FIRST_TEN_CLASSES, "classes", label, count=len(classes)))
    elif len(classes) > 2:
        questions += _stray_question(table, label)
    minus, plus = sorted(classes[:2], key=positiveness)
    # Standardising changes every number, so it is proposed only with a guess that needs confirming.
    standardise = (bool(questions) or len(classes) > 2) and not pictures and _scales_differ(table, features)
    each = in_class_order(classes)[:MAX_CLASSES] if several and len(classes) > 2 else None
    return Choice(features, label, (plus,), (minus,), standardise, tuple(questions), left_out, each, pictures)


def choose(
    table: Table,
    features: Sequence[str] | None = None,
    label: str | None = None,
    positive: Sequence[str] | None = None,
    negative: Sequence[str] | None = None,
    standardise: bool = False,
    classes: Sequence[str] | None = None,
    several: bool = False,
) -> Choice:
    """The guess with these answers, in which columns go by name or number. Raises any question left open.

    A feature may be a range of columns. With `several`, each class is one of its own, unless `positive` or
    `negative` makes two sides of them.
    """
    if classes and (positive or negative):
        raise Refusal(TableReason.CLASSES_AND_SIDES, "classes")
    several = several and not (positive or negative)
    choice = _with_columns(table, features, label, several)
    if not several and in_pixel_order(table, choice.features) != choice.features:
        choice = replace(choice, pictures=False)  # The weights stay in the order of the columns.
    questions = [
        question
        for question in choice.questions
        if question.field != "decimal" and question.reason is not TableReason.FIRST_TEN_CLASSES
    ]
    if classes and several and adds_classes(table, choice.label, classes):
        questions = [question for question in questions if question.reason is not TableReason.ONE_CLASS]
    answers = {"features": features, "positive": positive or negative or classes, "classes": classes}
    questions = [q for q in questions + decimal_question(table, choice.features) if not answers.get(q.field)]
    _raise_first(questions)
    if positive or negative:
        plus = named_classes(table, choice.label, positive or (), "positive")
        minus = named_classes(table, choice.label, negative or (), "negative")
        rest = tuple(name for name in table.classes(choice.label) if name not in plus + minus)
        choice = replace(choice, positive=plus or rest, negative=minus or rest)
    elif classes or several:
        chosen = named_classes(table, choice.label, classes or list(table.classes(choice.label)), "classes")
        choice = replace(choice, classes=in_class_order(chosen))
        choice = choice if several else two_as_sides(choice)
    return checked(table, replace(choice, standardise=standardise, questions=()))


def choose_points(table: Table, features: Sequence[str] | None, label: str | None) -> Choice:
    """As `choose`, for work that reads no classes: there may be one, or any number.

    With no header, a column like 0, 1, 2, … is taken for a feature, as in a few points typed by hand.
    """
    choice = _with_columns(table, features, label, several=False)
    is_plain = not table.has_header and all(column.numeric for column in table.columns)
    if is_plain and not features:
        others = (index for index in range(len(table.columns)) if index != choice.label)
        choice = replace(choice, features=tuple(i for i in others if i not in choice.left_out))
    questions = [
        question
        for question in choice.questions
        if question.field not in ("decimal", "positive") and question.reason is not TableReason.ONE_CLASS
    ]
    questions += decimal_question(table, choice.features)
    _raise_first(
        [question for question in questions if question.field != "features" or not (features or is_plain)]
    )
    return replace(choice, questions=())


def _with_columns(table: Table, features: Sequence[str] | None, label: str | None, several: bool) -> Choice:
    choice = suggest(table, None if label is None else named_column(table, label, "label"), several)
    if features:
        named = tuple(index for text in features for index in named_columns(table, text, "features"))
        choice = replace(choice, features=named, left_out={}, pictures=are_pictures(table, named))
    return choice


def _raise_first(questions: Sequence[Refusal]) -> None:
    if questions:
        for other in questions[1:]:  # One option answers them all, so none may go unseen.
            if other.field == questions[0].field:
                questions[0].add_note(str(other))
        raise questions[0]


def two_as_sides(choice: Choice) -> Choice:
    """If just two classes are chosen, they become +1 and −1 as in a table that has no others."""
    if choice.classes is None or len(choice.classes) != 2:
        return choice
    minus, plus = sorted(choice.classes, key=positiveness)
    return replace(choice, positive=(plus,), negative=(minus,), classes=None)


def _stray_question(table: Table, label: int) -> list[Refusal]:
    """A class of one row may be a slip: another with a stop after it, or a word among numbers."""
    counts, column = table.classes(label), table.columns[label]
    keys = set(map(word_key, counts))
    for name in (word for word in column.words if counts.get(word) == 1):
        bare = word_key(name).rstrip(".,;:。")
        if (bare != word_key(name) and bare in keys) or (len(column.words) == 1 and table.rows >= 20):
            line = int(table.lines[column.rows_of(name).argmax()])
            return [table.refusal(TableReason.STRAY_CLASS, "classes", label, line=line, label=listed([name]))]
    return []


def decimal_question(table: Table, columns: Iterable[int]) -> list[Refusal]:
    """Asks about the first number like 1,234 that reads in two ways. One answer serves every column."""
    for line, text in filter(None, (table.columns[index].ambiguous for index in columns)):
        whole, decimal = re.sub("[.,]", "", text), text.replace(",", ".")
        details = {"line": line, "text": text, "whole": whole, "decimal": decimal}
        return [Refusal(TableReason.AMBIGUOUS_NUMBER, "decimal", name=table.name, **details)]
    return []


def _scales_differ(table: Table, features: Sequence[int]) -> bool:
    """Whether one of a few measurements would drown another, in a table too long to be worked by hand."""
    if table.rows <= 50 or len(features) >= 50:
        return False
    columns = (table.columns[index].numbers for index in features)
    ranges = [size for numbers in columns if (size := float(numbers.max()) - float(numbers.min()))]
    return bool(ranges) and max(ranges) > 100 * min(ranges)


def _separation(values: Floats, classes: Sequence[Indices]) -> float:
    """The share of the variance that lies between the classes. A constant feature comes last, at −1."""
    groups = [group[np.isfinite(group)] for group in (values[rows] for rows in classes)]
    pooled = np.concatenate([np.empty(0), *groups])
    if not len(pooled) or pooled.min() == pooled.max():
        return -1
    size = abs(pooled).max()
    within = sum(len(group) * (group / size).var() for group in groups if len(group))
    return float(1 - within / (len(pooled) * (pooled / size).var()))


def telling_features(table: Table, choice: Choice, labels: Iterable[str]) -> tuple[int, int]:
    """Their places among the chosen features, in the table's order."""
    if len(choice.features) <= 2:
        return 0, 1
    column = table.columns[choice.label]
    classes = [np.flatnonzero(column.rows_of(label))[:_MOST_OF_A_CLASS] for label in labels]
    shares = [round(_separation(table.columns[index].values, classes), 9) for index in choice.features]
    across, up = sorted(sorted(range(len(shares)), key=shares.__getitem__, reverse=True)[:2])
    return across, up
