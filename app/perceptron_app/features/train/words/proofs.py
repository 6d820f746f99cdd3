"""The separability verdict and Novikoff's bound, written out from their certificates."""

import math
from collections.abc import Sequence
from fractions import Fraction

from perceptron_app.i18n import tr, tr_count
from perceptron_app.text.equation import weights_text
from perceptron_app.text.markup import (
    arithmetic,
    large,
    maths,
    number,
    paragraph,
    prose,
    quiet,
    strong,
    table,
    title,
    vector,
)
from perceptron_engine.analysis.nearest import norm_squared
from perceptron_engine.analysis.separability import (
    Overlap,
    Separable,
    Verdict,
    root,
    why_no_bound,
    why_no_verdict,
)
from perceptron_engine.analysis.space import Upright, upright_of
from perceptron_engine.base.numerals import short
from perceptron_engine.data.features import Lift
from perceptron_engine.frame import has_line
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import AnyRun, Learner, Stop
from perceptron_engine.runs.settings import Book

from .alpha import as_start_of_sum

_MOST_ROWS, _MOST_TERMS = 12, 5
_LONG_DENOMINATOR = 1000


def headline(verdict: Verdict) -> str:
    if isinstance(verdict, Separable):
        return tr("Separable")
    return tr("Not separable") if isinstance(verdict, Overlap) else tr("Undetermined")


def _score_at(x: Sequence[Fraction], notation: Notation) -> str:
    """The score of a point in terms of the weights, like "w₁ − 2w₂ + b"."""
    terms = [(value, notation.weight(j)) for j, value in enumerate(x) if value]
    shown = terms if len(terms) <= _MOST_TERMS else terms[:2]
    text = ""
    for value, name in shown:
        sign = "−" if value < 0 else "+"
        size = "" if abs(value) == 1 else _bracketed_if_fraction(short(abs(value)))
        text += f" {sign} {size}{name}"
    if len(shown) < len(terms):
        text += " + …"
    if notation.settings.bias:
        text += f" + {notation.symbols.b}"
    return as_start_of_sum(text) or "0"


def _bracketed_if_fraction(text: str) -> str:
    return f"({text})" if "/" in text else text


def _fraction_text(value: Fraction) -> str:
    """A share is a fraction even where its decimals end, unless the fraction is long."""
    return str(value) if value.denominator < _LONG_DENOMINATOR else short(value)


def _sum_of_rows(mark: str, share: Fraction, total: str) -> str:
    if share == 1:
        return tr("Adding the {mark} rows gives {total}", mark=mark, total=total)
    times = large(maths(_fraction_text(share)))
    return tr("Adding the {mark} rows, times {share}, gives {total}", mark=mark, share=times, total=total)


