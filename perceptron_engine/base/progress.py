"""Long work reports between chunks. The callback cancels it by raising."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Takes the share done, from 0 to 1."""


def unwatched(share: float) -> None:
    """The callback for work that nobody watches or cancels."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """A callback for one stage of a larger job."""
    return lambda share: progress(start + (end - start) * share)
