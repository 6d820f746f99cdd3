"""The second set-up of a comparison, as results of its own."""

from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from perceptron_engine.document.board import Board
from perceptron_engine.frame import AnyFrame

from .results import Computation, Result, Results, frame_at, run_of

T = TypeVar("T")


def swapped(board: Board) -> Board:
    """The rival takes the place of the settings. Each stays on its own side."""
    if board.rival is None:
        return board
    return board.but(settings=board.rival, rival=board.settings, rival_is_left=not board.rival_is_left)


def as_rival(computation: Computation[T]) -> Computation[T]:
    """Under a topic of its own, so that both set-ups keep their results."""
    return replace(computation, topic=f"rival {computation.topic}")


class RivalResults:
    """The document under its rival's settings, computed beside the other results."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self.document = results.document.but(board=swapped(results.document.board))
        self.plane = results.plane

    @cached_property
    def frame(self) -> AnyFrame | None:
        board = self.document.board
        return frame_at(board.cursor, self.request(run_of(board)).value)

    def request(self, computation: Computation[T]) -> Result[T]:
        return self._results.request(as_rival(computation))


def both_sides(results: Results) -> list[Results]:
    """From left to right."""
    rival = RivalResults(results)
    return [rival, results] if results.document.board.rival_is_left else [results, rival]
