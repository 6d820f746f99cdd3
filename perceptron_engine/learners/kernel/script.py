"""The kernel rule's lines in the exported program."""

from perceptron_engine.base.numerals import python_literal
from perceptron_engine.rules import Tie
from perceptron_engine.runs.settings import Settings

from .kernels import Gaussian, Kernel, Polynomial

_POLYNOMIAL = """def kernel(x, z):
    return (sum(p * q for p, q in zip(x, z)) + {offset}) ** {degree}


def margin_over(x, y, threshold):
    return y * (sum(a * yj * kernel(xj, x) for a, (xj, yj) in zip(alpha, data) if a) + b) - threshold"""

_GAUSSIAN = '''def margin_over(x, y, threshold):
    """Has the sign of y * score - threshold, also where every Gaussian would underflow."""
    from math import exp

    terms = {{0: y * b - threshold}}  # By squared distance.
    for a, (xj, yj) in zip(alpha, data):
        if a:
            distance = sum((p - q) ** 2 for p, q in zip(xj, x))
            terms[distance] = terms.get(distance, 0) + y * a * yj
    terms = {{distance: term for distance, term in terms.items() if term}}
    nearest = min(terms, default=0)
    return sum(term * exp((nearest - distance) / (2 * {sigma}**2)) for distance, term in terms.items())'''


def definitions(kernel: Kernel, settings: Settings) -> list[str]:
    if isinstance(kernel, Polynomial):
        margin = _POLYNOMIAL.format(offset=python_literal(kernel.offset), degree=kernel.degree)
    else:
        assert isinstance(kernel, Gaussian)
        margin = _GAUSSIAN.format(sigma=python_literal(kernel.sigma))
    test = "excess <= 0"
    if settings.tie is not Tie.MISTAKE:
        test = f"excess < 0 or (excess == 0 and y == {1 if settings.tie is Tie.NEGATIVE else -1})"
    excess = f"excess = margin_over(x, y, {python_literal(settings.threshold)})"
    return [margin, f"def is_mistake(x, y):\n    {excess}\n    return {test}"]


def epoch(settings: Settings, order: str) -> list[str]:
    step = "2 * eta" if settings.step_factor == 2 else "eta"
    correction = [f"alpha[i] += {step}"]
    if settings.bias:
        correction.append(f"b += {step} * y")
    correction.append('print("point", i + 1, "alpha =", alpha[i], "b =", b)')
    if settings.order.restarts:
        correction.append("break")
    loop = [f"for i in {order}:", "    x, y = data[i]", "    if is_mistake(x, y):"]
    return loop + [f"        {line}" for line in correction]
