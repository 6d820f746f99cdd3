"""The double moon's results as CSV."""

from collections.abc import Iterator, Sequence

from ..experiments import SeedResult, SweepPoint
from ..moons import MoonRun
from ..progress import Progress, unwatched
from .spreadsheet import csv_text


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
