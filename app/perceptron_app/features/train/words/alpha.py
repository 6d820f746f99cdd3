"""w rebuilt from α."""

from perceptron_app.i18n import tr
from perceptron_app.text.markup import maths, paragraph, plus, quiet, strong, vector
from perceptron_engine.frame import Frame
from perceptron_engine.runs.alpha import Alpha
from perceptron_engine.runs.notation import Notation


def rebuilt_weights(frame: Frame) -> str:
    """w = Σ αᵢyᵢxᵢ, with its numbers."""
    if frame.alpha is None:
        return quiet(tr("This learner keeps no α."))
    symbols, start = Notation(frame.settings).symbols, frame.run.start.w
    label = "y" if frame.settings.zero_one else symbols.label
    formula, terms = f"Σ αᵢ{label}ᵢ{symbols.x}ᵢ", _terms(frame, frame.alpha)
    if any(start):
        formula, terms = f"w(0) + {formula}", vector(start, 3) + terms
    elif terms.startswith(" − "):
        terms = "−" + terms.removeprefix(" − ")
    sides = [symbols.w, formula, terms.removeprefix(" + ")]
    return paragraph(maths(" = ".join(filter(None, sides)) + " = ") + strong(vector(frame.weights.w, 3)))


def _terms(frame: Frame, alpha: Alpha) -> str:
    """The first few terms of Σ αᵢyᵢxᵢ, each with its sign in front."""
    samples, support = frame.samples, alpha.support
    shown = support[: 4 if len(samples) <= 6 and samples.features <= 3 else 2].tolist()
    terms = "".join(f"{plus(alpha[i] * int(samples.y[i]))}×{vector(samples.row(i), 3)}" for i in shown)
    return terms if len(shown) == len(support) else terms + " + …"
