"""Where points came from, so that other columns can be chosen later."""

import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from perceptron_engine.base.progress import Progress
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.tables import Choice, ReadOptions, Table, parse_table, read_table, sheet_names
from perceptron_engine.tables.own_points import table_of

_MOST_CELLS_KEPT = 20_000_000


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
    """A very large table is let go, because it takes more memory than its points."""
    if origin.table.rows * len(origin.table.columns) > _MOST_CELLS_KEPT:
        return
    _origins[id(dataset)] = origin
    weakref.finalize(dataset, _origins.pop, id(dataset), None)


def origin_of(dataset: Dataset) -> Origin | None:
    return _origins.get(id(dataset))


def file_source(path: Path) -> Source:
    return Source(path.name, partial(read_table, path), partial(sheet_names, path))


def text_source(text: str, name: str) -> Source:
    return Source(name, partial(parse_table, text, name))


def points_source(dataset: Dataset, name: str) -> Source:
    """The points themselves as a table, with their label in the last column."""
    return Source(name, lambda options, progress: table_of(dataset, name))
