"""Qt's text objects belong to the thread that made them, and exports paint on a worker."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar

from PySide6.QtCore import QThread

P = ParamSpec("P")
T = TypeVar("T")


def cached_on_main_thread(make: Callable[P, T]) -> Callable[P, T]:
    cached: Callable[..., T] = lru_cache(maxsize=128)(make)

    @wraps(make)
    def get(*arguments: P.args, **keywords: P.kwargs) -> T:
        return (cached if QThread.isMainThread() else make)(*arguments, **keywords)

    return get
