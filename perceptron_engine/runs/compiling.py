"""Builds a loop with numba, where that works."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

Loop = TypeVar("Loop", bound=Callable[..., Any])


def compiled_loop(loop: Loop, signature: str, **options: Any) -> Loop:
    """The loop itself, which is slower, if numba is missing or fails in any way."""
    with suppress(Exception):
        return _compile(loop, signature, cache=True, **options)
    with suppress(Exception):  # There may be nowhere to keep the compiled code.
        return _compile(loop, signature, **options)
    return loop


def _compile(loop: Loop, signature: str, **options: Any) -> Loop:
    import numba

    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(loop)
    try:
        dispatcher.compile(signature)
    except Exception:  # A power cut can leave the cache empty or cut short.
        dispatcher.recompile()  # This discards the cache.
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    compiled: Loop = dispatcher
    return compiled
