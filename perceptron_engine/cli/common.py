"""What the commands share: reading points from a file, parsing options and laying out tables."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..dataset import Dataset
from ..formats.tables import choose, read_table, select
from ..reasons import Refusal
from ..settings import Lift, Settings

_LINES_NAMED = 20


class Answer(NamedTuple):
    """Only the form that is asked for gets built."""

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
    dataset: Dataset
    settings: Settings
    skipped: tuple[int, ...] = ()

    def fields(self) -> dict[str, Any]:
        positive, negative = self.dataset.class_names
        classes = {"positive": positive, "negative": negative}
        return {"rows": len(self.dataset), "skipped": self.skipped, "classes": classes}

    def lines(self) -> Iterator[str]:
        dataset = self.dataset
        names = f" ({', '.join(dataset.feature_names)})" if 0 < len(dataset.feature_names) <= 8 else ""
        classes = " Class +1 is {}; class −1 is {}.".format(*dataset.class_names) * any(dataset.class_names)
        yield f"{len(dataset):,} points, {dataset.features} features{names}.{classes}"
        if self.skipped:
            lines = ", ".join(map(str, self.skipped[:_LINES_NAMED])) + ", …" * (
                len(self.skipped) > _LINES_NAMED
            )
            yield f"Rows left out for a missing or unreadable cell: {len(self.skipped):,} (lines {lines})."


def add_source_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a table with a point in each row")
    parser.add_argument("--features", help="columns by name or number, like 1,3 (default: the numeric ones)")
    parser.add_argument("--label", help="the class column, by name or number (default: the last)")
    parser.add_argument("--positive", action="append", help="the class +1; repeat it to join classes")
    parser.add_argument("--negative", action="append", help="the class −1 (default: all the rest)")
    parser.add_argument("--lift", choices=list(Lift), help="append x₁x₂, or x₁², x₁x₂ and x₂²")
    parser.add_argument("--no-bias", action="store_true", help="keep b at 0")


def read_source(options: argparse.Namespace) -> Source:
    table = read_table(options.file)
    features = options.features.split(",") if options.features else None
    selection = select(table, choose(table, features, options.label, options.positive, options.negative))
    settings = Settings(bias=not options.no_bias, lift=Lift(options.lift or Lift.NONE))
    return Source(selection.dataset, settings, selection.skipped)


def aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "   ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True))
