"""Decision boundaries and regions in the plane: where a score is zero, or the largest of several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .dataset import Floats, Indices, Mask

_NEAR = 1e-9
"""As a share of the rectangle: lines nearer than this are one line, and shorter pieces are points."""
_WALLS = np.array([[0, 1, 0], [1, -1, 0], [0, 0, 1], [1, 0, -1]], float)
"""The unit square's sides, each firing inward."""
_LARGEST_SINGLE = 1e35

_Corner = tuple[float, float]


class Arrangement:
    """Each line, cut wherever another crosses it. It serves for any weights on the units.

    Pieces come as an array of (start, end) places.
    """

    def __init__(self, lines: Floats, bounds: tuple[float, ...]) -> None:
        """A row of `lines` is a unit's constant, and its weights across and up."""
        left, bottom, right, top = bounds
        self._corner, self._size = np.array([left, bottom]), np.array([right - left, top - bottom])
        # From here on, the rectangle is the unit square, and every normal has length 1 or 0.
        constants = np.append(lines[:, 0] + lines[:, 1:] @ self._corner, _WALLS[:, 0])
        normals = np.vstack([lines[:, 1:] * self._size, _WALLS[:, 1:]])
        lengths = np.hypot(*normals.T)
        scales = np.where(lengths > 0, lengths, 1)
        constants, normals = constants / scales, normals / scales[:, None]
        cut = np.flatnonzero((lengths > 0) & (np.abs(constants) < 2))

        self._feet = -constants[cut, None] * normals[cut]
        self._ways = np.column_stack([normals[cut, 1], -normals[cut, 0]])  # Each fires on its left.
        values, slopes = constants + self._feet @ normals.T, self._ways @ normals.T
        is_parallel = np.abs(slopes) < _NEAR**1.5
        is_same = is_parallel & (np.abs(values) < _NEAR) & (lengths > 0)
        is_first = is_same.argmax(axis=1) == cut

        at_start = np.where(is_parallel, values > 0, slopes < 0)
        agrees = normals[cut] @ normals.T > 0
        self._at_start = np.stack([np.where(is_same, side, at_start) for side in (agrees, ~agrees)])
        crossings = np.where(is_parallel, 2, -values / np.where(is_parallel, 1, slopes)).clip(-2, 2)
        self._order = crossings.argsort(axis=1)
        self._turns = np.take_along_axis(np.where(is_parallel, 0, np.sign(slopes)), self._order, 1)
        self._stops = np.take_along_axis(crossings, self._order, 1)
        is_piece = (np.diff(self._stops) > _NEAR) & is_first[:, None]
        is_inside = self._sums(np.append(np.zeros(len(lines)), np.ones(4))) == 4
        self._kept = np.flatnonzero(is_piece & is_inside.any(axis=0))
        self._is_inside = is_inside.reshape(2, -1).take(self._kept, axis=1)
        self._known: dict[tuple[bytes, float], Floats] = {}

    def _sums(self, weights: Floats) -> Floats:
        """The firing units' total weight on the left and on the right of every piece."""
        along = np.cumsum(self._turns * weights[self._order], axis=1)[:, :-1]
        return np.asarray((self._at_start @ weights)[:, :, None] + along)

    def _signs(self, weights: Floats, bias: float) -> Floats:
        """On the left and on the right of every kept piece. A frame asks several times for the same."""
        key = (weights.tobytes(), bias)
        signs = self._known.get(key)
        if signs is None:
            sums = self._sums(np.append(weights, np.zeros(4))).reshape(2, -1).take(self._kept, axis=1)
            signs = np.sign(settled(sums + bias, weights, bias))
            self._known = dict([*self._known.items(), (key, signs)][-3:])
        return signs

    def _pieces(self, chosen: Mask) -> Floats:
        line, piece = np.divmod(self._kept[chosen], self._stops.shape[1] - 1)
        ends = [self._feet[line] + self._ways[line] * self._stops[line, piece + end, None] for end in (0, 1)]
        return np.asarray(np.stack(ends, axis=1) * self._size + self._corner)

    def edges(self, weights: Floats, bias: float) -> Floats:
        """The pieces between regions whose scores differ in sign. Zero is a sign of its own."""
        left, right = self._signs(weights, bias)
        return self._pieces((left != right) & self._is_inside.all(axis=0))

    def outline(self, weights: Floats, bias: float, sign: int) -> Floats:
        """The pieces around the regions whose scores have this sign, with the regions on their left."""
        left, right = (self._signs(weights, bias) == sign) & self._is_inside
        return np.vstack([self._pieces(left & ~right), self._pieces(right & ~left)[:, ::-1]])


def settled(scores: Floats, weights: Floats, bias: float) -> Floats:
    """The scores, with 0 for those that only rounding keeps from it, as it does 0.1 + 0.2 − 0.3."""
    error = (len(weights) + 4) * 2.0**-51 * (np.abs(weights).sum() + abs(bias))
    return np.where(np.abs(scores) <= error, 0, scores)


