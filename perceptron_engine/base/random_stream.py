"""Seeded random numbers that stay the same from one release to the next.

NumPy may change its `Generator` methods, but keeps the raw output of PCG64 fixed.
Everything random is built on that, so a seed means the same on any machine and version.
"""

import numpy as np
from numpy.typing import NDArray


class RandomStream:
    def __init__(self, seed: int, purpose: int) -> None:
        """Each purpose has a stream of its own, so that one use of a seed never shifts another."""
        self._bits = np.random.PCG64([seed, purpose])

    def skip(self, count: int) -> None:
        self._bits.advance(count)

    def uniform(self, count: int, low: float = 0, high: float = 1) -> NDArray[np.float64]:
        return low + (high - low) * ((self._bits.random_raw(count) >> np.uint64(11)) * 2.0**-53)

    def normal_pairs(self, count: int) -> NDArray[np.float64]:
        """Pairs of standard normal numbers, by Box and Muller's method."""
        radius = np.sqrt(-2 * np.log1p(-self.uniform(count)))
        angle = self.uniform(count, 0, 2 * np.pi)
        return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])

    def permutations(self, count: int, length: int) -> NDArray[np.int32]:
        """`count` rows, each a shuffle of range(length)."""
        # Sorting keys that carry the index in their low bits is quick, and leaves no ties.
        low_bits = np.uint64((1 << length.bit_length()) - 1)
        keys = self._bits.random_raw((count, length)) & ~low_bits | np.arange(length, dtype=np.uint64)
        keys.sort(axis=1)
        return (keys & low_bits).astype(np.int32)
