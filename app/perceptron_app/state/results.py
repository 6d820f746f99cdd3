"""A document and its results. `Workbench` finds them on the worker, and `ComputedResults` on the spot."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from perceptron_engine.base.reasons import Refusal, translatable
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document
from perceptron_engine.frame import AnyFrame, Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.run import AnyRun

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Reporter(Protocol):
    """Takes a computation's progress and its partial results."""

    def report(self, share: float) -> None: ...
    def offer(self, partial: Callable[[], Any]) -> None: ...


@dataclass(frozen=True)
class Computation(Generic[T]):
    topic: str
    """One result is kept for each topic."""
    title: str
    """Shown beside its progress."""
    inputs: object
    """The work is done again only when these change."""
    work: Callable[[Reporter], T]
    uses_points: bool = True
    """Whether it is about the Train page's points, and so is dropped at once when others are loaded."""
    is_safe_in_practice: bool = False
    """Whether a student who is being asked may have it. Otherwise its result is None until the end."""
    is_of_one_step: bool = False
    """Whether it depends on the cursor. Panels that read only the set-up are then not told of its result."""
    follows_drags: bool = False
    """Whether a job that has just begun may finish before the next, so that a steady drag shows results."""

    def is_withheld(self, board: Board) -> bool:
        return self.uses_points and not self.is_safe_in_practice and board.is_asking


class Result(Protocol[T_co]):
    @property
    def value(self) -> T_co | None:
        """None until it is ready. It may be partial, or briefly that of the previous inputs."""

    @property
    def current(self) -> T_co | None:
        """The value, only if it is complete and belongs to the present inputs."""

    @property
    def problem(self) -> Exception | None: ...


class Results(Protocol):
    @property
    def document(self) -> Document: ...
    @property
    def plane(self) -> Plane: ...
    @property
    def frame(self) -> AnyFrame | None: ...
    def request(self, computation: Computation[T]) -> Result[T]: ...


def run_of(board: Board) -> Computation[AnyRun]:
    """It is safe in practice because the board keeps its cursor from passing the question."""
    dataset, settings = board.dataset, board.settings

    def work(job: Reporter) -> AnyRun:
        run = train(dataset, settings, job.report)
        if dataset.rows.is_large and settings.has_w:
            _ = Frame(run, board.cursor.visit(run)).mistakes  # The samples keep the scores for the window.
        return run

    return Computation(
        "train",
        translatable("Training"),
        (dataset, settings),
        work,
        is_safe_in_practice=True,
        follows_drags=settings.learns_hidden_units,
    )


def frame_at(cursor: Cursor, run: AnyRun | None, last: AnyFrame | None = None) -> AnyFrame | None:
    """`last` is given back if it is that frame, with all that it has already worked out."""
    if run is None:
        return None
    visit = cursor.visit(run)
    is_testing = visit > 0 and cursor.is_testing_in(run)
    is_back = is_testing and cursor.is_back and run.settings.learns_hidden_units
    if last and (last.run, last.visit, last.is_testing, last.is_back) == (run, visit, is_testing, is_back):
        return last
    return Frame(run, visit, is_testing, is_back)


@dataclass(frozen=True)
class _Finished(Generic[T]):
    inputs: object
    value: T | None = None
    problem: Exception | None = None

    @property
    def current(self) -> T | None:
        return self.value


class DocumentResults(ABC):
    """A subclass says how a result is computed."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @abstractmethod
    def request(self, computation: Computation[T]) -> Result[T]: ...

    @cached_property
    def plane(self) -> Plane:
        board = self.document.board
        return Plane(board.dataset, board.view.axes)

    @cached_property
    def frame(self) -> AnyFrame | None:
        board = self.document.board
        return frame_at(board.cursor, self.request(run_of(board)).value)


class ComputedResults(DocumentResults):
    """Computes each result when first requested, on the caller's thread. `check` may raise to stop it."""

    def __init__(self, document: Document, check: Callable[[], None] = lambda: None) -> None:
        super().__init__(document)
        self.check = check
        self._finished: dict[str, _Finished[Any]] = {}

    def for_document(self, document: Document) -> "ComputedResults":
        """The results of another document, reusing those whose inputs are the same."""
        results = ComputedResults(document, self.check)
        results._finished = self._finished
        return results

    def report(self, share: float) -> None:
        self.check()

    def offer(self, partial: Callable[[], Any]) -> None:
        """Only finished results are used."""

    def request(self, computation: Computation[T]) -> Result[T]:
        if computation.is_withheld(self.document.board):
            return _Finished(None)
        finished = self._finished.get(computation.topic)
        if finished is None or finished.inputs != computation.inputs:
            try:
                finished = _Finished(computation.inputs, computation.work(self))
            except Refusal as refusal:
                finished = _Finished(computation.inputs, problem=refusal)
            self._finished[computation.topic] = finished
        return finished


class WatchedResults:
    """Passes requests on to other results, and notes what was asked for."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._by_topic: dict[str, Result[Any]] = {}

    @property
    def document(self) -> Document:
        return self._results.document

    @property
    def plane(self) -> Plane:
        return self._results.plane

    @property
    def frame(self) -> AnyFrame | None:
        self.request(run_of(self.document.board))
        return self._results.frame

    def request(self, computation: Computation[T]) -> Result[T]:
        result = self._results.request(computation)
        if not computation.is_withheld(self.document.board):
            self._by_topic[computation.topic] = result
        return result

    @property
    def requested(self) -> list[Result[Any]]:
        return list(self._by_topic.values())

    @property
    def is_waiting(self) -> bool:
        return any(result.current is None and result.problem is None for result in self.requested)

    @property
    def problem(self) -> Exception | None:
        return next((result.problem for result in self.requested if result.problem), None)

    def states(self) -> list[object]:
        """Equal until one of them changes. A value's id comes first, so that no arrays are compared."""
        return [(id(each.value), each.value, each.current is None, each.problem) for each in self.requested]


def swapped(board: Board) -> Board:
    """The rival takes the place of the settings. Each stays on its own side."""
    if board.rival is None:
        return board
    return board.but(settings=board.rival, rival=board.settings, rival_is_left=not board.rival_is_left)


def as_rival(computation: Computation[T]) -> Computation[T]:
    """Under a topic of its own, so that both set-ups keep their results."""
    return replace(computation, topic=f"rival {computation.topic}")


class RivalResults(DocumentResults):
    """The document under its rival's settings, computed beside the other results."""

    def __init__(self, results: Results) -> None:
        super().__init__(results.document.but(board=swapped(results.document.board)))
        self._results, self.plane = results, results.plane

    def request(self, computation: Computation[T]) -> Result[T]:
        return self._results.request(as_rival(computation))


def both_sides(results: Results) -> list[Results]:
    """From left to right."""
    rival = RivalResults(results)
    return [rival, results] if results.document.board.rival_is_left else [results, rival]
