"""What one row of an answer table says, and how its cells give the weights."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from math import trunc
from typing import NamedTuple

from perceptron_engine.base.linear import Weights
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.tables.cells import word_key
from perceptron_engine.teaching.hand_forms import HandForm, State
from perceptron_engine.teaching.marking import cells as reading

from .headings import VALUES, Holds, Role, role_of
from .reasons import AnswerReason

_FEWEST_PLACES = 3
_MOST_PLACES = 40
_SHARE_OF_A_CHANGE = Fraction(1, 20)
"""Digits that are further off than this cannot show whether the correction was made."""
_FLOAT_NOISE = Fraction(1, 10**5)


def is_decimal(value: Fraction) -> bool:
    """Whole numbers and fractions like 1/3 are no calculator's digits."""
    return value.denominator > 1 and 10**_MOST_PLACES % value.denominator == 0


def _places(value: Fraction) -> int | None:
    """How many decimals it was written with, counting the zeros that may be left off. None for 1/3."""
    return next(
        (each for each in range(_FEWEST_PLACES, _MOST_PLACES) if 10**each % value.denominator == 0), None
    )


def _shortened(value: Fraction, places: int) -> Iterator[Fraction]:
    """Cut, and rounded."""
    scaled = value * 10**places
    yield Fraction(trunc(scaled), 10**places)
    yield Fraction(trunc(scaled + Fraction(1 if scaled > 0 else -1, 2)), 10**places)


def stands_for(written: Fraction, true: Fraction, change: Fraction) -> bool:
    """Whether it is `true`, rounded or cut to enough decimals for a value that moves by `change`.

    >>> [stands_for(Fraction(text), Fraction(2, 3), Fraction(1, 3)) for text in ("0.667", "0.666", "0.67")]
    [True, True, False]
    """
    error = abs(written - true)
    if error <= _FLOAT_NOISE * abs(change):
        return True
    if error >= _SHARE_OF_A_CHANGE * abs(change):
        return False
    places = _places(written)
    return places is not None and written in _shortened(true, places)


def value_meant(
    written: Fraction, before: Fraction, after: Fraction, carried: Fraction, rate: Fraction
) -> Fraction:
    """The exact value, if the digits stand for the right one or for a slip by whole steps.

    `carried` is how the student wrote `before`. They may have gone on from it, and with a rounded rate.
    """
    change = after - before
    if stands_for(written, after, change or rate):
        return after
    places = _places(written)
    if places is None:
        return written
    rates = [rate, *_shortened(rate, places), *_shortened(rate, places + 1)]
    changes = [change * each / rate for each in rates if stands_for(each, rate, rate)]
    changes += [each for each in _shortened(change, places) if stands_for(each, change, change)]
    if any(stands_for(written, carried + each, change or rate) for each in changes):
        return after
    slipped = before + round((written - before) / rate) * rate
    return slipped if slipped != after and stands_for(written, slipped, rate) else written


@dataclass
class Answer:
    """One row. A value that it leaves blank stays as it was."""

    line: int
    points: list[tuple[int, ...]] = field(default_factory=list)
    """For each point that it names, those that can be meant: two points may lie in one place."""
    values: dict[tuple[int, int | None], Fraction] = field(default_factory=dict)
    """By unit and place in w or α. The place of b is None."""
    says_mistake: bool | None = None
    counter: str = ""
    is_start: bool = False
    names_zero: bool = False
    """Its point is written as 0, which may also mean none."""
    w_from_alpha: dict[int | None, Fraction] = field(default_factory=dict)
    """In the dual form: w, where the row shows it too. The place of b is None."""
    has_unread_values: bool = False
    """It also has weights of a kind that cannot be marked."""
    is_result: bool = False
    """It stands under the table, and gives the final values again."""

    def state_after(self, before: State) -> State:
        return tuple(
            Weights(
                tuple(self.values.get((unit, entry), old) for entry, old in enumerate(w)),
                self.values.get((unit, None), b),
            )
            for unit, (w, b) in enumerate(before)
        )


