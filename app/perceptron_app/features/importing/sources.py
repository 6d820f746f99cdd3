"""Where points came from, so that other columns can be chosen later."""

import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from perceptron_engine.base.progress import Progress
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.spreadsheet import points_csv
from perceptron_engine.tables import Choice, ReadOptions, Table, parse_table, read_table, sheet_names


class Source(NamedTuple):
    name: str
    read: Callable[[ReadOptions, Progress], Table]
    list_sheets: Callable[[], tuple[str, ...]] = tuple


class Origin(NamedTuple):
    """The table that some points were taken from, and how."""

    source: Source
    options: ReadOptions
    table: Table
    choice: Choice


_origins: dict[int, Origin] = {}
"""By the dataset's identity, for as long as it lives. Undo therefore brings an origin back too."""


def remember_origin(dataset: Dataset, origin: Origin) -> None:
    _origins[id(dataset)] = origin
    weakref.finalize(dataset, _origins.pop, id(dataset), None)


def origin_of(dataset: Dataset) -> Origin | None:
    return _origins.get(id(dataset))


def file_source(path: Path) -> Source:
    return Source(path.name, partial(read_table, path), partial(sheet_names, path))


def text_source(text: str, name: str) -> Source:
    return Source(name, partial(parse_table, text, name))


def points_source(dataset: Dataset, name: str) -> Source:
    """The points themselves as a table, with their label ±1 in the last column."""

    def read(options: ReadOptions, progress: Progress) -> Table:
        unnamed = dataset.renamed(dataset.feature_names, ("", ""))
        text = "".join(points_csv(unnamed, progress))
        return parse_table(text, name, ReadOptions(separator=",", decimal="."), progress)

    return Source(name, read)
