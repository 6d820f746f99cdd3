"""Points and results as CSV that a spreadsheet reads as meant."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from perceptron_engine.base.numerals import exact_text
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.dataset import Dataset

_CHUNK_CELLS = 10_000


@dataclass(frozen=True)
class _Exact:
    """A number that keeps every digit. Spreadsheets read 0 1/3 as a third, but 1/3 as a date."""

    value: Fraction

    def __str__(self) -> str:
        text = exact_text(self.value)
        if "/" not in text:
            return text
        whole, part = divmod(abs(self.value), 1)
        return f"{'-' if self.value < 0 else ''}{whole} {part}"


def _cell(value: object) -> object:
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
    """The points as CSV. The label comes last, as ±1, so that the file opens as the same points."""
    names = dataset.feature_names or [f"x{j + 1}" for j in range(dataset.features)]
    # A column of class names that are numbers would come back as a feature.
    is_named = all(any(letter.isalpha() for letter in name) for name in dataset.class_names)

    def rows() -> Iterator[list[object]]:
        for index, (point, y) in enumerate(zip(dataset.points, dataset.labels, strict=True)):
            if not index % 200:
                progress(index / len(dataset))
            cells = point.tolist()
            if dataset.fractions:
                cells = [_Exact(value) for value in dataset.row(index)]
            if is_named:
                cells.append(dataset.class_names[int(y < 0)])
            yield [*cells, int(y)]

    header = [*names, "class name", "label"] if is_named else [*names, "label"]
    return csv_text(header, rows())