class Reading(NamedTuple):
    """Settles what a table can mean in two ways."""

    is_bias_first: bool = False
    """Where no heading gives the place of b."""
    brackets_mean_minus: bool = False


def _refusal(reason: Reason, **details: object) -> Refusal:
    """It lacks the file's name and the line."""
    return Refusal(reason, "", **details, name="", line=0)


class ValueReader:
    def __init__(self, form: HandForm, way: Reading, has_b_column: bool) -> None:
        self._form, self._way, self._has_b_column = form, way, has_b_column
        self._vector = Holds.ALPHA if form.is_dual else Holds.W

    def take(self, answer: Answer, role: Role, cell: str, unit: int) -> None:
        """Adds a cell's values to the answer."""
        unit, length = unit if role.unit is None else role.unit, len(self._form.start[0].w)
        if parts := reading.labelled_parts(cell):
            for label, text in parts:
                named = role_of(label, self._form)
                if named.holds is Holds.W and named.entry == -1:
                    named = Role(Holds.B, None, named.unit)
                if named.holds not in VALUES or not 0 <= (named.entry or 0) < length:
                    raise _refusal(AnswerReason.NOT_A_NUMBER, text=cell[:40])
                self.take(answer, named, text, unit)
        elif role.holds is Holds.W and self._form.is_dual:
            self._take_w_beside_alpha(answer, role, cell)
        elif role.holds not in (self._vector, Holds.B, Holds.WEIGHTS):
            answer.has_unread_values = True
        elif role.holds is Holds.B or role.entry is not None:
            answer.values[unit, role.entry] = self._single(cell)
        elif self._form.is_dual and len(numbers := reading.numbers_in(cell)) == 1:
            # The log gives only the α that changed.
            answer.values |= {(unit, meant[0]): numbers[0] for meant in answer.points}
        else:
            may_hold_b = answer.is_result or not self._has_b_column
            spread = self._spread(cell, length, may_hold_b, self._way.is_bias_first)
            answer.values |= {(unit, place): number for place, number in spread.items()}

    def _single(self, cell: str) -> Fraction:
        numbers = reading.numbers_in(reading.with_leading_minus(cell, self._way.brackets_mean_minus))
        if len(numbers) != 1:
            raise _refusal(AnswerReason.NOT_A_NUMBER, text=cell[:40])
        return numbers[0]

    def _spread(
        self, cell: str, length: int, may_hold_b: bool, is_bias_first: bool
    ) -> dict[int | None, Fraction]:
        """A vector's numbers by their place, which is None for b."""
        numbers = reading.numbers_in(cell)
        if word_key(cell) == "0":
            numbers *= length
        elif len(numbers) == 1 < length:  # "3,3" reads as one number with a decimal comma.
            numbers = reading.numbers_in(f"({cell})")
        places: list[int | None] = list(range(length))
        if len(numbers) == length + 1 and may_hold_b and self._form.settings.bias:
            places.insert(0 if is_bias_first else length, None)
        if len(numbers) != len(places):
            raise _refusal(AnswerReason.VECTOR_LENGTH, text=cell[:40], expected=length)
        return dict(zip(places, numbers, strict=True))

    def _take_w_beside_alpha(self, answer: Answer, role: Role, cell: str) -> None:
        """A dual table may show w too, and in some books b is only found at the front of it."""
        form, length = self._form, self._form.samples.features
        if not form.settings.has_w or (role.entry or 0) >= length:
            answer.has_unread_values = True
            return
        try:
            if role.entry is None:
                shown = self._spread(
                    cell, length, True, self._way.is_bias_first != form.notation.is_augmented
                )
            else:
                shown = {role.entry: self._single(cell)}
        except Refusal:
            answer.has_unread_values = True
            return
        if None in shown and not self._has_b_column:
            answer.values.setdefault((0, None), shown[None])
        answer.w_from_alpha |= shown
