"""The labellings of a few points that a line separates: how many, and the proof for each one.

Labellings are counted without being tried. docs/mathematics.md derives the recurrence.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.data.samples import Samples

from .nearest import Corners
from .separability import Overlap, Separable, verdict_on

Labelling = tuple[int, ...]
"""+1 or −1 for each point."""
Proof = Weights | Overlap
"""A separator, or why there is none."""
_Gram = list[list[int]]

MOST_POINTS = 16


class LabellingReason(Reason):
    NO_POINTS = "There are no points to label."
    TOO_MANY = (
        "Labellings are counted for up to {most} points, and there are {count:,}. "
        "Each point doubles the number of labellings."
    )


def cover_count(points: int, parameters: int) -> int:
    """Cover's count: that of points in general position. No other points have more."""
    return 2 * sum(math.comb(points - 1, k) for k in range(parameters))


def labelled(dataset: Dataset, labelling: Sequence[int]) -> Dataset:
    """The same points, in two classes with no names."""
    return Dataset(dataset.rows, np.array(labelling, np.int8), fractions=dataset.fractions)


def unlabelled(dataset: Dataset) -> Dataset:
    """Equal for the same points, whatever their labels. Refuses what cannot be counted."""
    if not len(dataset):
        raise Refusal(LabellingReason.NO_POINTS)
    if len(dataset) > MOST_POINTS:
        raise Refusal(LabellingReason.TOO_MANY, most=MOST_POINTS, count=len(dataset))
    return labelled(dataset, [1] * len(dataset))


@dataclass(frozen=True, eq=False)
class Labellings:
    samples: Samples
    bias: bool
    counts: tuple[int, ...]
    """How many labellings are separable, of the first point, the first two, and so on."""

    @property
    def all(self) -> int:
        return 1 << len(self.samples)

    @property
    def separable(self) -> int:
        return self.counts[-1]

    @property
    def parameters(self) -> int:
        return self.samples.features + self.bias

    @property
    def cover(self) -> int:
        return cover_count(len(self.samples), self.parameters)

    def verdict(self, labelling: Sequence[int], progress: Progress = unwatched) -> Separable | Overlap:
        features = self.samples.map
        samples = Samples(labelled(self.samples.dataset, labelling), features.lift, features.hidden)
        verdict = verdict_on(samples, self.bias, progress)
        assert isinstance(verdict, Separable | Overlap), "So few points are always decided."
        return verdict

    def proofs(self, progress: Progress = unwatched) -> dict[Labelling, Proof]:
        """Of every labelling, each followed by its opposite. A pair takes milliseconds."""
        found: dict[Labelling, Proof] = {}
        for rest in product((1, -1), repeat=len(self.samples) - 1):
            labelling, opposite = (1, *rest), (-1, *(-y for y in rest))
            step = part_of(progress, len(found) / self.all, (len(found) + 2) / self.all)
            step(0)
            verdict = self.verdict(labelling, step)
            if isinstance(verdict, Separable):
                w, b = found[labelling] = verdict.widest
                found[opposite] = Weights(tuple(-value for value in w), -b)
            else:
                found[labelling] = verdict
                found[opposite] = _swapped(verdict, opposite)
        return found


def _swapped(overlap: Overlap, opposite: Labelling) -> Overlap:
    features = overlap.samples.map
    samples = Samples(labelled(overlap.samples.dataset, opposite), features.lift, features.hidden)
    return replace(overlap, samples=samples, positive=overlap.negative, negative=overlap.positive)


def count_labellings(
    dataset: Dataset,
    bias: bool = True,
    lift: Lift = Lift.NONE,
    progress: Progress = unwatched,
    hidden: Vector = (),
) -> Labellings:
    """The points' own labels do not matter."""
    samples = Samples(unlabelled(dataset), lift, hidden)
    corners, size = Corners(samples, bias), len(samples)
    vectors = np.array([_in_lowest_terms(corners.whole(index)) for index in range(size)], object)
    gram = []
    for vector in vectors:
        progress(0)
        gram.append((vectors @ vector).tolist())
    counts = [1]
    for last in range(size):
        # The separable labellings of the earlier points all go on, and some go on in both ways.
        newest_first = [row[last::-1] for row in gram[last::-1]]
        step = part_of(progress, ((1 << last) - 1) / (1 << size), ((2 << last) - 1) / (1 << size))
        if counts[-1] and (pivot := gram[last][last]):
            counts.append(counts[-1] + _count(_across_first(newest_first, 1), pivot, step))
        else:
            counts.append(0)  # With no bias, a point at the origin is on every line.
    return Labellings(samples, bias, tuple(counts[1:]))


def _in_lowest_terms(vector: list[int]) -> list[int]:
    divisor = math.gcd(*vector) or 1
    return [value // divisor for value in vector]


def _across_first(gram: _Gram, divisor: int) -> _Gram:
    """A multiple of the Gram matrix of the other vectors, once they are projected across the first.

    This is a step of Bareiss's elimination, so the last pivot, `divisor`, leaves no remainder.
    """
    (pivot, *top), *rows = gram
    return [
        [(pivot * value - row[0] * above) // divisor for value, above in zip(row[1:], top, strict=True)]
        for row in rows
    ]


def _count(gram: _Gram, divisor: int, progress: Progress) -> int:
    """The separable labellings of the vectors that have this Gram matrix."""
    if not all(row[place] for place, row in enumerate(gram)):
        return 0  # A zero vector scores 0 under any weights.
    if len(gram) < 2:
        return 1 << len(gram)
    progress(0.5)
    in_both_ways = _count(_across_first(gram, divisor), gram[0][0], progress)
    if in_both_ways == 1 << len(gram) - 1:
        return 2 * in_both_ways
    return in_both_ways + _count([row[1:] for row in gram[1:]], divisor, progress)
