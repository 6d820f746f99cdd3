"""The shuffles of many runs, drawn as they are needed and kept where they will be needed again."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.runs.timeline import SHUFFLE_STREAM

_LEAST_DRAWN = 600
"""Visits. Drawing fewer shuffles at once saves no time."""
_MOST_POINTS_KEPT, _LAST_SEED_KEPT, _MOST_VISITS_KEPT = 50, 1000, 32_000
"""A visit is kept in one byte, so all that is kept takes at most 32 MB."""

Scans = NDArray[np.int32]


@lru_cache(maxsize=1)
def kept_shuffles(count: int) -> dict[int, NDArray[np.uint8]]:
    """By seed. Each move of a dragged point repeats the same seeds on as many points."""
    return {}


class Shuffles:
    """For runs of at most `epochs` on `count` points."""

    def __init__(self, count: int, epochs: int) -> None:
        self._count, self._epochs = count, epochs
        self._kept = kept_shuffles(count) if count <= _MOST_POINTS_KEPT else None
        self._seed: int | None = None
        self._blocks: list[Scans] = []

    def of(self, seed: int) -> Iterator[tuple[int, Scans]]:
        """Blocks of epochs, each with its end. Those of the last seed are not drawn again."""
        if seed != self._seed:
            known = self._kept.get(seed) if self._kept else None
            self._seed = seed
            self._blocks = [] if known is None else [known[: self._epochs].astype(np.int32)]
        elif len(self._blocks) > 1:
            self._blocks = [np.concatenate(self._blocks)]
        end, random = 0, None
        for rows in self._blocks:
            end += len(rows)
            yield end, rows
        while end < self._epochs:
            if random is None:
                random = RandomStream(seed, SHUFFLE_STREAM)
                if end:
                    random.skip(end * self._count)
            more = min(max(_LEAST_DRAWN // self._count + 1, 24 - end, end // 2), self._epochs - end)
            self._blocks.append(random.permutations(more, self._count))
            end += more
            if self._kept is not None and seed <= _LAST_SEED_KEPT and end * self._count <= _MOST_VISITS_KEPT:
                self._kept[seed] = np.concatenate(self._blocks, dtype=np.uint8, casting="unsafe")
            yield end, self._blocks[-1]
