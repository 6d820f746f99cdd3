"""The Bayes classifier's numbers, and the derivation of its line."""

import math
import re
from fractions import Fraction
from html import escape
from typing import NamedTuple

from perceptron_app.i18n import tr
from perceptron_app.text.markup import factor, large, maths, matrix, paragraph, plus, solved, strong, table
from perceptron_app.text.typeset import formula_markup
from perceptron_app.views.experiment import headline, sentence
from perceptron_engine.base.linear import Vector, Weights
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


class _Classifier(NamedTuple):
    name: str
    """Markup, with a sample of its line."""
    formula: str
    performance: Performance


def _weights(line: Weights) -> str:
    return f"w = {_vector(line.w)},  b = {short(_fraction_or_decimal(line.b))}"


def _classifiers(lab: BayesLab, run: Run | None) -> list[_Classifier]:
    """Bayes comes first."""
    g = lab.gaussians
    formula = f"{_weights(g.log_ratio)},  ξ = {short(g.xi)}"
    found = [_Classifier(f"{strong('━━', 'ink')} {tr('Bayes')}", formula, g.judge(g.bayes_line))]
    if run:
        line = run.weights_after_epoch(lab.epoch)
        found.append(
            _Classifier(f"{strong('╍╍')} {perceptron_name(lab, run)}", _weights(line), g.judge(line))
        )
    if lab.threshold is not None:
        name, along = f"{strong('┅┅', 'proof')} {tr('Your threshold')}", AlongW(g)
        found.append(_Classifier(name, _weights(along.line(lab.threshold)), along.judge(lab.threshold)))
    return found


def comparison(lab: BayesLab, run: Run | None) -> str:
    """As one table, for a slide or a file."""
    classifiers = _classifiers(lab, run)
    rows = [[name, percent(judged.error_rate), _risk(judged)] for name, _, judged in classifiers]
    return paragraph(maths(classifiers[0].formula), "tight") + table([["", tr("error"), tr("risk")], *rows])


def all_figures(lab: BayesLab, run: Run | None) -> str:
    """One classifier under another, for a narrow tab."""
    html = ""
    for name, formula, judged in _classifiers(lab, run):
        html += paragraph(f"<b>{name}</b>", "outcome") + paragraph(maths(formula), "working")
        for measure, figure in ((tr("error"), percent(judged.error_rate)), (tr("risk"), _risk(judged))):
            html += paragraph(f'<span class="aside">{measure}</span>&nbsp; {figure}')
    return html


def _typeset(latex: str) -> str:
    """In it, x, w, C and \\mu are set bold, as the book has them."""
    latex = re.sub(r"(?<![A-Za-z\\])([xwC])(?![A-Za-z])", r"\\mathbf{\1}", latex)
    return formula_markup(latex.replace(r"\mu", r"\boldsymbol{\mu}")) + " "


def _on_one_line(*parts: str) -> str:
    """A matrix is a table, so what stands beside it needs one too."""
    cells = "".join(f'<td valign="middle">{part}</td>' for part in parts)
    return f'<table cellspacing="0"><tr>{cells}</tr></table>'


def _expanded(sign: str, mean: str) -> str:
    """In two pieces, so that it can break in a narrow tab."""
    square = r"{\color{negative}\cancel{x^T C^{-1} x}}"
    first = rf"{sign}\frac12 ({square} - {{\color{{positive}}x^T C^{{-1}} {mean}}}"
    second = rf"-\,{{\color{{positive}}{mean}^T C^{{-1}} x}} + {mean}^T C^{{-1}} {mean})"
    return _typeset(first) + _typeset(second)


def _derivation_lines(g: Gaussians) -> list[tuple[str, ...]]:
    """Words, and their formulas. Numbers that change in a drag are rich text, which is quick to lay out."""
    w, b = g.log_ratio
    ratio = f"{factor(1 - g.prior)}×{factor(g.c12 - g.c22)} / ({factor(g.prior)}×{factor(g.c21 - g.c11)})"
    inverse = matrix([[short(entry) for entry in row] for row in g.inverse()])
    line = f"{short(w[0])}·x₁{plus(w[1])}·x₂{plus(b)}"
    return [
        (
            tr("Decide class 1 where A(x) < 0, that is, where"),
            _typeset(r"\Lambda = \dfrac{p(x|1)}{p(x|2)} > \xi")
            + _typeset(r"= \dfrac{p_2(c_{12} - c_{22})}{p_1(c_{21} - c_{11})}"),
            maths(f"ξ = {ratio} = ") + strong(short(g.xi)),
        ),
        (
            tr("Take logs. The shared C makes the Gaussians’ constants cancel."),
            _typeset(r"\log\Lambda = -\frac12 (x - \mu_1)^T C^{-1} (x - \mu_1)")
            + _typeset(r"+\,\frac12 (x - \mu_2)^T C^{-1} (x - \mu_2)"),
        ),
        (
            tr("Expand. The squares cancel; each bracket’s two blue terms are equal, as C⁻¹ is symmetric."),
            _expanded("= -", r"\mu_1"),
            _expanded(r"\quad + ", r"\mu_2"),
        ),
        (
            tr("What is left is linear in x."),
            _typeset(r"= (\mu_1 - \mu_2)^T C^{-1} x")
            + _typeset(r"+\,\frac12 (\mu_2^T C^{-1} \mu_2 - \mu_1^T C^{-1} \mu_1)")
            + _typeset("= w^T x + b"),
        ),
        (
            tr("The weights:"),
            _typeset(r"w = C^{-1} (\mu_1 - \mu_2)"),
            _on_one_line(large(maths("= ")), inverse, large(solved(f" {_vector(g.gap)}", _vector(w)))),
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
    html = ""
    for words, *formulas in _derivation_lines(gaussians)[:count]:
        html += paragraph(escape(words), "remark")
        for formula in formulas:  # A table's cells would inherit the paragraph's indent.
            html += formula if formula.startswith("<table") else paragraph(formula, "derived")
    return html
