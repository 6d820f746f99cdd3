"""The double moon's results as CSV."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from perceptron_engine.base.linear import Weights
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.moons.contest import Score
from perceptron_engine.moons.course import squared_errors
from perceptron_engine.moons.experiment import MoonRun, MoonSetup, differing_fields
from perceptron_engine.moons.learners import MoonLearner
from perceptron_engine.moons.studies import MoonLab, SeedResult, SweepPoint
from perceptron_engine.runs.network import Network

from .spreadsheet import csv_text


def _cell(value: object) -> object:
    return int(value) if isinstance(value, bool) else value


def epochs_csv(runs: Sequence[MoonRun], progress: Progress = unwatched) -> Iterator[str]:
    """A row for each epoch that was run. Each setting in which the set-ups differ adds a column.

    A kernel has no w. It adds σ, and the number of points with α above 0. A network has no single w or b.
    """
    header = ["set-up", "distance", "seed", "epoch", "mean_squared_error", "test_error", "w1", "w2", "b"]
    has_kernel = any(run.setup.traits.has_sigma for run in runs)
    kernel_header = ["sigma", "points_with_alpha"] if has_kernel else []
    settings = [
        name for name in differing_fields([run.setup for run in runs]) if name not in header + kernel_header
    ]

    def rows() -> Iterator[list[object]]:
        for name, run in zip("AB", runs, strict=False):
            setup, trace = run.setup, run.trace.reader()
            values = [_cell(setup.in_effect(setting)) for setting in settings]
            losses = squared_errors(run.course, trace, np.arange(1, trace.epochs + 1), progress)
            for epoch, loss in enumerate(losses.tolist(), 1):
                progress(epoch / trace.epochs)
                weights = trace.weights_after_epoch(epoch)
                w = weights.w if isinstance(weights, Weights) else ("", "")
                results = [
                    loss,
                    run.test_error(weights),
                    *w,
                    "" if isinstance(weights, Network) else weights.b,
                ]
                kernel = (
                    [setup.kernel_sigma, run.support_size(epoch)]
                    if setup.traits.has_sigma
                    else [""] * len(kernel_header)
                )
                stops_here = run.stopped_at_cap and epoch == trace.epochs
                yield [name, setup.distance, setup.seed, epoch, *results, int(stops_here), *values, *kernel]

    return csv_text([*header, "stopped_at_cap", *settings, *kernel_header], rows())


def _setup_columns(lab: MoonLab | None, header: Sequence[str]) -> dict[str, object]:
    """If two set-ups are compared: the active one's name, and its differing settings not in `header`."""
    if lab is None or len(lab.setups) == 1:
        return {}
    columns: dict[str, object] = {"set-up": lab.names[lab.active]}
    for name in differing_fields(lab.setups):
        if name not in header:
            columns[name] = _cell(lab.setup.in_effect(name))
        elif name == "epochs":  # The column of that name counts the epochs that were run.
            columns["epoch_limit"] = lab.setup.epochs
    return columns


def seeds_csv(results: Sequence[SeedResult], lab: MoonLab | None = None) -> Iterator[str]:
    header = list(results[0].fields())
    setup = _setup_columns(lab, header)
    rows = ([*map(_cell, result.fields().values()), *setup.values()] for result in results)
    return csv_text([*header, *setup], rows)


def sweep_csv(
    distances: Sequence[float], rows: Sequence[Sequence[SweepPoint]], lab: MoonLab | None = None
) -> Iterator[str]:
    """The sweep's results as CSV, with the seeds counted from 1."""
    header = ["seed", "distance", "last_weights_error", "pocket_error", "least_squares_error", "clean_epoch"]
    header += ["epochs", "stopped_at_cap"]
    if any(point.diverged for row in rows for point in row):
        header.append("diverged")
    setup = _setup_columns(lab, header)
    cells = (
        [*[seed, distance, *map(float, point)][: len(header)], *setup.values()]
        for seed, row in enumerate(rows, 1)
        for distance, point in zip(distances, row, strict=True)
    )
    return csv_text([*header, *setup], cells)


def learners_csv(setup: MoonSetup, scores: Mapping[MoonLearner, Score]) -> Iterator[str]:
    """A row for each learner that has finished. One that diverged has no test error."""

    def row(learner: MoonLearner) -> list[object]:
        own, (error, stopped_at_cap) = setup.but(learner=learner), scores[learner]
        book = own.book_figures
        errors = ["" if error is None else error, book.test_error if book else ""]
        return [learner.value, own.distance, own.seed, int(own.is_normalised), *errors, int(stopped_at_cap)]

    header = ["learner", "distance", "seed", "normalised", "test_error", "book_test_error", "stopped_at_cap"]
    return csv_text(header, (row(learner) for learner in MoonLearner if learner in scores))
