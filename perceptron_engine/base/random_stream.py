"""Seeded random numbers that stay the same from one release to the next.

NumPy may change its `Generator` methods, but keeps the raw output of PCG64 fixed.
Everything random is built on that, so a seed means the same on any machine and version.
"""

import numpy as np
from numpy.typing import NDArray


class RandomStream:
    def __init__(self, seed: int, purpose: int) -> None:
        """Each purpose has a stream of its own, so that one use of a seed never shifts another."""
        # NumPy turns a list into these same words, but slowly.
        fits = 0 <= seed < 2**32 and 0 <= purpose < 2**32
        self._bits = np.random.PCG64(np.array([seed, purpose], np.uint32) if fits else [seed, purpose])

    def skip(self, count: int) -> None:
        self._bits.advance(count)

    def uniform(self, count: int, low: float = 0, high: float = 1) -> NDArray[np.float64]:
        whole = self._bits.random_raw(count)
        whole >>= 11
        values = whole.astype(np.float64)
        values *= (high - low) * 2.0**-53
        values += low
        return values

    def normal_pairs(self, count: int) -> NDArray[np.float64]:
        """Pairs of standard normal numbers, by Box and Muller's method."""
        radius = np.sqrt(-2 * np.log1p(-self.uniform(count)))
        angle = self.uniform(count, 0, 2 * np.pi)
        return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])

    def permutations(self, count: int, length: int) -> NDArray[np.int32]:
        """`count` rows, each a shuffle of range(length)."""
        # Sorting keys that carry the index in their low bits is quick, and leaves no ties.
        low_bits = (1 << length.bit_length()) - 1
        keys = self._bits.random_raw((count, length))
        keys &= 2**64 - 1 - low_bits
        keys |= np.arange(length, dtype=np.uint64)
        keys.sort(axis=1)
        keys &= low_bits
        return keys.astype(np.int32)