@dataclass(frozen=True)
class StraightLine:
    """The score is `constant + u_weight * u + v_weight * v`. With both weights zero there is no line."""

    constant: float
    u_weight: float
    v_weight: float

    def score(self, u: Floats, v: Floats) -> Floats:
        return self.constant + self.u_weight * u + self.v_weight * v

    def at_level(self, level: float) -> "StraightLine":
        """Where the score equals `level`."""
        return StraightLine(self.constant - level, self.u_weight, self.v_weight)


@dataclass(frozen=True)
class Curve:
    """The boundary of any score function."""

    score: Callable[[Floats, Floats], Floats]
    """Takes arrays u and v of one shape, and returns the scores in that shape."""

    def at_level(self, level: float) -> "Curve":
        """Where the score equals `level`."""
        return Curve(lambda u, v: self.score(u, v) - level)


@dataclass(frozen=True, eq=False)
class Blend(Curve):
    """A network's score on the plane. Its output, from −1 to 1, is tanh of a weighted sum of tanh units."""

    units: Floats
    """A row for each: its weights across and up, and its constant."""
    output: Floats
    """A weight for each unit, and then the bias."""
    is_pale: bool = False
    """Under a crowd, whose faded markers must still show."""
    is_rough: bool = False

    def sums(self, across: Floats, up: Floats) -> Floats:
        """On a grid, with a row for each of `up`. They are for drawing: single precision is far quicker."""
        u_weights, v_weights, constants = self.units.T[:, :, np.newaxis]
        middle = across[len(across) // 2]
        by_column, by_row = u_weights * (across - middle), v_weights * up + (u_weights * middle + constants)
        by_column, by_row, output = (
            part.clip(-_LARGEST_SINGLE, _LARGEST_SINGLE).astype(np.float32)
            for part in (by_column, by_row, self.output)
        )
        hidden = by_row[:, :, np.newaxis] + by_column[:, np.newaxis]
        sums = output[:-1] @ np.tanh(hidden, out=hidden).reshape(len(hidden), -1) + output[-1]
        return np.asarray(sums, np.float64).reshape(len(up), len(across))


class Switches:
    """The lines on which threshold units switch."""

    def __init__(self, lines: list[StraightLine]) -> None:
        self.lines = lines
        self.table = np.array([(line.constant, line.u_weight, line.v_weight) for line in lines])
        self._last: tuple[tuple[float, ...], Arrangement] | None = None

    def within(self, bounds: tuple[float, ...]) -> Arrangement:
        """Kept for the last bounds, so that a step of the run only adds up weights."""
        last = self._last
        if last is None or last[0] != bounds:
            last = self._last = (bounds, Arrangement(self.table, bounds))
        return last[1]


@dataclass(frozen=True, eq=False)
class Steps(Curve):
    """A score that is constant between straight lines: a bias, and the weight of each unit that fires."""

    switches: Switches
    weights: Floats
    bias: float

    @classmethod
    def of(cls, switches: Switches, weights: Floats, bias: float) -> "Steps":
        def score(u: Floats, v: Floats) -> Floats:
            constant, across, up = switches.table.T
            fires = constant + np.multiply.outer(u, across) + np.multiply.outer(v, up) > 0
            return settled(fires @ weights + bias, weights, bias)

        return cls(score, switches, weights, bias)

    def at_level(self, level: float) -> "Steps":
        return Steps.of(self.switches, self.weights, self.bias - level)

    def edges(self, bounds: tuple[float, ...]) -> Floats:
        return self.switches.within(bounds).edges(self.weights, self.bias)

    def outline(self, bounds: tuple[float, ...], sign: int) -> Floats:
        return self.switches.within(bounds).outline(self.weights, self.bias, sign)


Boundary = StraightLine | Curve


@dataclass(frozen=True)
class Regions:
    scores: tuple[Boundary, ...]
    """By class number."""
    order: tuple[int, ...]
    """The class numbers. The earlier class wins a tie."""

    @cached_property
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
) -> list[list[_Corner]]:
    """The corners of each class's region within the bounds. A class that never wins there has none."""
    left, bottom, right, top = bounds
    rows, found = [(line.constant, line.u_weight, line.v_weight) for line in lines], []
    for number, own in enumerate(rows):
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        for other_number, other in enumerate(rows):
            if other != own:
                corners = _ahead(corners, own[0] - other[0], own[1] - other[1], own[2] - other[2])
            elif order.index(other_number) < order.index(number):
                corners = []
            if not corners:
                break
        found.append(corners if len(corners) > 2 else [])
    return found


def _ahead(corners: list[_Corner], constant: float, across: float, up: float) -> list[_Corner]:
    """The part of a convex polygon where this difference of two scores is positive."""
    kept, (last_u, last_v) = [], corners[-1]
    last_lead = constant + across * last_u + up * last_v
    for u, v in corners:
        lead = constant + across * u + up * v
        if (lead > 0) != (last_lead > 0):
            share = last_lead / (last_lead - lead)
            kept.append((last_u + (u - last_u) * share, last_v + (v - last_v) * share))
        if lead > 0:
            kept.append((u, v))
        last_u, last_v, last_lead = u, v, lead
    return kept
