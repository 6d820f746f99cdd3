"""Points and results as CSV that a spreadsheet reads as meant."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

import numpy as np

from perceptron_engine.base.numerals import exact_text
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.tables.selection import written_headings, written_labels

_CHUNK_CELLS = 10_000


@dataclass(frozen=True)
class Exact:
    """A number that keeps every digit. Spreadsheets read 0 1/3 as a third, but 1/3 as a date."""

    value: Fraction

    def __str__(self) -> str:
        text = exact_text(self.value)
        if "/" not in text:
            return text
        whole, part = divmod(abs(self.value), 1)
        return f"{'-' if self.value < 0 else ''}{whole} {part}"


def kept_as_text(text: str) -> str:
    """Guards a name or student number that a spreadsheet would round, shorten or take for a date."""
    if re.fullmatch(r"[1-9]\d{0,10}", text) or not re.fullmatch(r"\d[\d\s.,:/%eE+-]*", text):
        return text
    return "'" + text


def _cell(value: object) -> object:
    if type(value) is int:
        return value
    if isinstance(value, str):  # A spreadsheet would run these as formulas.
        return "'" + value if value.lstrip()[:1] in tuple("=+-@") or value[:1] in tuple("\t\r") else value
    if isinstance(value, Fraction):  # And it would take 2/9 for a date.
        text = exact_text(value)
        return f"{float(value):.15g}" if "/" in text else text
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0") if value == value else ""
    return value


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The header and rows as CSV, in pieces of text to be written in turn."""
    rows = iter(rows)
    pending: list[Sequence[object]] = [header]
    while pending:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in pending)
        yield text.getvalue()
        pending = list(islice(rows, max(1, _CHUNK_CELLS // len(header))))


def points_csv(dataset: Dataset, progress: Progress = unwatched) -> Iterator[str]:
    """The points as CSV that opens as the same points. The label comes last, as ±1 for two classes."""
    written = written_labels(dataset)
    labels = [int(label) if re.fullmatch(r"-[1-9]\d*", label) else label for label in written]
    # A column of class names that are numbers would come back as a feature.
    are_words = all(any(letter.isalpha() for letter in name) for name in dataset.class_names)
    is_named = are_words and written != dataset.class_names

    def rows() -> Iterator[list[object]]:
        for index, (point, number) in enumerate(zip(dataset.points, dataset.classes, strict=True)):
            if not index % 200:
                progress(index / len(dataset))
            cells: list[object] = point.tolist()
            if dataset.fractions:
                cells = [Exact(value) for value in dataset.row(index)]
            elif dataset.picture_side and dataset.largest < 1e15 and (np.rint(point) == point).all():
                cells = point.astype(np.int64).tolist()  # Whole numbers are written several times quicker.
            if is_named:
                cells.append(dataset.class_names[number])
            yield [*cells, labels[number]]

    names = written_headings(dataset)
    return csv_text([*names, "class name", "label"] if is_named else [*names, "label"], rows())
