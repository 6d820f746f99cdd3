"""Each question's solution, with its arithmetic."""

from collections.abc import Iterable
from fractions import Fraction

from perceptron_app.i18n import tr
from perceptron_app.text.markup import maths, paragraph, strong
from perceptron_engine.base import linear
from perceptron_engine.base.numerals import superscript
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.teaching.questions import Ask, Question
from perceptron_engine.teaching.questions_by_form import MOST_TERMS, BatchVisit, DualVisit, Visit

from .givens import GAP, full, side_by_side, unit_name, value_text, written

_MOST_LINES = 6


def _factor(value: Fraction) -> str:
    text = full(value)
    return f"({text})" if value < 0 or "/" in text else text


def _plus(value: Fraction) -> str:
    return f" {'−' if value < 0 else '+'} {full(abs(value))}"


def _sum(terms: Iterable[tuple[Fraction, str]]) -> str:
    """Multiples written as a sum, like "3×1 − 2×(−1)"."""
    text = ""
    for multiple, factor in terms:
        text += f"{_plus(multiple) if text else full(multiple)}×{factor}"
    return text or "0"


def _products(left: Iterable[Fraction], right: Iterable[Fraction]) -> str:
    return _sum(zip(left, map(_factor, right), strict=True))


def _result(working: str, value: str, name: str = "") -> str:
    html = maths(f"{working} = ") + strong(value)
    return name + GAP + html if name else html


def worked(visit: Visit, question: Question) -> str:
    lines = _lines(visit, question)
    if len(lines) > _MOST_LINES:
        return side_by_side([[line] for line in lines], 2)
    return "".join(paragraph(f"<big>{line}</big>") for line in lines)


def _lines(visit: Visit, question: Question) -> list[str]:
    ask, first = question.ask, question.fields[0]
    if isinstance(visit, DualVisit) and ask is not Ask.TEST:
        return _dual(visit, question)
    if isinstance(visit, BatchVisit) and ask is Ask.SUM:
        return _batch_sum(visit, question)
    if ask is Ask.SCORE:
        return [_score(visit, question, place) for place in range(len(question.fields))]
    if ask is Ask.TEST:
        verdict = tr("A mistake") if first.answer[0] else tr("No mistake")
        name = "" if question.unit is None else unit_name(visit, question.unit) + GAP
        return [f"{name}{_test(visit, visit.point, question.unit or 0)}{GAP}<b>{verdict}</b>"]
    if ask is Ask.MISTAKES:
        names = ", ".join(map(visit.notation.point, visit.points)) or "–"
        shown = visit.points[:MOST_TERMS]
        tests = [maths(f"{visit.notation.point(i)}:") + GAP + _test(visit, i, 0) for i in shown]
        return [*tests, tr("Mistakes ({count:,}): {points}", count=len(visit.points), points=strong(names))]
    if ask is Ask.WINNER:
        scores = visit.form.scores(visit.before, visit.point)
        note = tr("wins the tie, as the first") if scores.count(max(scores)) > 1 else tr("wins")
        return [f"{unit_name(visit, int(first.answer[0]))} <b>{note}</b>"]
    if ask is Ask.RATE:
        x, size = visit.form.x(visit.point), abs(visit.form.scores(visit.before, visit.point)[0])
        length = full(linear.dot(x, x) + visit.settings.bias)
        return [_result(f"{first.name} × {length} > {full(size)}  ⇒  {first.name}", full(visit.step.eta))]
    return _correction(visit, question)


def _score(visit: Visit, question: Question, place: int) -> str:
    field = question.fields[place]
    (w, b), x = visit.before[field.unit or 0], visit.form.x(place if visit.form.is_batch else visit.point)
    terms = _products((b, *w), (Fraction(1), *x)) if visit.notation.is_augmented else _products(w, x)
    if visit.notation.has_separate_bias:
        terms += _plus(b)
    if field.unit is not None:
        return _result(terms, value_text(field.answer), unit_name(visit, field.unit))
    if visit.form.is_batch:
        return _result(terms, value_text(field.answer), maths(f"{field.name}:"))
    return _result(f"{field.name} = {terms}", value_text(field.answer))


