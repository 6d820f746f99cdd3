"""α in words: the matrix that it weights, and the w and b, or the score, rebuilt from it."""

from fractions import Fraction

from perceptron_app.features.train.emphasis import point_under_test, rows_around_test
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.text.equation import upright
from perceptron_app.text.markup import (
    ROUNDED,
    maths,
    matrix,
    number,
    paragraph,
    plus,
    quiet,
    solved,
    strong,
    vector,
)
from perceptron_app.text.targets import BIAS, of_points, of_weight, of_weights
from perceptron_engine.base.numerals import readable
from perceptron_engine.frame import AnyFrame, Frame, has_line
from perceptron_engine.runs.alpha import Alpha
from perceptron_engine.runs.notation import Notation, subscript

_FEW_POINTS = 8
"""With no more points than this, a sum is written in full."""


def alpha_entry(alpha: Alpha, index: int) -> str:
    return f"α{subscript(index + 1)} = {readable(alpha[index], 5)}"


def matrix_card(frame: AnyFrame) -> str:
    """The part of the matrix around the point under test, whose row is bold."""
    presenter, count = presenter_of(frame.settings), len(frame.samples)
    tested, points = point_under_test(frame), rows_around_test(frame)

    def entry(i: int, j: int) -> str:
        text = presenter.matrix.entry(frame.run, i, j)
        return strong(text, "ink") if i == tested else upright(text)

    rows = [[entry(i, j) for j in points] for i in points]
    names = [maths(presenter.notation.point(i)) for i in points]
    alphas = ["&nbsp;&nbsp;" + maths(alpha_entry(frame.alpha, i)) for i in points] if frame.alpha else []
    more = quiet("…") if count > len(points) else ""
    return quiet(presenter.matrix.heading) + matrix(rows, names, alphas) + more + rebuilt_weights(frame)


def rebuilt_weights(frame: AnyFrame) -> str:
    """w = Σ αᵢyᵢxᵢ or a kernel's score, and b = Σ αᵢyᵢ, with their numbers."""
    if frame.alpha is None:
        return quiet(tr("This learner keeps no α."))
    support, samples = frame.alpha.support, frame.samples
    is_small = len(samples) <= _FEW_POINTS and samples.features <= 3
    shown = support[: _FEW_POINTS if is_small else 2].tolist()
    terms = {i: frame.alpha[i] * int(samples.y[i]) for i in shown}
    rest = " + …" if len(shown) < len(support) else ""
    if has_line(frame):
        return _w_line(frame, terms, rest) + _b_line(frame, frame.weights.b, terms, rest)
    b = frame.model.parameters()[0].b
    return _b_line(frame, b, terms, rest) + _score_line(frame, b, terms, rest)


def as_start_of_sum(terms: str) -> str:
    """Terms that each have their sign in front, as the start of a sum."""
    return "−" + terms.removeprefix(" − ") if terms.startswith(" − ") else terms.removeprefix(" + ")


def _line(sides: list[str], result: str) -> str:
    return paragraph(solved(" = ".join(filter(None, sides)), result), "working")


def _w_line(frame: Frame, terms: dict[int, Fraction], rest: str) -> str:
    notation = Notation(frame.settings)
    symbols = notation.symbols
    formula = f"Σ αᵢ{notation.signed_label}ᵢ{symbols.x}ᵢ"
    worked = (
        "".join(
            f"{plus(signed)}×{of_points(vector(frame.samples.row(i), 3), i)}" for i, signed in terms.items()
        )
        + rest
    )
    if any(frame.settings.w0):
        formula, worked = f"w(0) + {formula}", vector(frame.run.start.w, 3) + worked
    return _line(
        [symbols.w, formula, as_start_of_sum(worked)],
        of_weights(vector(frame.weights.w, 3), is_augmented=False),
    )


def _b_line(frame: AnyFrame, b: Fraction, terms: dict[int, Fraction], rest: str) -> str:
    settings, notation = frame.settings, Notation(frame.settings)
    name = notation.symbols.b
    if not settings.bias:
        return _line([name], of_weight(number(b), BIAS)) if settings.has_bias else ""
    formula, worked = f"Σ αᵢ{notation.signed_label}ᵢ", "".join(map(plus, terms.values())) + rest
    if settings.b0:
        formula, worked = f"{name}(0) + {formula}", number(settings.b0) + worked
    elif len(terms) == 1:
        worked = ""
    return _line([name, formula, as_start_of_sum(worked)], of_weight(number(b), BIAS))


def _score_line(frame: AnyFrame, b: Fraction, terms: dict[int, Fraction], rest: str) -> str:
    presenter = presenter_of(frame.settings)
    notation, worked = presenter.notation, ""
    x = notation.symbols.x
    for i, signed in terms.items():
        worked += ROUNDED.times(signed)
        worked += f"K({of_points(notation.point(i), i)},\N{NO-BREAK SPACE}{x})"
    worked += rest + (plus(b) if b else "")
    html = maths(f"g({x}) = {as_start_of_sum(worked) or 0}")
    if terms and (total := presenter.matrix.multiplied_out(frame.weights, frame.samples)):
        html += upright(f" {total.equals}\N{NO-BREAK SPACE}") + f'<b class="weights">{total.html}</b>'
    return paragraph(html, "working")
