"""What the commands share: their options, and the points and settings that those give."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.standardising import rescaled, standardised
from perceptron_engine.document.board import Board
from perceptron_engine.document.holding_out import hold_out, with_held_out, with_test_points
from perceptron_engine.formats.saved import SUFFIX, read_document
from perceptron_engine.rules.registry import DEFAULT_LEARNER, LEARNERS, all_options, configured
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Book
from perceptron_engine.tables import (
    Choice,
    ReadOptions,
    Selection,
    Table,
    TableReason,
    choose,
    read_table,
    select,
    with_label_column,
)
from perceptron_engine.tables.guess import choose_points
from perceptron_engine.tables.matching import read_test_points
from perceptron_engine.tables.selection import select_points, written_labels
from perceptron_engine.tables.table import listed
from perceptron_engine.teaching.shapes import Recipe

_LINES_NAMED = 20
_LEFT_OUT = {
    "skipped": "Rows{} left out for a missing or unreadable cell: {}.",
    "ignored": "Lines{} taken for titles or comments: {}.",
    "of_other_classes": "Rows{} in classes that were not chosen: {}.",
}
"""By the field of `Selection`, which is also the field in JSON."""
TABLE_OPTIONS = (
    *("features", "label", "positive", "negative", "classes", "sheet"),
    *("encoding", "separator", "decimal", "header", "standardise"),
)


class SourceReason(Reason):
    TABLES_ONLY = "This option is for tables. A saved document has its points already."
    CHOOSE_CLASSES = "{question} To train all the classes, give --multiclass argmax."


class Answer(NamedTuple):
    """A command's result as JSON fields and as lines of text. Only the one asked for is built."""

    fields: Callable[[], dict[str, Any]]
    lines: Callable[[], Iterable[str]]


class Command(NamedTuple):
    name: str
    help: str
    add_options: Callable[[argparse.ArgumentParser], None]
    answer: Callable[[argparse.Namespace], Answer]
    formats: Sequence[str] = ()
    """The choices of its own --format."""
    has_own_out: bool = False


def parsed(options: argparse.Namespace, parsers: dict[str, Callable[[str], Any]]) -> dict[str, Any]:
    """The values of those options that were given."""
    values = {}
    for name, parse in parsers.items():
        if (text := getattr(options, name)) is not None:
            try:
                values[name] = parse(text)
            except Refusal as refusal:
                refusal.field = name
                raise
    return values


@dataclass(frozen=True)
class Source:
    """The points and settings that a command works on, and what was left out of its file."""

    dataset: Dataset
    settings: Learner
    selection: Selection | None = None
    """Where the points came from a table."""
    label: str = ""
    unused_columns: tuple[str, ...] = ()
    left_out: tuple[Refusal, ...] = ()
    """Why columns are unused, where the features were guessed."""
    test: Dataset | None = None
    """Points that never train: those held out, then those of the test file."""
    test_selection: Selection | None = None
    rival: Learner | None = None
    """The other set-up of a saved comparison."""
    recipe: Recipe | None = None
    """What drew a saved document's points."""

    def fields(self) -> dict[str, Any]:
        names = self.dataset.class_names
        sides = {"positive": names[0], "negative": names[1]}
        return {
            "rows": len(self.dataset),
            "skipped": (),
            **_lines_left_out(self.selection),
            "unused_columns": self.unused_columns,
            "classes": names if self.dataset.has_several_classes else sides,
            **{f"test_{name}": lines for name, lines in _lines_left_out(self.test_selection).items()},
        }

    def lines(self) -> Iterator[str]:
        dataset = self.dataset
        names = f" ({', '.join(dataset.feature_names)})" if 0 < len(dataset.feature_names) <= 8 else ""
        points = "1 point" if len(dataset) == 1 else f"{len(dataset):,} points"
        kind = "standardised feature" if dataset.provenance.scalings else "feature"
        summary = f"{points}, {dataset.features} {kind}{'s' * (dataset.features != 1)}{names}."
        if self.label:
            summary += f" The label is column {self.label}."
        if dataset.has_several_classes:
            summary += f" {dataset.class_count} classes: {listed(written_labels(dataset))}."
        elif any(dataset.class_names) and self.settings.takes_several_classes:
            summary += f" 2 classes: {listed(dataset.class_names)}."
        elif all(dataset.class_names):
            summary += " Class +1 is {}; class −1 is {}.".format(*dataset.class_names)
        elif any(dataset.class_names):
            summary += f" All are in class {'+1' if dataset.class_names[0] else '−1'}."
        yield summary
        yield from map(str, self.left_out)
        for of_file, selection in (("", self.selection), (" of the test file", self.test_selection)):
            for name, lines in _lines_left_out(selection).items():
                yield _LEFT_OUT[name].format(
                    of_file, f"{lines:,}" if isinstance(lines, int) else _counted(lines)
                )


