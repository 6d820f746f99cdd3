"""The dual form: w = Σ αᵢyᵢxᵢ, so every score needs only the Gram matrix.

It makes the same decisions as the primal form, so it is read from the same record.
"""

from perceptron_engine.runs.model import Part

from .run import PrimalRun
from .trainer import Trainer

_MOST_POINTS_IN_MATRIX = 300
_SCORE_FROM_MATRIX = """gram = [[sum(p * q for p, q in zip(xi, xj)) for xj, _ in data] for xi, _ in data]
for row in gram:
    print("gram", *row)


def score(i):
    return sum(alpha[j] * y * gram[j][i] for j, (_, y) in enumerate(data)) + b"""
_SCORE_FROM_ROWS = """gram = {}  # The whole matrix is large, so only the rows with alpha above 0 are made.


def gram_row(j):
    if j not in gram:
        gram[j] = [sum(p * q for p, q in zip(data[j][0], x)) for x, _ in data]
    return gram[j]


def score(i):
    return sum(a * data[j][1] * gram_row(j)[i] for j, a in enumerate(alpha) if a) + b"""


class DualRun(PrimalRun):
    reports_alpha = True

    def script_variables(self) -> list[Part]:
        return [Part({"alpha": self.alpha(0).values(), "b": self.start.b})]

    def script_score(self) -> str:
        return _SCORE_FROM_MATRIX if len(self.samples) <= _MOST_POINTS_IN_MATRIX else _SCORE_FROM_ROWS

    def script_definitions(self) -> list[str]:
        return [self._script_test("i")]

    def script_epoch(self, order: str) -> list[str]:
        step = "2 * eta" if self.settings.step_factor == 2 else "eta"
        correction = [f"alpha[i] += {step}"]
        if self.settings.bias:
            correction.append(f"b += {step} * y")
        correction.append('print("point", i + 1, "alpha =", alpha[i], "b =", b)')
        if self.settings.order.restarts:
            correction.append("break")
        loop = [f"for i in {order}:", "    y = data[i][1]", "    if is_mistake(i, y):"]
        return loop + [f"        {line}" for line in correction]

    def script_ending(self) -> list[str]:
        features = self.samples.features
        return [
            f"w = [sum(a * y * x[k] for a, (x, y) in zip(alpha, data)) for k in range({features})]",
            'print("final alpha =", *alpha)',
        ]


class DualTrainer(Trainer):
    run_type = DualRun
