"""Builds the float loop with numba, the first time that a run is long enough to need it."""

from collections.abc import Callable
from functools import cache

from perceptron_engine.runs.compiling import compiled_loop

from .float_loop import run_floats

FloatLoop = Callable[..., tuple[int, int, int, int, float]]

_SIGNATURE = (
    "(Array(f8, 2, 'C', readonly=True), Array(i1, 1, 'C', readonly=True), f8[::1], i4[:, ::1],"
    " UniTuple(i8, 5), UniTuple(i8, 3), UniTuple(b1, 5), UniTuple(f8, 7),"
    " i4[::1], i8[::1], f8[::1], i8[::1], i8[::1], f8[:, ::1])"
)
# The error bound holds for any order of summation, and fusing only removes roundings.
_FAST_MATH = {"reassoc", "contract"}


@cache
def float_loop() -> FloatLoop:
    """Compiled or not, it makes the same decisions."""
    return compiled_loop(run_floats, _SIGNATURE, fastmath=_FAST_MATH)


def is_ready() -> bool:
    return float_loop.cache_info().currsize > 0
