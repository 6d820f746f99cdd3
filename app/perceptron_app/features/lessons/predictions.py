"""What the class has predicted in a scene: its hands for each choice, and its line."""

from collections.abc import Mapping
from typing import NamedTuple

LETTERS = "ABCDEF"
Spot = tuple[float, float]
Handles = tuple[Spot, Spot]
"""Two places in the plane that a line passes through."""


class Cell(NamedTuple):
    """The place of one number of hands."""

    vote: int
    """0 before the discussion, and 1 after it."""
    choice: int


class Prediction(NamedTuple):
    hands: Mapping[Cell, int] = {}
    line: Handles | None = None
    typed_cell: Cell | None = None
    held_handles: tuple[int, ...] = ()
    """Those that the arrow keys move."""

    def has_vote(self, vote: int) -> bool:
        return any(cell.vote == vote for cell in self.hands)

    def total(self, vote: int) -> int:
        return sum(hands for cell, hands in self.hands.items() if cell.vote == vote)
