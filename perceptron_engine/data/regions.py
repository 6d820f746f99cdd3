"""Where in the plane each of several scores is the largest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .boundary import Boundary, StraightLine
from .dataset import Floats, Indices

_Corner = tuple[float, float]


@dataclass(frozen=True)
class Regions:
    scores: tuple[Boundary, ...]
    """By class number."""
    order: tuple[int, ...]
    """The class numbers. The earlier class wins a tie."""

    @property
    def lines(self) -> list[StraightLine] | None:
        """None unless every score is linear on this plane."""
        lines = [score for score in self.scores if isinstance(score, StraightLine)]
        return lines if len(lines) == len(self.scores) else None

    def table(self, u: Floats, v: Floats) -> Floats:
        """The scores at these places, with the class as the first axis."""
        return np.stack([score.score(u, v) for score in self.scores])

    def winners(self, u: Floats, v: Floats) -> Indices:
        return self.winners_in(self.table(u, v))

    def winners_in(self, table: Floats) -> Indices:
        order = np.array(self.order)
        return np.asarray(order[table[order].argmax(axis=0)])


def polygons(
    lines: Sequence[StraightLine], order: Sequence[int], bounds: tuple[float, float, float, float]
) -> list[Floats]:
    """The corners of each class's region within the bounds. A class that never wins there has none."""
    left, bottom, right, top = bounds
    found = []
    for number, own in enumerate(lines):
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        for other_number, other in enumerate(lines):
            if not corners:
                break
            if other is own:
                continue
            if other != own:
                corners = _ahead(corners, own, other)
            elif order.index(other_number) < order.index(number):
                corners = []
        found.append(np.array(corners if len(corners) > 2 else [], float).reshape(-1, 2))
    return found


def _ahead(corners: list[_Corner], own: StraightLine, other: StraightLine) -> list[_Corner]:
    """The part of a convex polygon where `own` scores more than `other`."""
    across, up = own.u_weight - other.u_weight, own.v_weight - other.v_weight
    leads = [own.constant - other.constant + across * u + up * v for u, v in corners]
    if min(leads) > 0:
        return corners
    kept = []
    for index, ((u, v), lead) in enumerate(zip(corners, leads, strict=True)):
        (last_u, last_v), last_lead = corners[index - 1], leads[index - 1]
        if (lead > 0) != (last_lead > 0):
            share = last_lead / (last_lead - lead)
            kept.append((last_u + (u - last_u) * share, last_v + (v - last_v) * share))
        if lead > 0:
            kept.append((u, v))
    return kept
