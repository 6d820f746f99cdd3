"""The Bayes classifier's numbers, and the derivation of its line."""

import math
from fractions import Fraction
from html import escape

from perceptron_app.i18n import tr
from perceptron_app.text.markup import factor, maths, paragraph, plus, quiet, strong, table
from perceptron_engine.base.numerals import percent, readable, readable_vector, short
from perceptron_engine.bayes.gaussians import Gaussians, Performance
from perceptron_engine.bayes.lab import AlongW, BayesLab
from perceptron_engine.rules import Vector
from perceptron_engine.runs.run import Run


def _fraction_or_decimal(value: Fraction) -> Fraction | float:
    """The fraction if its denominator is small, or else its decimal, which is easier to read."""
    return value if value.denominator < 20 else float(value)


def _vector(values: Vector) -> str:
    return readable_vector(map(_fraction_or_decimal, values), 6).replace(" ", "\N{NO-BREAK SPACE}")


def comparison(lab: BayesLab, run: Run | None) -> str:
    gaussians = lab.gaussians
    (w, b), rows = gaussians.log_ratio, [["", tr("error"), tr("risk")]]

    def add(mark: str, role: str, name: str, performance: Performance) -> None:
        rows.append(
            [
                f"{strong(mark, role)} {name}",
                percent(performance.error_rate),
                readable(performance.risk, 4, 4),
            ]
        )

    add("━━", "ink", tr("Bayes"), gaussians.judge(gaussians.bayes_line))
    if run:
        add(
            "╍╍",
            "weights",
            tr("Perceptron, epoch {epoch}", epoch=lab.epoch),
            gaussians.judge(run.weights_after_epoch(lab.epoch)),
        )
    if lab.threshold is not None:
        add("┅┅", "proof", tr("Your threshold"), AlongW(gaussians).judge(lab.threshold))
    return paragraph(
        maths(f"w = {_vector(w)},  b = {short(_fraction_or_decimal(b))},  ξ = {short(gaussians.xi)}"), "tight"
    ) + table(rows)


def _struck(formula: str) -> str:
    return f'<s><b class="negative">{maths(formula)}</b></s>'


def _underlined(formula: str) -> str:
    return f'<u><b class="positive">{maths(formula)}</b></u>'


def _derivation_lines(g: Gaussians) -> list[tuple[str, str]]:
    (w, b), half = g.log_ratio, maths("½(")
    ratio = f"{factor(1 - g.prior)}×{factor(g.c12 - g.c22)} / ({factor(g.prior)}×{factor(g.c21 - g.c11)})"
    inverse = "; ".join(", ".join(map(short, row)) for row in g.inverse())
    line = f"{short(w[0])}·x₁{plus(w[1])}·x₂{plus(b)}"

    def expanded(sign: str, mean: str) -> str:
        cross = f"{maths(' − ')}{_underlined(f'xᵀC⁻¹{mean}')}{maths(' − ')}{_underlined(f'{mean}ᵀC⁻¹x')}"
        return f"{maths(sign)}{half}{_struck('xᵀC⁻¹x')}{cross}{maths(f' + {mean}ᵀC⁻¹{mean})')}"

    return [
        (
            tr("Decide class 1 where A(x) < 0, that is, where"),
            maths("Λ = p(x|1)/p(x|2) > ξ = p₂(c₁₂ − c₂₂)/(p₁(c₂₁ − c₁₁))")
            + "<br>"
            + maths(f"ξ = {ratio} = ")
            + strong(short(g.xi)),
        ),
        (
            tr("Take logs. The shared C makes the Gaussians’ constants cancel."),
            f'<span class="maths">log</span> {maths("Λ = −½(x − μ₁)ᵀC⁻¹(x − μ₁) + ½(x − μ₂)ᵀC⁻¹(x − μ₂)")}',
        ),
        (
            tr("Expand. The squares cancel; the underlined terms are equal, as C⁻¹ is symmetric."),
            f"{expanded('= −', 'μ₁')}<br>{expanded('   + ', 'μ₂')}",
        ),
        (tr("What is left is linear in x."), maths("= (μ₁ − μ₂)ᵀC⁻¹x + ½(μ₂ᵀC⁻¹μ₂ − μ₁ᵀC⁻¹μ₁) = wᵀx + b")),
        (
            tr("The weights:"),
            maths(f"w = C⁻¹(μ₁ − μ₂) = [{inverse}]{_vector(g.gap)} = ") + strong(_vector(w)),
        ),
        (
            tr("The bias:"),
            maths(f"b = ½({short(g.weighed(g.mean2))} − {short(g.weighed(g.mean1))}) = ") + strong(short(b)),
        ),
        (
            tr("A line, like the perceptron’s, yet defined when the classes overlap. Class 1 where"),
            maths(f"{line} > ")
            + '<span class="maths">log</span> '
            + maths("ξ = ")
            + strong(short(math.log(g.xi))),
        ),
    ]


def derivation(gaussians: Gaussians, count: int) -> str:
    lines = _derivation_lines(gaussians)[:count]
    return "".join(quiet(escape(words)) + paragraph(formula, "derived") for words, formula in lines)
