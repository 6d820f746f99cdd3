"""Which columns are the features and the label, and which classes are used."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import MAX_CLASSES

from .cells import class_key, word_key
from .reasons import TableReason, listed
from .table import Table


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


def checked(table: Table, choice: Choice) -> Choice:
    """The same choice with its classes spelt as the table spells them, or a refusal."""
    if not choice.features:
        raise table.refusal(TableReason.NO_FEATURES, "features", choice.label)
    for place, index in enumerate(choice.features):
        if index == choice.label or choice.features.index(index) < place:
            raise table.refusal(TableReason.COLUMN_TWICE, "features", index)
        if not table.columns[index].numeric:
            raise table.refusal(TableReason.NOT_NUMERIC, "features", index)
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
    if not plus or not minus:
        option, known = "negative" if plus else "positive", listed(table.classes(choice.label))
        raise Refusal(TableReason.ONE_SIDE, option, name=table.name, classes=known)
    if both := [label for label in plus if label in minus]:
        raise Refusal(TableReason.BOTH_SIDES, "negative", name=table.name, label=both[0])
    return replace(choice, positive=plus, negative=minus)


def named_column(table: Table, wanted: str, option: str) -> int:
    """The index of a column given by its name, or else by its number from 1."""
    names = [column.name for column in table.columns]
    key = word_key(wanted)
    matches = [index for index, name in enumerate(names) if name == wanted.strip()]
    matches = matches or [index for index, name in enumerate(names) if word_key(name) == key]
    if len(matches) > 1:
        raise Refusal(TableReason.SAME_NAME, option, name=table.name, column=wanted)
    if matches:
        return matches[0]
    if key.isdecimal() and len(key) < 9 and 1 <= int(key) <= len(names):
        return int(key) - 1
    raise Refusal(TableReason.NO_COLUMN, option, name=table.name, column=wanted, columns=listed(names))


def named_columns(table: Table, wanted: str, option: str) -> range:
    """One column, or else a range like 3-32 or length-mass, in the order of the table."""
    try:
        index = named_column(table, wanted, option)
    except Refusal as refusal:
        for dash in re.finditer("[-–]", wanted) if refusal.reason is TableReason.NO_COLUMN else ():
            with suppress(Refusal):
                ends = [
                    named_column(table, end, option) for end in (wanted[: dash.start()], wanted[dash.end() :])
                ]
                return range(min(ends), max(ends) + 1)
        raise
    return range(index, index + 1)


def two_or_more_classes(table: Table, label: int) -> list[str]:
    classes = list(table.classes(label))
    if len(classes) < 2:
        reason = TableReason.ONE_CLASS if classes else TableReason.EMPTY_LABEL
        raise table.refusal(reason, "label", label, label=listed(classes))
    return classes


def named_classes(table: Table, label: int, wanted: Sequence[str], option: str) -> tuple[str, ...]:
    classes = two_or_more_classes(table, label)
    spellings = {class_key(name): name for name in classes}
    for name in wanted:
        if class_key(name) not in spellings:
            raise table.refusal(TableReason.NO_CLASS, option, label, label=name, classes=listed(classes))
    return tuple(dict.fromkeys(spellings[class_key(name)] for name in wanted))
