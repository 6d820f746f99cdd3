"""The logistic function's value, written out."""

from fractions import Fraction

from perceptron_engine.base.numerals import readable, rounded
from perceptron_engine.runs.activation import sigmoid


def probability(score: Fraction, digits: int = 5) -> str:
    """σ(score). Only σ(0) is exact, so a float that has reached 0 or 1 is marked ≈ too."""
    text = readable(rounded(float(sigmoid(float(score)))), digits, digits).removeprefix("≈")
    return f"≈{text}" if score else text
