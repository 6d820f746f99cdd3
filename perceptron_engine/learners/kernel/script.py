"""The kernel rule's lines in the exported program."""

from perceptron_engine.base.numerals import python_literal
from perceptron_engine.rules import Tie

from .settings import KernelKind, KernelSettings

_POLYNOMIAL = """def kernel(x, z):
    return (sum(p * q for p, q in zip(x, z)) + {offset}) ** {degree}


def score(x):
    return sum(a * y * kernel(xj, x) for a, (xj, y) in zip(alpha, data) if a) + b"""

_GAUSSIAN = '''def scaled_score(x, constant):
    """The sum of alpha * y * K, plus a constant. Dividing by the largest K keeps its sign from underflow."""
    from math import exp

    terms = {{0: constant}}  # By squared distance.
    for a, (xj, y) in zip(alpha, data):
        if a:
            distance = sum((p - q) ** 2 for p, q in zip(xj, x))
            terms[distance] = terms.get(distance, 0) + a * y
    terms = {{distance: term for distance, term in terms.items() if term}}
    nearest = min(terms, default=0)
    return sum(term * exp((nearest - distance) / (2 * {sigma} ** 2)) for distance, term in terms.items())'''


def score(settings: KernelSettings) -> str:
    if settings.kernel is KernelKind.GAUSSIAN:
        return _GAUSSIAN.format(sigma=python_literal(settings.sigma))
    return _POLYNOMIAL.format(offset=python_literal(settings.offset), degree=settings.degree)


def definitions(settings: KernelSettings) -> list[str]:
    threshold = python_literal(settings.threshold)
    if settings.kernel is KernelKind.GAUSSIAN:
        excess = (
            f"y * scaled_score(x, b - y * {threshold})" if settings.threshold else "y * scaled_score(x, b)"
        )
    else:
        excess = f"y * score(x) - {threshold}" if settings.threshold else "y * score(x)"
    if settings.tie is Tie.MISTAKE:
        return [f"def is_mistake(x, y):\n    return {excess} <= 0"]
    test = f"margin < 0 or (margin == 0 and y == {1 if settings.tie is Tie.NEGATIVE else -1})"
    return [f"def is_mistake(x, y):\n    margin = {excess}\n    return {test}"]


def epoch(settings: KernelSettings, order: str) -> list[str]:
    step = "2 * eta" if settings.step_factor == 2 else "eta"
    correction = [f"alpha[i] += {step}"]
    if settings.bias:
        correction.append(f"b += {step} * y")
    correction.append('print("point", i + 1, "alpha =", alpha[i], "b =", b)')
    if settings.order.restarts:
        correction.append("break")
    loop = [f"for i in {order}:", "    x, y = data[i]", "    if is_mistake(x, y):"]
    return loop + [f"        {line}" for line in correction]