def _contradiction(verdict: Overlap, notation: Notation, run: AnyRun | None) -> str:
    rows = [[tr("point"), tr("is right when"), tr("times")]]
    for y, mix in ((1, verdict.positive), (-1, verdict.negative)):
        for index, weight in list(mix.items())[: _MOST_ROWS // 2]:
            x = verdict.samples.row(index)
            name = strong("●" if y > 0 else "■", "positive" if y > 0 else "negative")
            point = f" {notation.seen(index)}"
            if len(x) <= 2:
                point += f" = {vector(x)}"
            condition = f"{_score_at(x, notation)} {'>' if y > 0 else '<'} 0"
            rows.append([name + maths(point), maths(condition), large(maths(_fraction_text(weight)))])
        if len(mix) > _MOST_ROWS // 2:
            rows.append([tr("and {count} more", count=len(mix) - _MOST_ROWS // 2), "", ""])
    score = _score_at(verdict.point, notation)
    html = title(headline(verdict), tr("no weights satisfy all of these").replace(" ", "\N{NO-BREAK SPACE}"))
    share, *others = {*verdict.positive.values(), *verdict.negative.values()}
    html += table(rows if others else [row[:-1] for row in rows])  # Equal shares are said in the sums.
    for mix, mark, sign in ((verdict.positive, "●", ">"), (verdict.negative, "■", "<")):
        if mix:
            total = large(f'<b class="proof">{maths(f"{score} {sign} 0")}</b>')
            html += paragraph(_sum_of_rows(mark, Fraction(1) if others else share, total))
    if notation.settings.bias:
        html += paragraph(
            tr("Both cannot hold: {point} lies in both hulls.", point=maths(vector(verdict.point)))
        )
    else:
        html += paragraph(tr("That cannot hold. Without a bias, the line must pass through the origin."))
    if has_line(run) and run.stop is Stop.CONVERGED:
        html += quiet(tr("The run still stops, because this book lets a point rest on the line."))
    return html


def _shows_band(verdict: Separable, pictures: Sequence[str]) -> bool:
    if verdict.samples.map.is_hidden:
        return "hidden-space" in pictures and verdict.samples.features == 2
    return "plane" in pictures


def _separator_heading(verdict: Separable, is_drawn: bool) -> str:
    if verdict.closest:
        if is_drawn:
            return tr("The widest separator (green) bisects that pair:")
        return tr("The widest separator bisects that pair:")
    if verdict.is_exact:
        return tr("The widest separator (green):") if is_drawn else tr("The widest separator:")
    return tr("A separator (green), checked exactly:") if is_drawn else tr("A separator, checked exactly:")


def _gamma_among_points(notation: Notation, is_drawn: bool) -> str:
    point = maths(f"({notation.symbols.x}, 1)")
    if is_drawn:
        return tr("Novikoff’s γ is another margin: from the points {point} to the green plane.", point=point)
    return tr("Novikoff’s γ is another margin, measured in 3D among the points {point}.", point=point)


def _separator(verdict: Separable, notation: Notation, pictures: Sequence[str]) -> str:
    samples, shows_band = verdict.samples, _shows_band(verdict, pictures)
    if not samples.map.is_plain:
        detail = tr("with the added features")
    elif notation.settings.bias:
        detail = tr("the convex hulls do not meet")
    else:
        detail = tr("by a line through the origin")
    html = title(headline(verdict), detail)
    if verdict.closest:
        positive, negative = (maths(vector(point, 3)) for point in verdict.closest)
        html += paragraph(
            tr("The hulls’ closest points are {first} and {second}.", first=positive, second=negative)
        )
    html += paragraph(_separator_heading(verdict, shows_band), "stage")
    html += arithmetic(weights_text(verdict.widest, notation))
    margin = maths(short(root(1 / norm_squared(verdict.widest.w))))
    if shows_band:
        html += paragraph(tr("No point is nearer to it than {margin}: the green band.", margin=margin))
    else:
        html += paragraph(tr("No point is nearer to it than {margin}.", margin=margin))
    if upright_of(samples.map, notation.settings.bias) is Upright.BIAS:
        html += paragraph(_gamma_among_points(notation, "3d" in pictures), "remark")
    elif notation.settings.bias:
        why = tr(
            "Novikoff’s γ is another margin: it counts b in the length, so that {formula}.",
            formula=maths("‖(w, b)‖ = 1"),
        )
        html += paragraph(why, "remark")
    if verdict.is_exact:
        html += paragraph(tr("The widest separator is the <b>hard-margin support vector machine (SVM)</b>."))
    else:
        html += quiet(tr("Past ten features the margin is approximate. The best may be wider."))
    if samples.features > 2 and shows_band:
        html += quiet(
            tr(
                "All this is measured in {count} dimensions, of which the canvas shows two.",
                count=samples.features,
            )
        )
    return html


def verdict_text(verdict: Verdict, notation: Notation, run: AnyRun | None, pictures: Sequence[str]) -> str:
    """It points only to marks that the `pictures` hold."""
    if isinstance(verdict, Separable):
        return _separator(verdict, notation, pictures)
    if isinstance(verdict, Overlap):
        return _contradiction(verdict, notation, run)
    why = tr("With this many features, neither a separator nor an overlap could be verified exactly.")
    return title(headline(verdict)) + prose(why)


def _advice(verdict: Overlap, run: AnyRun) -> str:
    if not run.settings.bias:
        return tr("Try turning the bias on in the rule’s settings, so that the line can leave the origin.")
    if verdict.samples.map.is_hidden:
        return tr("A way out: move the hidden units’ lines, or add more units.")
    if len(verdict.positive) + len(verdict.negative) == 2:
        return tr("One place holds both classes, so no added feature can help.")
    if run.settings.lift is Lift.QUADRATIC:
        return ""
    return tr("A way out: under Features in the rule’s settings, add features or a hidden layer.")


def bound_text(verdict: Verdict | None, run: AnyRun) -> str:
    """Several classes and a fixed bias have no verdict. Otherwise it is empty until the verdict is ready."""
    if verdict is None and run.settings.has_line and not why_no_verdict(run.settings):
        return ""
    reason = (
        why_no_bound(verdict, run.settings)
        if verdict and run.settings.has_line
        else run.settings.why_no_bound()
    )
    if reason or not isinstance(verdict, Separable):
        html = paragraph(f"<b>{tr('Novikoff’s bound does not apply')}</b>")
        if reason:
            html += prose(tr(reason.value))
        if isinstance(verdict, Overlap) and run.settings.has_line:
            html += prose(_advice(verdict, run))
        return html
    relation = " ≤ ⌊(R/γ)²⌋ = " if verdict.bound.denominator > 1 else " ≤ (R/γ)² = "
    formula = large(maths(relation) + strong(number(math.floor(verdict.bound)), "proof"))
    updates = large(strong(number(run.updates)))
    if run.stop is Stop.CONVERGED:
        count = tr_count("{updates} update", "{updates} updates", run.updates, updates=updates)
    else:
        count = tr_count(
            "stopped at the limit after {updates} update",
            "stopped at the limit after {updates} updates",
            run.updates,
            updates=updates,
        )
    return paragraph(f"<b>{tr('Novikoff:')}</b> {count}{formula}", "tight")


def best_normal_name(settings: Learner) -> str:
    """The unit normal of the best separator."""
    return "wₒ/‖wₒ‖" if settings.notation is Book.HAYKIN else "ŵ*"


def size_formula(name: str, square: Fraction, with_root: bool = True) -> str:
    """A length, also written as a square root where that is short enough to check by hand."""
    length = short(root(square))
    written = _fraction_text(square) if square < 1 else short(square)
    if with_root and "≈" in length and "≈" not in written and len(written) < 6:
        name = f"{name} = √{_bracketed_if_fraction(written)}"
    return f"{name} = {length}".replace("= ≈", "≈ ")


def sizes_text(verdict: Separable) -> str:
    """R and γ as rich text."""
    sizes = (size_formula("R", verdict.radius_squared), size_formula("γ", verdict.margin_squared))
    return paragraph(",&nbsp; ".join(map(maths, sizes)), "tight")
