"""Builds the float loop with numba, the first time that a run is long enough to need it."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec

from .float_loop import run_floats

FloatLoop = Callable[..., tuple[int, int, int, int, float]]

_SIGNATURE = (
    "(Array(f8, 2, 'C', readonly=True), Array(i1, 1, 'C', readonly=True), f8[::1], i4[:, ::1],"
    " UniTuple(i8, 5), UniTuple(i8, 3), UniTuple(b1, 5), UniTuple(f8, 7),"
    " i4[::1], i8[::1], f8[::1], i8[::1], i8[::1], f8[:, ::1])"
)


@cache
def float_loop() -> FloatLoop:
    if find_spec("numba") is None:  # There is none for Intel Macs.
        return run_floats
    import numba

    # The error bound holds for any order of summation, and fusing only removes roundings.
    options = {"nogil": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
    loop: FloatLoop
    try:
        loop = numba.njit(_SIGNATURE, cache=True, **options)(run_floats)
    except (RuntimeError, OSError):  # Nowhere to keep the compiled code.
        loop = numba.njit(_SIGNATURE, **options)(run_floats)
    return loop


def is_ready() -> bool:
    return float_loop.cache_info().currsize > 0
