"""Time and memory at ten times the size, and reading big tables."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from made_up import noisy_table, tied
from training_speed import best_time

from perceptron_engine.analysis.separability import analyse
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.settings import Order
from perceptron_engine.tables import read_table


def moons(points):
    return draw_moons(MoonSetup(distance=-4, training_points=points))


def as_file(dataset, folder):
    path = Path(folder, f"{len(dataset)}.csv")
    np.savetxt(path, np.column_stack([dataset.points, dataset.labels]), "%g", ",")
    return path


def saved_and_opened(dataset):
    return decode(b"".join(encode(Document(board=Board(dataset=dataset)))), "")


def cost(work):
    seconds = best_time(work, 2)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def tenfold(work, small, large):
    (few_seconds, few_megabytes), (seconds, megabytes) = cost(lambda: work(small)), cost(lambda: work(large))
    return (
        f"{seconds / few_seconds:.1f}× the time ({seconds:.2f} s), "
        f"{megabytes / few_megabytes:.1f}× the memory ({megabytes:.0f} MB)"
    )


def measure():
    usual, ties, sizes = moons(1000), tied(50), (moons(100_000), moons(1_000_000))
    yield (
        "Training, 100,000 to a million points",
        tenfold(lambda data: train(data, Perceptron(max_epochs=10)), *sizes),
    )
    yield (
        "Training, 5,000 to 50,000 epochs",
        tenfold(lambda epochs: train(usual, Perceptron(max_epochs=epochs)), 5000, 50_000),
    )
    yield (
        "Training on 50 tie-heavy points, 20,000 to 200,000 epochs",
        tenfold(
            lambda epochs: train(ties, Perceptron(order=Order.SHUFFLE, max_epochs=epochs)), 20_000, 200_000
        ),
    )
    yield "Verdict, 100,000 to a million points", tenfold(analyse, *sizes)
    yield (
        "Saving and opening, 30,000 to 300,000 points",
        tenfold(saved_and_opened, moons(30_000), moons(300_000)),
    )
    with tempfile.TemporaryDirectory() as folder:
        yield (
            "Reading CSV, 100,000 to a million points",
            tenfold(read_table, *(as_file(data, folder) for data in sizes)),
        )
        wide = (as_file(noisy_table(rows, 784, 0, 255), folder) for rows in (1000, 10_000))
        yield "Reading CSV, 1,000 to 10,000 rows of 784 features", tenfold(read_table, *wide)


if __name__ == "__main__":
    for name, result in measure():
        print(f"{name}: {result}", flush=True)
