"""Wolfe's method for the point of a convex hull nearest to the origin, in any arithmetic."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeVar

from perceptron_engine.base.progress import Progress

Key = TypeVar("Key")
Weight = TypeVar("Weight", float, Fraction)


def nearest_mix(
    first: Key,
    improver: Callable[[dict[Key, Weight]], Key | None],
    affine_nearest: Callable[[list[Key]], Sequence[Weight]],
) -> dict[Key, Weight]:
    """Convex weights of a few corners, known by their keys.

    `improver` names a corner that lies nearer along the present mix, or None when there is none.
    `affine_nearest` gives the weights, of any sign, of the nearest point in the flat through some corners.
    """
    mix = {first: affine_nearest([first])[0]}
    while (corner := improver(mix)) is not None:
        mix[corner] = 0 * next(iter(mix.values()))
        while True:
            target = dict(zip(mix, affine_nearest(list(mix)), strict=True))
            if all(weight > 0 for weight in target.values()):
                mix = target
                break
            # Go toward the target until the first weight reaches zero, and drop that corner.
            reach = {k: mix[k] and mix[k] / (mix[k] - target[k]) for k in mix if target[k] <= 0}
            leaving = min(reach, key=reach.__getitem__)
            mix = {k: w + reach[leaving] * (target[k] - w) for k, w in mix.items() if k != leaving}
    return mix


def exact_affine_nearest(corners: Sequence[Sequence[int]], progress: Progress) -> list[Fraction]:
    """Raises ZeroDivisionError if the corners are affinely dependent."""
    # The weights are proportional to the solution of (G + 11ᵀ)λ = 1, for the Gram matrix G.
    # That matrix is positive definite, so Bareiss's whole-number elimination needs no pivoting.
    rows = []
    for u in corners:
        progress(0.5)
        rows.append([sum(a * b for a, b in zip(u, v, strict=True)) + 1 for v in corners] + [1])
    divisor = 1
    for k, pivot_row in enumerate(rows):
        pivot = pivot_row[k]
        for row in rows[k + 1 :]:
            progress(0.5)
            row[k:] = [
                (pivot * a - row[k] * b) // divisor for a, b in zip(row[k:], pivot_row[k:], strict=True)
            ]
        divisor = pivot
    solution: list[int] = []
    for k in reversed(range(len(rows))):
        known = sum(a * b for a, b in zip(rows[k][k + 1 : -1], solution, strict=True))
        solution.insert(0, (rows[k][-1] * divisor - known) // rows[k][k])
    total = sum(solution)
    return [Fraction(value, total) for value in solution]
