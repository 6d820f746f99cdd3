"""Keeps a listed order and a start α on the same points when other points stop training."""

from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Order
from perceptron_engine.runs.typed_alpha import alpha_for_rows


def _with_listed(settings: Learner, listed: tuple[int, ...]) -> Learner:
    order = Order.CYCLIC if settings.order is Order.LISTED and not listed else settings.order
    return settings.but(listed=listed, order=order)


def without_rows(settings: Learner, indices: list[int], count: int) -> Learner:
    """After these rows, out of `count`, are removed."""
    gone = {index + 1 for index in indices}
    listed = tuple(n - sum(g < n for g in gone) for n in settings.listed if n not in gone)
    kept = (row for row in range(count) if row + 1 not in gone)
    return alpha_for_rows(_with_listed(settings, listed), kept)


def for_first_rows(settings: Learner, count: int) -> Learner:
    listed = tuple(number for number in settings.listed if number <= count)
    return alpha_for_rows(_with_listed(settings, listed), range(count))
