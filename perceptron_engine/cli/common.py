"""What the commands share: reading points from a file, parsing options and laying out tables."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.saved import SUFFIX, read_document
from perceptron_engine.learners.perceptron import Perceptron
from perceptron_engine.learners.registry import all_options, configured
from perceptron_engine.runs.run import Learner
from perceptron_engine.tables import ReadOptions, choose, read_table, select
from perceptron_engine.tables.reasons import listed

_LINES_NAMED = 20
_TABLE_OPTIONS = "features label positive negative sheet encoding separator decimal standardise"


class SourceReason(Reason):
    TABLES_ONLY = "This option is for tables. A saved document has its points already."


class Answer(NamedTuple):
    """A command's result as JSON fields and as lines of text. Only the one asked for is built."""

    fields: Callable[[], dict[str, Any]]
    lines: Callable[[], Iterable[str]]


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
    skipped: tuple[int, ...] = ()
    label: str = ""
    unused_columns: tuple[str, ...] = ()
    left_out: tuple[Refusal, ...] = ()
    """Why columns are unused, where the features were guessed."""

    def fields(self) -> dict[str, Any]:
        positive, negative = self.dataset.class_names
        classes = {"positive": positive, "negative": negative}
        return {
            "rows": len(self.dataset),
            "skipped": self.skipped,
            "unused_columns": self.unused_columns,
            "classes": classes,
        }

    def lines(self) -> Iterator[str]:
        dataset = self.dataset
        names = f" ({', '.join(dataset.feature_names)})" if 0 < len(dataset.feature_names) <= 8 else ""
        summary = f"{len(dataset):,} points, {dataset.features} features{names}."
        if self.label:
            summary += f" The label is column {self.label}."
        if any(dataset.class_names):
            summary += " Class +1 is {}; class −1 is {}.".format(*dataset.class_names)
        yield summary
        yield from map(str, self.left_out)
        if self.skipped:
            lines = listed(map(str, self.skipped[: _LINES_NAMED + 1]), _LINES_NAMED)
            yield f"Rows left out for a missing or unreadable cell: {len(self.skipped):,} (lines {lines})."


def add_source_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a table with a point in each row, or a saved document"
    )
    parser.add_argument("--features", help="columns by name or number, like 1,3 (default: the numeric ones)")
    parser.add_argument("--label", help="the class column, by name or number (default: detected)")
    parser.add_argument("--positive", action="append", help="the class +1; repeat it to join classes")
    parser.add_argument("--negative", action="append", help="the class −1 (default: all the rest)")
    parser.add_argument("--sheet", help="of a workbook (default: the first with a table)")
    parser.add_argument("--encoding", help="such as big5 (default: detected)")
    parser.add_argument(
        "--separator", help="one character; a space means any run of spaces (default: detected)"
    )
    parser.add_argument("--decimal", metavar="MARK", help="the decimal mark in 1,234 or 1.234: . or ,")
    parser.add_argument("--standardise", action="store_true", help="give each feature mean 0 and deviation 1")


def add_parameters(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    """An option for each of these parameters of the learners."""
    for name in names:
        declared = all_options()[name]
        flag, meaning = name.replace("_", "-"), declared.parameter.help
        if declared.kind is bool and declared.default:
            parser.add_argument(f"--no-{flag}", dest=name, action="store_false", default=None, help=meaning)
        elif declared.kind is bool:
            parser.add_argument(f"--{flag}", action="store_true", default=None, help=meaning)
        elif issubclass(declared.kind, Enum) and name != "order":  # An order can also be a list of points.
            parser.add_argument(f"--{flag}", choices=list(declared.kind), help=meaning)
        else:
            parser.add_argument(f"--{flag}", help=meaning)


def read_source(options: argparse.Namespace) -> Source:
    """Reads the points and the settings. The options override a saved document's own settings."""
    source = _read_document(options) if options.file.suffix.lower() == SUFFIX else _read_table(options)
    values = {name: getattr(options, name, None) for name in ("learner", "book", *all_options())}
    given = {name: value for name, value in values.items() if value is not None}
    return replace(source, settings=configured(source.settings, given))


def _read_document(options: argparse.Namespace) -> Source:
    for name in _TABLE_OPTIONS.split():
        if getattr(options, name):
            raise Refusal(SourceReason.TABLES_ONLY, name)
    board = read_document(options.file).board
    return Source(board.dataset, board.settings)


def _read_table(options: argparse.Namespace) -> Source:
    table = read_table(
        options.file, ReadOptions(options.encoding, options.separator, options.sheet, options.decimal)
    )
    features = options.features.split(",") if options.features else None
    choice = choose(table, features, options.label, options.positive, options.negative, options.standardise)
    selection = select(table, choice)
    used = {choice.label, *choice.features}
    unused = tuple(column.name for index, column in enumerate(table.columns) if index not in used)
    left_out = tuple(choice.left_out.values())
    if options.json and not getattr(options, "format", None):  # With --format, all of `lines` goes there.
        for reason in left_out:
            print(reason, file=sys.stderr)
    label = table.columns[choice.label].name
    return Source(selection.dataset, Perceptron(), selection.skipped, label, unused, left_out)
