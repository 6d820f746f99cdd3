"""Weights as a book writes them."""

from perceptron_engine.base.linear import Weights
from perceptron_engine.runs.notation import Notation

from .markup import maths, number, vector


def weights_text(weights: Weights, notation: Notation) -> str:
    symbols = notation.symbols
    if notation.is_augmented:
        return maths(f"{symbols.w} = {vector((weights.b, *weights.w))}")
    html = maths(f"{symbols.w} = {vector(weights.w)}")
    if notation.settings.bias:
        html += "&nbsp;&nbsp; " + maths(f"{symbols.b} = {number(weights.b)}")
    return html