def _test(visit: Visit, point: int, unit: int) -> str:
    form, notation, settings = visit.form, visit.notation, visit.settings
    score, y = form.scores(visit.before, point)[unit], form.labels(point)[unit]
    is_mistake = form.signs(visit.before, point)[unit] != 0
    if notation.tests_margin:
        if_wrong, if_correct = ("≤", ">") if settings.tie.is_wrong_for(y) else ("<", "≥")
        margin = f"{'+1' if y > 0 else '−1'} × {_factor(score)} = {full(y * score)}"
        return maths(f"{margin} {if_wrong if is_mistake else if_correct} {full(settings.threshold)}")
    relation = "=" if score == 0 else ">" if score > 0 else "<"
    output = f"{notation.symbols.output} = {notation.class_name(-y if is_mistake else y)}"
    comparison = f"{'≠' if is_mistake else '='} {notation.symbols.label}"
    found = f"{full(score)} {relation} 0" if score else f"{notation.diagram.net or notation.score} = 0"
    return maths(f"{found}  ⇒  {output} {comparison}")


def _correction(visit: Visit, question: Question) -> list[str]:
    unit = question.unit or 0
    if isinstance(visit, BatchVisit):
        multiple, (direction, bias_input) = visit.full_step, visit.total()
    else:
        multiple = visit.full_step * visit.form.signs(visit.before, visit.point)[unit]
        direction, bias_input = visit.form.x(visit.point), Fraction(1)
    (w, b), name = visit.before[unit], "" if question.unit is None else unit_name(visit, unit)
    workings = (
        f"{written(visit, w, b)}{_plus(multiple)}×{written(visit, direction, bias_input)}",
        full(b) + _plus(multiple * bias_input),
    )
    return _each_field(question, workings, name)


def _each_field(question: Question, workings: Iterable[str], name: str = "") -> list[str]:
    pairs = zip(question.fields, workings, strict=False)
    return [_result(f"{each.name} = {working}", value_text(each.answer), name) for each, working in pairs]


def _batch_sum(visit: BatchVisit, question: Question) -> list[str]:
    def signed(texts: Iterable[str]) -> str:
        signs = (" + " if visit.form.labels(point)[0] > 0 else " − " for point in visit.points)
        return "".join(map(str.__add__, signs, texts)).removeprefix(" + ").strip()

    places = (written(visit, visit.form.x(point)) for point in visit.points)
    return _each_field(question, (signed(places), signed("1" for _ in visit.points)))


def _entry(visit: DualVisit, i: int, j: int) -> str:
    settings, terms = visit.settings, _products(visit.form.x(i), visit.form.x(j))
    if isinstance(settings, KernelPerceptron):
        terms = f"({terms}{_plus(settings.offset)}){superscript(settings.degree)}"
    return _result(f"{visit.entry_name(i, j)} = {terms}", full(visit.form.gram(i, j)))


def _dual(visit: DualVisit, question: Question) -> list[str]:
    form, (alpha, b) = visit.form, visit.before[0]
    if question.ask is Ask.MATRIX and visit.has_whole_matrix:
        rows = [_result(each.name, value_text(each.answer)) for each in question.fields]
        return [_entry(visit, 0, 1), *rows]
    if question.ask is Ask.MATRIX:
        return [_entry(visit, *cell) for (cell,) in visit.cells]
    if question.ask is Ask.SCORE:
        used = [j for j in visit.terms if alpha[j]]
        terms = _products(
            (alpha[j] * form.labels(j)[0] for j in used), (form.gram(j, visit.point) for j in used)
        )
        if visit.other_terms:
            terms += _plus(visit.rest)
        return _each_field(question, [terms + _plus(b) if visit.settings.bias else terms])
    if question.ask is Ask.CORRECTION:
        step, y = visit.full_step, form.labels(visit.point)[0]
        return _each_field(question, (full(alpha[visit.point]) + _plus(step), full(b) + _plus(step * y)))
    rest = visit.final_rest
    shown = visit.final_terms[:MOST_TERMS] if rest else visit.final_terms
    terms = _sum((signed, written(visit, x)) for signed, x in shown)
    return _each_field(question, [f"{terms} + {written(visit, rest.w, rest.b)}" if rest else terms])
