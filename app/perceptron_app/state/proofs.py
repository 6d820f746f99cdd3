"""What the worker proves about the points on the canvas."""

from typing import TYPE_CHECKING

from perceptron_app.i18n import later
from perceptron_engine.analysis.hull import hull
from perceptron_engine.analysis.separability import Verdict, analyse
from perceptron_engine.base.progress import part_of
from perceptron_engine.data.dataset import Floats
from perceptron_engine.learners.perceptron.run import Stop
from perceptron_engine.rules import Weights
from perceptron_engine.runs.books import following
from perceptron_engine.runs.settings import Book
from perceptron_engine.training import train

from .derived import Derived
from .worker import Job

if TYPE_CHECKING:
    from .workbench import Workbench

BookResults = dict[Book, tuple[Stop, int, Weights]]


class Proofs:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._verdict: Derived[Verdict] = bench.derive("verdict", later("Deciding separability"))
        self._hulls: Derived[dict[int, Floats]] = bench.derive("hulls", "")
        self._books: Derived[BookResults] = bench.derive("books", later("Comparing the books"))

    def forget(self) -> None:
        for derived in (self._verdict, self._hulls, self._books):
            derived.forget()

    def verdict(self) -> Derived[Verdict]:
        board = self._bench.board
        inputs = (board.dataset, board.settings.bias, board.settings.lift)
        return self._verdict.request(inputs, lambda job: analyse(*inputs, job.report))

    def hulls(self) -> Derived[dict[int, Floats]]:
        plane = self._bench.plane
        return self._hulls.request(
            plane, lambda job: {y: hull(plane.points[plane.dataset.labels == y], job.report) for y in (1, -1)}
        )

    def books(self) -> Derived[BookResults]:
        dataset, settings = self._bench.board.dataset, self._bench.board.settings

        def work(job: Job) -> BookResults:
            results = {}
            for done, book in enumerate(Book):
                progress = part_of(job.report, done / len(Book), (done + 1) / len(Book))
                trace = train(dataset, following(settings, book), progress)
                results[book] = (trace.stop, trace.updates, trace.final)
            return results

        return self._books.request((dataset, settings), work)
