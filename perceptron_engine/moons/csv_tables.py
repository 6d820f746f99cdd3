"""The double moon's results as CSV."""

from collections.abc import Iterator, Sequence

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.formats.spreadsheet import csv_text

from .experiment import MoonRun, differing_fields
from .studies import SeedResult, SweepPoint


def _plain(value: object) -> object:
    return int(value) if isinstance(value, bool) else value


def epochs_csv(runs: Sequence[MoonRun], progress: Progress = unwatched) -> Iterator[str]:
    """A row for each epoch that was run. Each setting in which the set-ups differ adds a column."""
    header = ["set-up", "distance", "seed", "epoch", "mean_squared_error", "test_error", "w1", "w2", "b"]
    settings = [name for name in differing_fields([run.setup for run in runs]) if name not in header]

    def rows() -> Iterator[list[object]]:
        for name, run in zip("AB", runs, strict=False):
            setup, trace = run.setup, run.trace.reader()
            values = [_plain(getattr(setup, setting)) for setting in settings]
            for epoch, loss in enumerate(run.learning_curve[: trace.epochs].tolist(), 1):
                progress(epoch / trace.epochs)
                weights = trace.weights_after_epoch(epoch)
                results = [loss, run.test_error(weights), *weights.w, weights.b]
                stops_here = run.stopped_at_cap and epoch == trace.epochs
                yield [name, setup.distance, setup.seed, epoch, *results, int(stops_here), *values]

    return csv_text([*header, "stopped_at_cap", *settings], rows())


def seeds_csv(results: Sequence[SeedResult]) -> Iterator[str]:
    rows = ([_plain(value) for value in result.fields().values()] for result in results)
    return csv_text(list(results[0].fields()), rows)


def sweep_csv(distances: Sequence[float], rows: Sequence[Sequence[SweepPoint]]) -> Iterator[str]:
    """The seeds count from 1."""
    header = ["seed", "distance", "last_weights_error", "pocket_error", "least_squares_error", "clean_epoch"]
    cells = (
        [seed, distance, *map(float, point)]
        for seed, row in enumerate(rows, 1)
        for distance, point in zip(distances, row, strict=True)
    )
    return csv_text([*header, "epochs", "stopped_at_cap"], cells)