def _lines_left_out(selection: Selection | None) -> dict[str, Any]:
    return {name: lines for name in _LEFT_OUT if (lines := getattr(selection, name, None))}


def _counted(lines: tuple[int, ...]) -> str:
    return f"{len(lines):,} (lines {listed(map(str, lines[: _LINES_NAMED + 1]), _LINES_NAMED)})"


def add_source_options(parser: argparse.ArgumentParser, needs_file: bool = True) -> None:
    parser.add_argument(
        "file",
        type=Path,
        nargs=None if needs_file else "?",
        metavar="FILE",
        help="a table with a point in each row, or a saved document",
    )
    parser.add_argument(
        "--features", help="columns by name or number, like 1,3-5 (default: the numeric ones)"
    )
    parser.add_argument(
        "--label", help="the class column, or a range of 0/1 columns for the classes (default: detected)"
    )
    parser.add_argument("--positive", action="append", help="the class +1; repeat it to join classes")
    parser.add_argument("--negative", action="append", help="the class −1 (default: all the rest)")
    parser.add_argument("--classes", help="the classes to use, like 3,5,8 (default: all in the table)")
    parser.add_argument("--sheet", help="of a workbook (default: the first with a table)")
    parser.add_argument("--encoding", help="such as big5 (default: detected)")
    parser.add_argument(
        "--separator", help="one character; a space means any run of spaces (default: detected)"
    )
    parser.add_argument("--decimal", metavar="MARK", help="the decimal mark in 1,234 or 1.234: . or ,")
    parser.add_argument(
        "--header", choices=["yes", "no"], help="whether a row names the columns (default: detected)"
    )
    parser.add_argument("--standardise", action="store_true", help="give each feature mean 0 and deviation 1")


def _add_test_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--test", type=Path, metavar="FILE", help="a table of test points, with the same columns"
    )
    parser.add_argument(
        "--hold-out", type=int, metavar="N", help="test on the last N rows, and train on the rest"
    )


