"""Points and results as CSV that a spreadsheet reads as meant."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice

from ..dataset import Dataset
from ..experiments import SeedResult, SweepPoint
from ..moons import MoonRun
from ..numerals import exact_text
from ..progress import Progress, unwatched

_CHUNK_CELLS = 10_000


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
    """In pieces."""
    rows = iter(rows)
    pending: list[Sequence[object]] = [header]
    while pending:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in pending)
        yield text.getvalue()
        pending = list(islice(rows, max(1, _CHUNK_CELLS // len(header))))


def points_csv(dataset: Dataset, progress: Progress = unwatched) -> Iterator[str]:
    """The label comes last, as ±1, so that the file opens again as the same points."""
    names = dataset.feature_names or [f"x{j + 1}" for j in range(dataset.features)]
    # A column of class names that are numbers would come back as a feature.
    is_named = all(any(letter.isalpha() for letter in name) for name in dataset.class_names)

    def rows() -> Iterator[list[object]]:
        for index, (point, y) in enumerate(zip(dataset.points, dataset.labels, strict=True)):
            if not index % 200:
                progress(index / len(dataset))
            yield [*point.tolist(), *[dataset.class_names[int(y < 0)]] * is_named, int(y)]

    return csv_text([*names, *["class name"] * is_named, "label"], rows())


def epochs_csv(runs: Sequence[MoonRun], progress: Progress = unwatched) -> Iterator[str]:
    def rows() -> Iterator[list[object]]:
        for name, run in zip("AB", runs, strict=False):
            for epoch, loss in enumerate(run.learning_curve[: run.trace.epochs].tolist(), 1):
                progress(epoch / run.trace.epochs)
                (w1, w2), b = weights = run.trace.weights_after_epoch(epoch)
                yield [
                    name,
                    run.setup.distance,
                    run.setup.seed,
                    epoch,
                    loss,
                    run.test_error(weights),
                    w1,
                    w2,
                    b,
                ]

    return csv_text(
        ["set-up", "distance", "seed", "epoch", "mean_squared_error", "test_error", "w1", "w2", "b"], rows()
    )


def seeds_csv(results: Sequence[SeedResult]) -> Iterator[str]:
    return csv_text(list(results[0].fields()), (list(result.fields().values()) for result in results))


def sweep_csv(distances: Sequence[float], rows: Sequence[Sequence[SweepPoint]]) -> Iterator[str]:
    """The seeds count from 1."""
    header = ["seed", "distance", "last_weights_error", "pocket_error", "least_squares_error", "clean_epoch"]
    cells = (
        [seed, distance, *map(float, point)]
        for seed, row in enumerate(rows, 1)
        for distance, point in zip(distances, row, strict=True)
    )
    return csv_text(header, cells)
