"""What the worker finds out about the points and the run, when a panel asks."""

from typing import NamedTuple

from perceptron_app.i18n import translatable
from perceptron_engine.analysis.hull import hull
from perceptron_engine.analysis.separability import Verdict, analyse
from perceptron_engine.base.progress import part_of
from perceptron_engine.data.dataset import Floats
from perceptron_engine.document.view import Layer
from perceptron_engine.learners.perceptron.run import Stop, Trace
from perceptron_engine.rules import Weights
from perceptron_engine.runs.books import following
from perceptron_engine.runs.curves import Curves, curves
from perceptron_engine.runs.pocket import Pocket, pocket
from perceptron_engine.runs.settings import Book
from perceptron_engine.training import train

from .derived import Derived
from .editor import Editor
from .worker import Job

BookResults = dict[Book, tuple[Stop, int, Weights]]


class Evidence(NamedTuple):
    """What is drawn besides the run, as far as the worker has found it."""

    hulls: dict[int, Floats] | None = None
    verdict: Verdict | None = None
    pocket: Pocket | None = None


NO_EVIDENCE = Evidence()


class Findings:
    def __init__(self, bench: Editor) -> None:
        self._bench, derive = bench, bench.derive_from_points
        self._verdict: Derived[Verdict] = derive("verdict", translatable("Deciding separability"))
        self._hulls: Derived[dict[int, Floats]] = derive("hulls", "")
        self._books: Derived[BookResults] = derive("books", translatable("Comparing the books"))
        self._curves: Derived[Curves] = derive("curves", translatable("Measuring the curves"))
        self._pocket: Derived[Pocket] = derive("pocket", translatable("Filling the pocket"))

    def curves(self, trace: Trace) -> Derived[Curves]:
        return self._curves.request(trace, lambda job: curves(trace, job.report))

    def pocket(self) -> Pocket | None:
        trace = self._bench.run.value
        if trace is None or not trace.settings.pocket:
            return None
        kept = self._pocket.request(trace, lambda job: pocket(trace, job.report)).value
        return kept if kept and kept.trace.samples.features == trace.samples.features else None

    def evidence(self) -> Evidence:
        layers = self._bench.board.shown_layers
        hulls = self.hulls().value if Layer.HULLS in layers else None
        verdict = self.verdict().value if Layer.PROOF in layers else None
        return Evidence(hulls, verdict, self.pocket())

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
