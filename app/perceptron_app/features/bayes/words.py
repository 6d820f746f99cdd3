"""The Bayes classifier's numbers, and the derivation of its line."""

import math
import re
from fractions import Fraction
from html import escape

from perceptron_app.i18n import tr
from perceptron_app.text.markup import factor, maths, matrix, paragraph, plus, quiet, strong, table
from perceptron_app.text.typeset import formula_markup
from perceptron_app.views.experiment import headline, sentence
from perceptron_engine.base.linear import Vector
from perceptron_engine.base.numerals import percent, readable, readable_vector, short
from perceptron_engine.bayes.lab import AlongW, BayesLab, Gaussians, Performance
from perceptron_engine.runs.run import Run


def _fraction_or_decimal(value: Fraction) -> Fraction | float:
    """The fraction if its denominator is small, or else its decimal, which is easier to read."""
    return value if value.denominator < 20 else float(value)


def _vector(values: Vector) -> str:
    return readable_vector(map(_fraction_or_decimal, values), 6).replace(" ", "\N{NO-BREAK SPACE}")


def perceptron_name(lab: BayesLab, run: Run) -> str:
    return tr("Perceptron, epoch {epoch}", epoch=min(lab.epoch, run.epochs))


def _risk(performance: Performance) -> str:
    return readable(performance.risk, 4, 4)


def result(lab: BayesLab, run: Run | None) -> str:
    """The Bayes line's error, or its risk if the costs make that differ, and how the other lines compare."""
    g = lab.gaussians
    counts_errors = g.c11 == g.c22 == 0 and g.c12 == g.c21 == 1

    def figure(performance: Performance) -> str:
        return percent(performance.error_rate) if counts_errors else _risk(performance)

    meaning = tr("of all points are on the wrong side of the Bayes line.")
    if not counts_errors:
        meaning = tr("is the risk of the Bayes line: its mean cost per point.")
    others = []
    if run:
        learned = figure(g.judge(run.weights_after_epoch(lab.epoch)))
        wording = tr(
            "The perceptron, from {count:,} samples, has {figure}.",
            count=g.samples,
            figure=f'<b class="weights">{learned}</b>',
        )
        others.append(wording)
    if lab.threshold is not None:
        dragged = figure(AlongW(g).judge(lab.threshold))
        others.append(tr("Your threshold has {figure}.", figure=f'<b class="proof">{dragged}</b>'))
    best = figure(g.judge(g.bayes_line))
    return headline(best, meaning) + sentence(tr("No classifier does better."), " ".join(others))


def comparison(lab: BayesLab, run: Run | None) -> str:
    gaussians = lab.gaussians
    (w, b), rows = gaussians.log_ratio, [["", tr("error"), tr("risk")]]

    def add(mark: str, role: str, name: str, performance: Performance) -> None:
        rows.append(
            [
                f"{strong(mark, role)} {name}",
                percent(performance.error_rate),
                _risk(performance),
            ]
        )

    add("━━", "ink", tr("Bayes"), gaussians.judge(gaussians.bayes_line))
    if run:
        add(
            "╍╍",
            "weights",
            perceptron_name(lab, run),
            gaussians.judge(run.weights_after_epoch(lab.epoch)),
        )
    if lab.threshold is not None:
        add("┅┅", "proof", tr("Your threshold"), AlongW(gaussians).judge(lab.threshold))
    return paragraph(
        maths(f"w = {_vector(w)},  b = {short(_fraction_or_decimal(b))},  ξ = {short(gaussians.xi)}"), "tight"
    ) + table(rows)


def _typeset(latex: str) -> str:
    """In it, x, w, C and \\mu are set bold, as the book has them."""
    latex = re.sub(r"(?<![A-Za-z\\])([xwC])(?![A-Za-z])", r"\\mathbf{\1}", latex)
    return formula_markup(latex.replace(r"\mu", r"\boldsymbol{\mu}")) + " "


def _on_one_line(*parts: str) -> str:
    """A matrix is a table, so what stands beside it needs one too."""
    cells = "".join(f'<td valign="middle">{part}</td>' for part in parts)
    return f'<table cellspacing="0"><tr>{cells}</tr></table>'


def _expanded(sign: str, mean: str) -> str:
    square = r"{\color{negative}\cancel{x^T C^{-1} x}}"
    cross = rf"{{\color{{positive}}x^T C^{{-1}} {mean}}} - {{\color{{positive}}{mean}^T C^{{-1}} x}}"
    return _typeset(rf"{sign}\frac12 ({square} - {cross} + {mean}^T C^{{-1}} {mean})")


def _derivation_lines(g: Gaussians) -> list[tuple[str, str]]:
    """Numbers that change during a drag are rich text, which is much quicker to lay out."""
    w, b = g.log_ratio
    ratio = f"{factor(1 - g.prior)}×{factor(g.c12 - g.c22)} / ({factor(g.prior)}×{factor(g.c21 - g.c11)})"
    inverse = matrix([[short(entry) for entry in row] for row in g.inverse()])
    line = f"{short(w[0])}·x₁{plus(w[1])}·x₂{plus(b)}"
    return [
        (
            tr("Decide class 1 where A(x) < 0, that is, where"),
            _typeset(r"\Lambda = \dfrac{p(x|1)}{p(x|2)} > \xi")
            + _typeset(r"= \dfrac{p_2(c_{12} - c_{22})}{p_1(c_{21} - c_{11})}")
            + "<br>"
            + maths(f"ξ = {ratio} = ")
            + strong(short(g.xi)),
        ),
        (
            tr("Take logs. The shared C makes the Gaussians’ constants cancel."),
            _typeset(r"\log\Lambda = -\frac12 (x - \mu_1)^T C^{-1} (x - \mu_1)")
            + _typeset(r"+\,\frac12 (x - \mu_2)^T C^{-1} (x - \mu_2)"),
        ),
        (
            tr("Expand. The squares cancel; each line’s two blue terms are equal, as C⁻¹ is symmetric."),
            _expanded("= -", r"\mu_1") + "<br>" + _expanded(r"\quad + ", r"\mu_2"),
        ),
        (
            tr("What is left is linear in x."),
            _typeset(r"= (\mu_1 - \mu_2)^T C^{-1} x + \frac12 (\mu_2^T C^{-1} \mu_2 - \mu_1^T C^{-1} \mu_1)")
            + _typeset("= w^T x + b"),
        ),
        (
            tr("The weights:"),
            _typeset(r"w = C^{-1} (\mu_1 - \mu_2)")
            + _on_one_line(maths("= "), inverse, maths(f" {_vector(g.gap)} = ") + strong(_vector(w))),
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
