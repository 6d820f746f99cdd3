"""What the dual form and the kernel perceptron say and draw alike."""

from fractions import Fraction
from functools import lru_cache, partial

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Paint
from perceptron_app.plot.layers.marks import alpha_sizes
from perceptron_app.text.markup import arithmetic, maths, number, plus, quiet, strong
from perceptron_engine.data.scatter import Scatter
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.alpha import Alpha
from perceptron_engine.runs.notation import Notation, subscript
from perceptron_engine.runs.run import AnyRun


def signed_label(notation: Notation) -> str:
    """The letter for a label of ±1."""
    return "y" if notation.settings.zero_one else notation.symbols.label


def score_formula(notation: Notation, entry: str) -> str:
    """The score, with `entry` for what compares point j with the point scored."""
    score = f"Σⱼ αⱼ{signed_label(notation)}ⱼ{entry}"
    return f"{score} + {notation.symbols.b}" if notation.settings.bias else score


def tested_formula(notation: Notation, entry: str) -> str:
    score = score_formula(notation, entry)
    return f"{signed_label(notation)}ᵢ({score})" if notation.tests_margin else score


def correction_rule(notation: Notation) -> str:
    step, b = notation.full_rate, notation.symbols.b
    formula = f"αᵢ ← αᵢ + {step}"
    if notation.settings.bias:
        formula += f",  {b} ← {b} + {step}{notation.sign}"
    return tr("Correct: {formula}", formula=maths(formula))


def correction(notation: Notation, index: int, alpha: Fraction, b: Fraction, signed_step: Fraction) -> str:
    """From the point's α and the bias before it."""
    change = f"α{subscript(index + 1)} = {number(alpha)}{plus(abs(signed_step))} = "
    html = quiet(correction_rule(notation))
    html += arithmetic(maths(change) + strong(number(alpha + abs(signed_step))))
    if notation.settings.bias:
        change = f"{notation.symbols.b} = {number(b)}{plus(signed_step)} = "
        html += arithmetic(maths(change) + strong(number(b + signed_step)))
    return html


def discs(frame: AnyFrame, scatter: Scatter) -> Paint:
    """Marks the points with α above 0."""
    sizes = alpha_after(frame.run, frame.updates).relative_sizes
    return partial(alpha_sizes, scatter=scatter, sizes=sizes, unit=max(_largest(frame.run), sizes.max()))


def alpha_after(run: AnyRun, updates: int) -> Alpha:
    alpha = run.alpha(updates)
    assert alpha is not None
    return alpha


@lru_cache(maxsize=1)
def _largest(run: AnyRun) -> float:
    """The largest α of the whole run, in units of the first step."""
    return float(alpha_after(run, run.updates).relative_sizes.max(initial=1))
