"""A question of practice as data, and how a typed answer is read and judged."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from perceptron_engine.base.linear import Vector
from perceptron_engine.base.numerals import parse_number, parse_numbers
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.runs.rule import Comparison

from .slips import Kind, Slip, are_rounded

Answer = tuple[Vector, ...]
"""The numbers in each field."""

_NO_POINTS = ("0", "-", "none", "无", "没有")


class Ask(StrEnum):
    MATRIX = "matrix"
    SCORE = "score"
    TEST = "test"
    """A choice: 1 for a mistake, and 0 for none."""
    WINNER = "winner"
    """A choice: the winning unit's place, from 0."""
    MISTAKES = "mistakes"
    """Point numbers, from 1 and rising."""
    RATE = "rate"
    SUM = "sum"
    CORRECTION = "correction"
    FINAL_W = "final-w"

    @property
    def is_choice(self) -> bool:
        return self in (Ask.TEST, Ask.WINNER)


class Miss(Reason):
    """Slips on the way to a correction, which a table of updates cannot show."""

    MARGIN_FOR_SCORE = "The sign is reversed. Give the score itself, before the point’s class comes in."
    BIAS_SIGN_IN_SCORE = "Check the sign of {b} in the score."
    EARLIER_WEIGHTS = "That is the score with the weights from before the last correction."
    CHECK_SCORE = "Check the marked score: work out each product, and then add."
    LABELS_LEFT_OUT = "A term of class {negative} is subtracted, and one of class {positive} is added."
    BIAS_IN_GRAM = "The Gram matrix takes the points alone, with no bias input of 1."
    KERNEL_UNFINISHED = "The kernel has three parts: take the dot product, add c, and raise to the power."
    CHECK_MATRIX = "Check the marked field: each of its entries comes from the dot product of two points."
    BIAS_INPUT_LEFT_OUT = "The bias input of 1 belongs in the point’s squared length too."
    ONLY_TO_THE_LINE = "That only reaches the line. {rate} has to take the point past it."
    CHECK_MISTAKES = "Compare each point’s score with its class, and list every mistake."
    CHECK_WINNER = "The class with the largest score wins, whatever the point’s own class."
    RATE_IN_SUM = "Give the sum alone. The step comes in with the correction."
    CHECK_SUM = "Check the marked sum: add the mistakes of class {positive}, and subtract the others."
    ALPHA_LEFT_OUT = "Multiply each point by its α."
    CHECK_FINAL = "Multiply each point by its α, add those of class {positive}, and subtract the others."

    @property
    def kind(self) -> Kind:
        return next((kind for kind, misses in _KINDS.items() if self in misses), Kind.ARITHMETIC)


_KINDS = {
    Kind.SIGN: (Miss.MARGIN_FOR_SCORE, Miss.LABELS_LEFT_OUT),
    Kind.SCORE: (Miss.BIAS_SIGN_IN_SCORE, Miss.CHECK_SCORE),
    Kind.OLD_WEIGHTS: (Miss.EARLIER_WEIGHTS,),
    Kind.BIAS: (Miss.BIAS_IN_GRAM, Miss.BIAS_INPUT_LEFT_OUT),
    Kind.STEP: (Miss.ONLY_TO_THE_LINE, Miss.RATE_IN_SUM),
    Kind.TEST: (Miss.CHECK_MISTAKES, Miss.CHECK_WINNER),
    Kind.SUM: (Miss.CHECK_SUM, Miss.ALPHA_LEFT_OUT),
}

AnySlip = Slip | Miss


class FieldReason(Reason):
    """What cannot be read is no try, so it costs nothing."""

    WRONG_LENGTH = "{name} needs {count} numbers, like {example}."
    WRONG_LENGTH_WITH_BIAS = "{name} needs {count} numbers, like {example}. The first is the bias."
    NOT_POINTS = "List point numbers from 1 to {count}, with commas between. Type 0 for none."


@dataclass(frozen=True)
class Field:
    name: str
    """Plain text in the book's symbols, or the name of the class `unit`."""
    answer: Vector
    otherwise: AnySlip
    """For a wrong value that no slip explains."""
    slips: Mapping[Vector, AnySlip] = field(default_factory=dict)
    unit: int | None = None
    has_bias_first: bool = False

    @property
    def example(self) -> str:
        """How to type this many numbers."""
        return ", ".join(str(-n if n == 2 else n) for n in range(1, len(self.answer) + 1))


@dataclass(frozen=True)
class Question:
    ask: Ask
    fields: tuple[Field, ...]
    slips: Mapping[Answer, AnySlip] = field(default_factory=dict)
    """Those that show only in all the fields together."""
    unit: int | None = None
    """With a unit for each class: the place of the one that it is about."""
    options: int = 0
    """How many choices there are, or points to list."""
    test: Comparison | None = None
    """The one that it asks about."""

    @property
    def answer(self) -> Answer:
        return tuple(each.answer for each in self.fields)


class Fault(NamedTuple):
    slip: AnySlip
    field: int
    """The first that is wrong."""
    entry: int = 0
    """The first of its numbers that is wrong."""


def read_field(question: Question, place: int, text: str) -> Vector:
    """Refuses text that is not the kind of answer asked for."""
    wanted = question.fields[place]
    if question.ask is Ask.MISTAKES:
        return _point_numbers(text, question.options)
    if len(wanted.answer) == 1:
        return _one_number(text)
    values = parse_numbers(text)
    if len(values) != len(wanted.answer):
        reason = FieldReason.WRONG_LENGTH_WITH_BIAS if wanted.has_bias_first else FieldReason.WRONG_LENGTH
        raise Refusal(reason, name=wanted.name, count=len(wanted.answer), example=wanted.example)
    return values


def read_answer(question: Question, texts: Sequence[str]) -> Answer:
    return tuple(read_field(question, place, text) for place, text in enumerate(texts))


def _one_number(text: str) -> Vector:
    """It may stand in brackets, as a vector of one does."""
    try:
        return (parse_number(text),)
    except Refusal:
        if len(values := parse_numbers(text)) != 1:
            raise
        return values


def _point_numbers(text: str, count: int) -> Vector:
    """From "1, 3", or from the points' names, like "x₁ x₃"."""
    plain = unicodedata.normalize("NFKC", text).strip().lower()
    if plain in _NO_POINTS:
        return ()
    items = re.sub(r"[xp#_^,;、(){}\[\]]", " ", plain).split()
    names = {str(number): number for number in range(1, count + 1)}
    if not items or not names.keys() >= set(items):
        raise Refusal(FieldReason.NOT_POINTS, count=count)
    return tuple(map(Fraction, sorted({names[item] for item in items})))


def fault_in(question: Question, answer: Answer) -> Fault | None:
    """None if the answer is right."""
    wrong = [place for place, each in enumerate(question.fields) if answer[place] != each.answer]
    if not wrong:
        return None
    first, given = question.fields[wrong[0]], answer[wrong[0]]
    entry = next(
        (at for at, pair in enumerate(zip(given, first.answer, strict=False)) if pair[0] != pair[1]), 0
    )
    if len(given) == len(first.answer) and are_rounded(given, first.answer):
        return Fault(Slip.ROUNDED, wrong[0], entry)
    return Fault(question.slips.get(answer) or first.slips.get(given) or first.otherwise, wrong[0], entry)
