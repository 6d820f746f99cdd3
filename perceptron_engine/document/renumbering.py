"""Keeps a listed order and a start α on the same points when points are removed, held out or put back."""

from collections.abc import Iterable
from fractions import Fraction

from perceptron_engine.base.record import declared
from perceptron_engine.runs.alpha import alpha_for_rows, trimmed
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Order


def _with_listed(settings: Learner, listed: tuple[int, ...]) -> Learner:
    order = Order.CYCLIC if settings.order is Order.LISTED and not listed else settings.order
    return settings.but(listed=listed, order=order)


def _renumbered(numbers: Iterable[int], indices: list[int]) -> tuple[int, ...]:
    """Point numbers, from 1, after the rows at these indices are removed."""
    gone = {index + 1 for index in indices}
    return tuple(n - sum(g < n for g in gone) for n in numbers if n not in gone)


def without_rows(settings: Learner, indices: list[int], count: int) -> Learner:
    """After these training rows, out of `count`, are removed."""
    gone = set(indices)
    listed = iter(settings.listed)
    held_listed = tuple(n for n in settings.held_listed if n or next(listed, 0) - 1 not in gone)
    settings = _with_listed(settings, _renumbered(settings.listed, indices)).but(held_listed=held_listed)
    return alpha_for_rows(settings, (row for row in range(count) if row not in gone))


def without_any_rows(settings: Learner) -> Learner:
    """Without all that names particular points."""
    return alpha_for_rows(_with_listed(settings, ()), ()).but(held_listed=(), held_alpha=())


def with_new_rows(settings: Learner, count: int) -> Learner:
    """Now that there are `count` rows. An order that repeats visits the new ones last."""
    if not settings.repeat:
        return settings
    return settings.but(listed=(*settings.listed, *range(max(settings.listed) + 1, count + 1)))


def without_held_rows(settings: Learner, indices: list[int]) -> Learner:
    """After these test points are removed."""
    gone = set(indices)
    alpha = trimmed(value for row, value in enumerate(settings.held_alpha) if row not in gone)
    return settings.but(held_listed=_renumbered(settings.held_listed, indices), held_alpha=alpha)


def with_rows_held(settings: Learner, training: int) -> Learner:
    """After all but the first `training` rows are held out. What names the others is kept aside."""
    held_listed = tuple(max(0, number - training) for number in settings.listed)
    kept = _with_listed(settings, tuple(number for number in settings.listed if number <= training))
    return alpha_for_rows(kept, range(training)).but(
        held_listed=held_listed if any(held_listed) else (), held_alpha=settings.alpha0[training:]
    )


def with_rows_back(settings: Learner, training: int) -> Learner:
    """After the held-out rows are put back behind the `training` rows."""
    if settings.held_listed:
        others = iter(settings.listed)
        merged = [training + number if number else next(others, 0) for number in settings.held_listed]
        was_emptied = settings.order is Order.CYCLIC and all(settings.held_listed) and not settings.listed
        settings = settings.but(listed=tuple(filter(None, [*merged, *others])), held_listed=())
        if was_emptied and not settings.refusal_of(order=Order.LISTED):
            settings = settings.but(order=Order.LISTED)
    if settings.held_alpha:
        zeros = (Fraction(0),) * (training - len(settings.alpha0))
        alpha = settings.alpha0 + zeros + settings.held_alpha
        settings = settings.but(held_alpha=())
        if "alpha0" in declared(type(settings)) and not settings.refusal_of(alpha0=alpha):
            settings = settings.but(alpha0=alpha)
    return settings
