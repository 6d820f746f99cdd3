"""Builds a loop with numba, where that works."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

Loop = Callable[..., Any]


class CompiledLoop:
    """Built on first use. It stays plain Python, which is slower, if numba is missing or fails in any way."""

    def __init__(self, loop: Loop, signature: str, **options: Any) -> None:
        self.plain, self._signature, self._options = loop, signature, options
        self._built: Loop | None = None
        self.work_done_without = 0
        """By all runs so far. Many short runs are worth the wait for the compiler, as one long run is."""

    @property
    def function(self) -> Loop:
        return self._built or self.build()

    def build(self) -> Loop:
        self._built = self._built or self._best()
        return self._built

    def _best(self) -> Loop:
        with suppress(Exception):
            return _compile(self.plain, self._signature, cache=True, **self._options)
        with suppress(Exception):  # There may be nowhere to keep the compiled code.
            return _compile(self.plain, self._signature, **self._options)
        return self.plain

    @property
    def is_built(self) -> bool:
        return self._built is not None

    @property
    def is_compiled(self) -> bool:
        return self.function is not self.plain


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