def add_parameters(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    """An option for each of these parameters of the learners."""
    for name in names:
        declared = all_options()[name]
        flag, meaning = name.replace("_", "-"), declared.parameter.help
        if declared.kind is bool and declared.default:
            parser.add_argument(f"--no-{flag}", dest=name, action="store_false", default=None, help=meaning)
        elif declared.kind is bool:
            parser.add_argument(f"--{flag}", action="store_true", default=None, help=meaning)
        elif issubclass(declared.kind, str) and name != "order":  # An order can also be a list of points.
            choices = declared.kind if issubclass(declared.kind, Enum) else declared.parameter.choices
            parser.add_argument(f"--{flag}", choices=list(map(str, choices)), help=meaning)
        else:
            parser.add_argument(f"--{flag}", help=meaning)


def add_learner_options(parser: argparse.ArgumentParser, parameters: Iterable[str]) -> None:
    parser.add_argument("--learner", choices=list(LEARNERS), help=f"default: {DEFAULT_LEARNER}")
    parser.add_argument(
        "--book", choices=list(map(str, Book)), help="whose conventions to follow (default: li-hang)"
    )
    add_parameters(parser, parameters)


def add_set_up_options(parser: argparse.ArgumentParser, needs_file: bool = True) -> None:
    """The points, the test points and the learner."""
    add_source_options(parser, needs_file)
    _add_test_options(parser)
    add_learner_options(parser, all_options())


def with_options(settings: Learner, options: argparse.Namespace, parameters: Iterable[str]) -> Learner:
    """With the learner, the book and these parameters, where they were given."""
    values = {name: getattr(options, name, None) for name in ("learner", "book", *parameters)}
    return configured(settings, {name: value for name, value in values.items() if value is not None})


def read_source(options: argparse.Namespace) -> Source:
    """Reads the points and the settings. The options override a saved document's own settings."""
    source = _read_document(options) if options.file.suffix.lower() == SUFFIX else _read_table(options)
    return replace(source, settings=with_options(source.settings, options, all_options()))


def _read_document(options: argparse.Namespace) -> Source:
    for name in TABLE_OPTIONS:
        if getattr(options, name):
            raise Refusal(SourceReason.TABLES_ONLY, name)
    board = read_document(options.file).board
    if (count := getattr(options, "hold_out", None)) is not None:
        board = with_held_out(board, count)
    return _source_of(board, options)


def _source_of(board: Board, options: argparse.Namespace) -> Source:
    """With the points of the test file, if there is one."""
    selection = None
    if path := getattr(options, "test", None):
        selection = read_test_points(path, board.dataset, options=replace(_reading(options), sheet=None))
        board = with_test_points(board, selection.dataset)
    return Source(
        board.dataset,
        board.settings,
        test=board.test,
        test_selection=selection,
        rival=board.rival,
        recipe=board.recipe,
    )


def _reading(options: argparse.Namespace) -> ReadOptions:
    header = options.header == "yes" if options.header else None
    return ReadOptions(options.encoding, options.separator, options.sheet, options.decimal, header)


def _takes_several_classes(options: argparse.Namespace) -> bool:
    return any(
        getattr(options, "learner", None) == tag or getattr(options, kind.chosen_by or "", None) is not None
        for tag, kind in LEARNERS.items()
        if kind.takes_several_classes
    )


def _choice(table: Table, options: argparse.Namespace) -> Choice:
    try:
        return choose(
            table,
            options.features.split(",") if options.features else None,
            options.label,
            options.positive,
            options.negative,
            classes=options.classes.split(",") if options.classes else None,
            several=_takes_several_classes(options),
        )
    except Refusal as refusal:
        if refusal.reason is TableReason.CHOOSE_CLASSES and hasattr(options, "multiclass"):
            raise Refusal(SourceReason.CHOOSE_CLASSES, refusal.field, question=refusal) from None
        raise


def _selected(table: Table, options: argparse.Namespace) -> tuple[Choice, Selection]:
    """Counting labellings needs no classes, so it takes every row unless some classes were chosen."""
    if not getattr(options, "labellings", False) or options.positive or options.negative or options.classes:
        choice = _choice(table, options)
        return choice, select(table, choice)
    choice = choose_points(table, options.features.split(",") if options.features else None, options.label)
    return choice, select_points(table, choice)


def _read_table(options: argparse.Namespace) -> Source:
    table = with_label_column(read_table(options.file, _reading(options)), options.label)
    choice, selection = _selected(table, options)
    count = getattr(options, "hold_out", None) or 0
    training, test = hold_out(selection.dataset, count)
    if options.standardise:
        training = standardised(training.as_pictures(0))
        test = rescaled(test, training.provenance.scalings) if test else None
    used = {choice.label, *choice.features}
    unused = tuple(column.name for index, column in enumerate(table.columns) if index not in used)
    left_out = tuple(choice.left_out.values())
    if options.json and not getattr(options, "format", None):  # With --format, all of `lines` goes there.
        for reason in left_out:
            print(reason, file=sys.stderr)
    label = table.columns[choice.label].name
    source = _source_of(Board().but(dataset=training, test=test, held_out=count), options)
    return replace(source, selection=selection, label=label, unused_columns=unused, left_out=left_out)
