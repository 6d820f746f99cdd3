"""The columns of an answer table, which has a row for each update."""

from fractions import Fraction
from typing import NamedTuple

from perceptron_engine.base.reasons import translatable
from perceptron_engine.runs.notation import subscript

from .hand_forms import HandForm, State

STUDENT = translatable("student")
"""Heads the column of ids, in a table that carries them."""
POINT = translatable("point")
POINTS = translatable("points")


class Column(NamedTuple):
    name: str
    """Plain, for a file: w1, alpha2, b, or with several classes w1[cat]."""
    symbol: str
    """In the book's notation, for a page or the screen."""
    unit: int
    entry: int | None
    """The place in w or α. None for b."""

    def value(self, state: State) -> Fraction:
        unit = state[self.unit]
        return unit.b if self.entry is None else unit.w[self.entry]


def value_columns(form: HandForm) -> list[Column]:
    """Unit after unit. b comes first in the books that make it the first weight."""
    notation, columns = form.notation, []
    for unit, weights in enumerate(form.start):
        of_class = f"[{form.class_names[unit]}]" if form.class_names else ""
        own = []
        for entry in range(len(weights.w)):
            name = f"alpha{entry + 1}" if form.is_dual else f"w{entry + 1}"
            symbol = f"α{subscript(entry + 1)}" if form.is_dual else notation.weight(entry)
            own.append(Column(name + of_class, symbol + of_class, unit, entry))
        if form.settings.bias:
            bias = Column("b" + of_class, notation.symbols.b + of_class, unit, None)
            own.insert(0 if notation.is_augmented and not form.is_dual else len(own), bias)
        columns += own
    return columns


def point_heading(form: HandForm) -> str:
    """A batch row lists all the mistakes, like "1 3"."""
    return POINTS if form.is_batch else POINT


def answer_header(form: HandForm) -> list[str]:
    return [point_heading(form), *(column.name for column in value_columns(form))]
