"""A model's parameters as plain exact values."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from perceptron_engine.runs.model import AnyModel, Part

from .exact import Exact, exact_vector


class Unit(NamedTuple):
    """The weights that score one class."""

    w: tuple[Exact, ...]
    b: Exact


class Learnt(NamedTuple):
    """What a learner does not have is None."""

    w: tuple[Exact, ...] | None = None
    b: Exact | None = None
    alpha: tuple[Exact, ...] | None = None
    units: dict[Any, Unit] | None = None


def _values(part: Part) -> dict[str, Any]:
    return {
        name: Exact(value) if isinstance(value, Fraction) else exact_vector(value)
        for name, value in part.values.items()
    }


def learnt_by(model: AnyModel, classes: Sequence[Any]) -> Learnt:
    """`classes` holds the caller's label for each class number."""
    parts = model.parameters()
    units = {
        classes[part.class_number]: Unit(**_values(part)) for part in parts if part.class_number is not None
    }
    return Learnt(units=units) if units else Learnt(**_values(parts[0]))
