"""Exact perceptron training, with no Qt. docs/library.md describes its functions.

>>> from perceptron_engine import train
>>> run = train([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
>>> run.w, run.b, run.updates
((1, 1), -3, 7)

To learn the code, read `rules` first.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .library import analyse, compare, exercises, labellings, mark, train, trials

__version__ = "0.4.0"

__all__ = ["analyse", "compare", "exercises", "labellings", "mark", "train", "trials"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Loads the library on first use, so that the window starts without it."""
        if name in __all__:
            return getattr(import_module(".library", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted([*globals(), *__all__])
