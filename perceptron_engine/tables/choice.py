"""Which columns are the features and the label, and which classes are +1 and −1."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..reasons import Refusal
from .cells import class_key, measure_in, number_in, word_key
from .layout import LABEL_NAMES
from .reasons import TableReason, listed
from .table import MAX_CLASSES, Table

_POSITIVE_WORDS = {"yes", "true", "positive", "+", "是"}


@dataclass(frozen=True)
class Choice:
    """Columns count from 0. Rows of a class on neither side are not used."""

    features: tuple[int, ...]
    label: int
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    standardise: bool = False


def choose(
    table: Table,
    features: Sequence[str] | None = None,
    label: str | None = None,
    positive: Sequence[str] | None = None,
    negative: Sequence[str] | None = None,
) -> Choice:
    """The choice as typed, with columns by name or by number from 1. Nothing is guessed."""
    label_column = _last_column(table) if label is None else _column(table, label, "label")
    if features:
        feature_columns = tuple(_column(table, feature, "features") for feature in features)
    else:
        _require_single_units(table, label_column)
        feature_columns = _default_features(table, label_column)
    classes = _two_or_more_classes(table, label_column)
    plus = _named_classes(table, label_column, classes, positive or (), "positive")
    minus = _named_classes(table, label_column, classes, negative or (), "negative")
    if not plus and not minus:
        if len(classes) > 2:
            raise Refusal(
                TableReason.CHOOSE_CLASSES,
                "positive",
                name=table.name,
                column=table.columns[label_column].name,
                count=len(classes),
                classes=listed(classes),
            )
        plus = (max(classes, key=_positiveness),)
    plus = plus or tuple(name for name in classes if name not in minus)
    minus = minus or tuple(name for name in classes if name not in plus)
    return checked(table, Choice(feature_columns, label_column, plus, minus))


def suggest(table: Table, label: int | None = None) -> Choice:
    """A best guess, for a person to confirm. Of three or more classes it takes the first two."""
    label = _likely_label(table) if label is None else label
    minus, plus = sorted(_two_or_more_classes(table, label)[:2], key=_positiveness)
    return checked(table, Choice(_default_features(table, label), label, (plus,), (minus,)))


def checked(table: Table, choice: Choice) -> Choice:
    """The same choice with its classes spelt as the table spells them, or a refusal."""
    name = table.name
    if not choice.features:
        raise Refusal(TableReason.NO_FEATURES, "features", name=name, column=table.columns[choice.label].name)
    used = {choice.label}
    for index in choice.features:
        column = table.columns[index]
        if index in used:
            raise Refusal(TableReason.COLUMN_TWICE, "features", name=name, column=column.name)
        if not column.numeric:
            raise Refusal(TableReason.NOT_NUMERIC, "features", name=name, column=column.name)
        used.add(index)
    classes = _two_or_more_classes(table, choice.label)
    plus = _named_classes(table, choice.label, classes, choice.positive, "positive")
    minus = _named_classes(table, choice.label, classes, choice.negative, "negative")
    if not plus or not minus:
        raise Refusal(
            TableReason.ONE_SIDE, "negative" if plus else "positive", name=name, classes=listed(classes)
        )
    if both := [label for label in plus if label in minus]:
        raise Refusal(TableReason.BOTH_SIDES, "negative", name=name, label=both[0])
    return Choice(choice.features, choice.label, plus, minus, choice.standardise)


def _column(table: Table, wanted: str, field: str) -> int:
    names = [column.name for column in table.columns]
    key = word_key(wanted)
    matches = [index for index, name in enumerate(names) if name == wanted.strip()]
    matches = matches or [index for index, name in enumerate(names) if word_key(name) == key]
    if len(matches) > 1:
        raise Refusal(TableReason.SAME_NAME, field, name=table.name, column=wanted)
    if matches:
        return matches[0]
    if key.isdecimal() and len(key) < 9 and 1 <= int(key) <= len(names):
        return int(key) - 1
    raise Refusal(TableReason.NO_COLUMN, field, name=table.name, column=wanted, columns=listed(names))


def _last_column(table: Table) -> int:
    """Passes over row numbers and an unused column for remarks, but not over a label left blank."""
    for index, column in reversed(list(enumerate(table.columns))):
        if not column.row_number and (column.filled.any() or word_key(column.name) in LABEL_NAMES):
            return index
    return len(table.columns) - 1


def _require_single_units(table: Table, label: int) -> None:
    """Measurements in mixed units count as text, and would drop out of the features unnoticed."""
    for index, column in enumerate(table.columns):
        if index == label or column.numeric or column.nominal:
            continue
        if column.words and all(map(measure_in, column.words)):
            cells = listed(column.words, most=4)
            raise Refusal(
                TableReason.MIXED_UNITS, "features", name=table.name, column=column.name, cells=cells
            )


def _default_features(table: Table, label: int) -> tuple[int, ...]:
    return tuple(index for index, column in enumerate(table.columns) if index != label and column.measured)


def _two_or_more_classes(table: Table, label: int) -> list[str]:
    classes, column = list(table.classes(label)), table.columns[label].name
    if not classes:
        raise Refusal(TableReason.EMPTY_LABEL, "label", name=table.name, column=column)
    if len(classes) == 1:
        raise Refusal(TableReason.ONE_CLASS, "label", name=table.name, column=column, label=listed(classes))
    return classes


def _named_classes(
    table: Table, label: int, classes: list[str], wanted: Sequence[str], field: str
) -> tuple[str, ...]:
    spellings = {class_key(name): name for name in classes}
    for name in wanted:
        if class_key(name) not in spellings:
            column = table.columns[label].name
            raise Refusal(
                TableReason.NO_CLASS,
                field,
                name=table.name,
                column=column,
                label=name,
                classes=listed(classes),
            )
    return tuple(dict.fromkeys(spellings[class_key(name)] for name in wanted))


def _positiveness(label: str) -> tuple[bool, bool, float, str]:
    key, value = word_key(label), number_in(label)
    return key in _POSITIVE_WORDS or key.startswith("正"), value is None, value or 0.0, key


def _likely_label(table: Table) -> int:
    last = _last_column(table)
    merits = {}
    for index, column in enumerate(table.columns):
        try:
            counts = table.classes(index).values()
        except Refusal:
            continue
        if len(counts) < 2 or column.row_number or (column.numeric and not _has_other_numbers(table, index)):
            continue
        repeats = len(counts) <= max(2, sum(counts) / 2) and sum(counts) > table.rows / 2
        two = len(counts) == 2
        key = word_key(column.name)
        # A column called y or d is as often a coordinate.
        named = key in LABEL_NAMES and (len(key) > 1 or two or index == last)
        categorical = two or not column.measured
        merits[index] = (
            repeats,
            named,
            index == last and categorical,
            not column.measured,
            index == 0 and categorical,
            index == last,
            two,
        )
    if not merits:
        raise Refusal(TableReason.NO_LABEL, "label", name=table.name, most=MAX_CLASSES)
    best = max(merits, key=merits.__getitem__)
    # Where no column repeats like a label, the last one's fault is the more useful message.
    return best if any(merits[best][:4]) else last


def _has_other_numbers(table: Table, label: int) -> bool:
    return any(column.measured and index != label for index, column in enumerate(table.columns))
