"""Weights, axes, probabilities and the boundary's equation, as a book writes them."""

from fractions import Fraction
from html import escape
from typing import NamedTuple

from perceptron_engine.base.linear import Weights
from perceptron_engine.base.numerals import readable, rounded, short
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.rule import sigmoid
from perceptron_engine.runs.settings import Book

from .markup import maths, number, shortened, vector, with_fractions
from .targets import BIAS, of_weight, of_weights

_MOST_TERMS = 5
_LONGEST_NAME = 22


def axis_names(dataset: Dataset, axes: tuple[int, ...], notation: Notation) -> tuple[str, str]:
    titles = [
        escape(dataset.feature_names[axis][:40])
        if dataset.feature_names
        else maths(notation.coordinate(axis))
        for axis in axes
    ]
    return titles[0], "".join(titles[1:])


def probability(score: Fraction, digits: int = 5) -> str:
    """σ(score). Only σ(0) is exact, so a float that has reached 0 or 1 is marked ≈ too."""
    text = readable(rounded(float(sigmoid(float(score)))), digits, digits).removeprefix("≈")
    return f"≈{text}" if score else text


def weights_text(weights: Weights, notation: Notation, unit: int = 0) -> str:
    symbols = notation.symbols
    w = vector((weights.b, *weights.w) if notation.is_augmented else weights.w)
    html = maths(f"{symbols.w} = {of_weights(w, notation.is_augmented, unit)}")
    if notation.adds_bias:
        html += "&nbsp;&nbsp; " + maths(f"{symbols.b} = {of_weight(number(weights.b), BIAS, unit)}")
    return html


class Sum(NamedTuple):
    html: str
    is_rounded: bool

    @property
    def equals(self) -> str:
        return "≈" if self.is_rounded else "="


def upright(text: str) -> str:
    """Numbers and signs."""
    return f'<span class="maths">{with_fractions(text)}</span>'


def named(text: str) -> str:
    """A user's name within a formula. A slash in it, as in "km/h", stays."""
    return f'<span class="maths">{escape(text)}</span>'


def _has_names(samples: Samples) -> bool:
    return bool(samples.dataset.feature_names) and not samples.map.is_hidden


def _own_name(samples: Samples, index: int) -> str:
    return shortened(samples.dataset.feature_names[index], _LONGEST_NAME)


def _feature(samples: Samples, index: int, notation: Notation) -> str:
    """A feature as a factor."""
    features = samples.map
    if _has_names(samples) and index < features.given:
        return named(_own_name(samples, index))
    if _has_names(samples) and features.lift is not Lift.RADIUS:
        left, right = (_own_name(samples, each) for each in features.pairs[index - features.given])
        return named(f"{left}²" if left == right else f"{left} × {right}")
    name = notation.feature(features, index)
    return maths(f"({name})" if " + " in name else name)


def _term(size: str, index: int | None, samples: Samples, notation: Notation) -> str:
    """Without its sign. The bias has no index."""
    if index is None:
        return upright(size)
    if size == "1":
        size = ""
    elif _has_names(samples):
        size += " × "
    elif "/" in size or "×" in size:
        size = f"({size})"
    return upright(size) + _feature(samples, index, notation)


def score_sum(
    weights: Weights, samples: Samples, notation: Notation, most: int = _MOST_TERMS, unit: int = 0
) -> Sum:
    """w·x + b by name. Past `most` features, an ellipsis stands for the later ones."""
    terms: list[tuple[Fraction, int | None]] = [(w, index) for index, w in enumerate(weights.w) if w]
    cut = None
    if len(terms) > most:
        terms = terms[: min(3, most)]
        cut = terms[-1][1]
    if weights.b:
        terms.insert(0 if notation.is_augmented else len(terms), (weights.b, None))
    html, is_rounded = "", False
    for value, index in terms:
        size = short(abs(value))
        is_rounded |= size.startswith("≈")
        sign = ""
        if html:
            sign = upright(" −\N{NO-BREAK SPACE}" if value < 0 else " +\N{NO-BREAK SPACE}")
        elif value < 0:
            sign = upright("−")
        term = sign + _term(size.removeprefix("≈"), index, samples, notation)
        html += of_weight(term, BIAS if index is None else index, unit)
        if cut is not None and index == cut:
            html += upright(" + …")
    return Sum(html or upright("0"), is_rounded)


def equation(weights: Weights, samples: Samples, notation: Notation, most: int = _MOST_TERMS) -> str:
    total = score_sum(weights, samples, notation, most)
    return total.html + upright(f" {total.equals} 0")


def threshold(weights: Weights, samples: Samples, notation: Notation) -> str:
    """The equation solved for its one feature, whose weight is not 0."""
    value = short(-weights.b / weights.w[0])
    return _feature(samples, 0, notation) + upright(f" = {value}".replace("= ≈", "≈ "))


def _function(notation: Notation) -> str:
    settings = notation.settings
    if settings.threshold:  # Fausett's f is 0 within θ of 0, so it is no sign.
        return maths("f")
    if settings.zero_one:
        return upright("hardlim")
    return upright({Book.HAYKIN: "sgn", Book.HAGAN: "hardlims"}.get(settings.notation, "sign"))


def answer(weights: Weights, samples: Samples, notation: Notation, most: int = _MOST_TERMS) -> str:
    """The learnt classifier, like f(x) = sign(x⁽¹⁾ + x⁽²⁾ − 3)."""
    return classifier(score_sum(weights, samples, notation, most), notation)


def classifier(total: Sum, notation: Notation) -> str:
    name = {Book.LI_HANG: "f(x)", Book.LIN: "h(x)"}.get(notation.settings.notation, notation.symbols.output)
    opening = maths(name) + upright(f" {total.equals} ") + _function(notation)
    return opening + upright("(") + total.html + upright(")")
