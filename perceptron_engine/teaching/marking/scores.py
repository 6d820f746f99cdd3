"""What a table earns, from 0 to 1."""

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import floor

from perceptron_engine.base.numerals import as_number, exact_text, require_range
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.teaching.slips import Kind, Slip

from .checking import Mark
from .reasons import AnswerReason

_RECOGNISED = (
    Kind.SIGN,
    Kind.BIAS,
    Kind.STEP,
    Kind.OLD_WEIGHTS,
    Kind.UNIT,
    Kind.SUM,
    Kind.ROUNDING,
    Kind.ROW,
)
"""The slips that are known by the very values that they give."""


def score_of(mark: Mark, key_steps: int) -> Fraction:
    """Each wrong or missing step costs 1/n, where the key has n steps. Going on too long is one slip.

    A slip may rightly end the work early, but a leap to the answer earns nothing for the steps it skips.
    Nor does finished work with no correct step and no recognised slip.
    """
    slips = [step.slip for step in mark.wrong_steps if step.given]
    wrong = sum(slip is not Slip.TOO_LONG for slip in slips) + (Slip.TOO_LONG in slips)
    done = mark.updates + slips.count(Slip.ROW_LEFT_OUT)
    missing = max(key_steps - done, 1) if mark.updates < len(mark.steps) else 0
    if Slip.LEAP in slips:
        missing = max(key_steps - done, 0)
    is_worked = any(step.slip is None or step.slip.kind in _RECOGNISED for step in mark.steps)
    steps = max(key_steps if is_worked else min(key_steps, done + missing), 1)
    return max(1 - Fraction(wrong + missing, steps), Fraction(0))


def full_marks(value: object) -> Fraction:
    """What a correct table earns, as it was typed or passed."""
    try:
        out_of = as_number(value)
    except Refusal as refusal:
        refusal.field = "out_of"
        raise
    require_range("out_of", out_of, Fraction(1, 10), 10_000)
    return out_of


def typed_score(text: str, out_of: Fraction) -> Fraction:
    """Of a grade out of the full marks. A slash may only say what those are.

    >>> typed_score("7,5", Fraction(10)), typed_score("8/10", Fraction(10))
    (Fraction(3, 4), Fraction(4, 5))
    """
    grade, slash, most = text.replace("\N{FULLWIDTH SOLIDUS}", "/").partition("/")
    with suppress(Refusal):
        score = as_number(grade) / out_of
        if 0 <= score <= 1 and (not slash or as_number(most) == out_of):
            return score
    raise Refusal(AnswerReason.NO_GRADE, most=exact_text(out_of))


def grade_text(score: Fraction, out_of: Fraction) -> str:
    """To two decimals, with a half rounded up.

    >>> grade_text(Fraction(2, 3), Fraction(10)), grade_text(Fraction(1), Fraction(10))
    ('6.67', '10')
    """
    hundredths = floor(100 * score * out_of + Fraction(1, 2))
    return f"{Decimal(hundredths).scaleb(-2).normalize():f}"
