"""A kernel in writing: its formula, one value worked, and a polynomial score multiplied out."""

import math
from functools import lru_cache

from perceptron_app.text.equation import Sum, upright
from perceptron_app.text.markup import ROUNDED, Digits, arithmetic, factor, maths, number, shortened, solved
from perceptron_engine.base.linear import dot
from perceptron_engine.base.numerals import readable, short, superscript
from perceptron_engine.data.samples import Samples
from perceptron_engine.rules.kernel import KernelKind, KernelPerceptron
from perceptron_engine.runs.kernel_boundary import Monomial, multiplied_out
from perceptron_engine.runs.kernel_weights import KernelWeights
from perceptron_engine.runs.kernels import Kernel, Polynomial
from perceptron_engine.runs.notation import Notation

_MOST_MONOMIALS, _MOST_TERMS, _MOST_SUPPORT = 21, 6, 2_000
_FLOAT_DIGITS = 4
_LONGEST_NAME = 12


def polynomial(settings: KernelPerceptron, product: str, digits: Digits = ROUNDED) -> str:
    """(x·z + c)ᵖ, with `product` for x·z."""
    base = product + (digits.plus(settings.offset) if settings.offset else "")
    return base if settings.degree == 1 else f"({base}){superscript(settings.degree)}"


def kernel_formula(settings: KernelPerceptron) -> str:
    x = Notation(settings).symbols.x
    if settings.kernel is KernelKind.GAUSSIAN:
        formula = maths(f"K({x}, z) = exp(−‖{x} − z‖²/2σ²)")
        return formula + upright(",  ") + maths(f"σ = {number(settings.sigma)}")
    return maths(f"K({x}, z) = " + polynomial(settings, f"{x}·z"))


def value_text(kernel: Kernel, i: int, j: int) -> str:
    value = kernel.entry(i, j)
    if kernel.is_exact:
        return number(value)
    if value in (0, 1) and kernel.samples.row(i) != kernel.samples.row(j):
        return f"≈{value}"
    return readable(value, _FLOAT_DIGITS, _FLOAT_DIGITS)


def table_text(kernel: Kernel, i: int, j: int) -> str:
    """Gaussian values lie between 0 and 1, so three places make a column that is easy to compare."""
    if kernel.is_exact:
        return readable(kernel.entry(i, j), 7)
    return "1" if kernel.samples.row(i) == kernel.samples.row(j) else f"≈{float(kernel.entry(i, j)):.3f}"


def worked_value(settings: KernelPerceptron, kernel: Kernel, j: int, i: int) -> str:
    """K(xⱼ, xᵢ) with its numbers."""
    notation, first, second = Notation(settings), kernel.samples.row(j), kernel.samples.row(i)
    if settings.kernel is KernelKind.GAUSSIAN:
        gaps = [a - b for a, b in zip(first, second, strict=True)]
        squares = factor(dot(gaps, gaps))
        if len(gaps) == 2 and all(len(number(abs(gap))) <= 4 for gap in gaps):
            squares = f"({factor(abs(gaps[0]))}² + {factor(abs(gaps[1]))}²)"
        worked = f"exp(−{squares}/{factor(2 * settings.sigma**2)})"
    else:
        worked = polynomial(settings, ROUNDED.products(first, second))
    name = f"K({notation.point(j)}, {notation.point(i)})"
    return arithmetic(solved(f"{name} = {worked}", value_text(kernel, j, i), "ink"))


def _monomial(monomial: Monomial, samples: Samples, notation: Notation) -> str:
    names, parts = samples.dataset.feature_names, []
    for feature in sorted(set(monomial)):
        name = shortened(names[feature], _LONGEST_NAME) if names else notation.coordinate(feature)
        if (power := monomial.count(feature)) > 1:
            name = (f"({name})" if "⁾" in name else name) + superscript(power)
        parts.append(name)
    return upright(" × ".join(parts)) if names else maths("".join(parts))


@lru_cache(maxsize=2)
def polynomial_sum(settings: KernelPerceptron, weights: KernelWeights, samples: Samples) -> Sum | None:
    """The score multiplied out, if it is a short polynomial."""
    if settings.kernel is not KernelKind.POLYNOMIAL or len(weights.support) > _MOST_SUPPORT:
        return None
    if math.comb(samples.features + settings.degree, settings.degree) > _MOST_MONOMIALS:
        return None
    terms = multiplied_out(Polynomial(samples, settings.degree, settings.offset), weights)
    if len(terms) > _MOST_TERMS:
        return None
    html, is_rounded, notation = "", False, Notation(settings)
    for monomial, value in terms.items():
        size = short(abs(value))
        is_rounded |= size.startswith("≈")
        size = size.removeprefix("≈")
        if monomial and size == "1":
            size = ""
        elif monomial and samples.dataset.feature_names:
            size += " × "
        elif monomial and ("/" in size or "×" in size):
            size = f"({size})"
        if html:
            size = f" {'−' if value < 0 else '+'}\N{NO-BREAK SPACE}{size}"
        elif value < 0:
            size = f"−{size}"
        html += upright(size) + _monomial(monomial, samples, notation)
    return Sum(html or upright("0"), is_rounded)
