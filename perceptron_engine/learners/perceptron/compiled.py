"""Builds the float loop with numba, the first time that a run is long enough to need it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

from .float_loop import run_floats

FloatLoop = Callable[..., tuple[int, int, int, int, float]]

_SIGNATURE = (
    "(Array(f8, 2, 'C', readonly=True), Array(i1, 1, 'C', readonly=True), f8[::1], i4[:, ::1],"
    " UniTuple(i8, 5), UniTuple(i8, 3), UniTuple(b1, 5), UniTuple(f8, 7),"
    " i4[::1], i8[::1], f8[::1], i8[::1], i8[::1], f8[:, ::1])"
)
# The error bound holds for any order of summation, and fusing only removes roundings.
_OPTIONS = {"nogil": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}


def _compile(cached: bool) -> FloatLoop:
    import numba

    dispatcher = numba.njit(cache=cached, **_OPTIONS)(run_floats)
    try:
        dispatcher.compile(_SIGNATURE)
    except Exception:  # A power cut can leave the cache empty or cut short.
        dispatcher.recompile()  # This discards the cache.
        dispatcher.compile(_SIGNATURE)
    dispatcher.disable_compile()
    loop: FloatLoop = dispatcher
    return loop


@cache
def float_loop() -> FloatLoop:
    """The uncompiled loop, which makes the same decisions, if numba is missing or fails in any way."""
    with suppress(Exception):
        return _compile(cached=True)
    with suppress(Exception):  # There may be nowhere to keep the compiled code.
        return _compile(cached=False)
    return run_floats


def is_ready() -> bool:
    return float_loop.cache_info().currsize > 0
