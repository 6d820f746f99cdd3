"""Each question's solution: the step's own working, with every digit."""

from collections.abc import Iterable
from typing import Any

from perceptron_app.i18n import tr
from perceptron_app.learners.dual import DualWorking
from perceptron_app.learners.registry import presenter_of
from perceptron_app.learners.working import BatchWorking, Working, signed, win_note
from perceptron_app.text.markup import IN_FULL, maths, paragraph, solved, strong
from perceptron_engine.base import linear
from perceptron_engine.runs.rule import Comparison
from perceptron_engine.teaching.questions import Ask, Field, Question
from perceptron_engine.teaching.questions_by_form import MOST_TERMS, DualVisit, Visit

from .givens import GAP, full, side_by_side, unit_name, value_text, written

_MOST_LINES = 6


def worked(visit: Visit, question: Question) -> str:
    working = presenter_of(visit.settings).working(visit.run, visit.step, digits=IN_FULL)
    lines = [_named(visit, question.unit, line) for line in _lines(visit, question, working)]
    if len(lines) > _MOST_LINES:
        return side_by_side([[line] for line in lines], 2)
    return "".join(paragraph(f"<big>{line}</big>") for line in lines)


def _named(visit: Visit, unit: int | None, line: str) -> str:
    return line if unit is None else unit_name(visit, unit) + GAP + line


def _each_field(question: Question, terms: Iterable[str]) -> list[str]:
    pairs = zip(question.fields, terms, strict=False)
    return [solved(f"{field.name} = {each}", value_text(field.answer)) for field, each in pairs]


def _lines(visit: Visit, question: Question, working: Working[Any]) -> list[str]:
    match question.ask:
        case Ask.MATRIX | Ask.SCORE | Ask.FINAL_W if isinstance(visit, DualVisit):
            assert isinstance(working, DualWorking)
            return _dual(visit, question, working)
        case Ask.SCORE:
            return [_score(visit, field, place, working) for place, field in enumerate(question.fields)]
        case Ask.TEST if test := question.test:
            verdict = tr("A mistake") if test.is_mistake else tr("No mistake")
            return [f"{_test(test, working)}{GAP}<b>{verdict}</b>"]
        case Ask.WINNER if winner := visit.worked.winner:
            return [f"{unit_name(visit, winner.unit)} <b>{win_note(winner)}</b>"]
        case Ask.MISTAKES:
            name, points = visit.notation.point, visit.points
            tests = [
                maths(f"{name(point)}:") + GAP + _test(test, working)
                for point in points[:MOST_TERMS]
                for test in visit.worked_on(point).comparisons
            ]
            names = strong(", ".join(map(name, points)) or "–")
            return [*tests, tr("Mistakes ({count:,}): {points}", count=len(points), points=names)]
        case Ask.RATE:
            return [working.rate(full(linear.dot(working.x, working.x) + visit.settings.bias))]
        case Ask.SUM if isinstance(working, BatchWorking):
            return _each_field(question, map(working.summed, (working.places(), ["1"] * len(visit.points))))
    return working.changes(visit.form.class_order[question.unit or 0])


def _score(visit: Visit, field: Field, place: int, working: Working[Any]) -> str:
    score = value_text(field.answer)
    if visit.form.is_batch:
        return maths(f"{field.name}:") + GAP + solved(working.score_terms(x=visit.form.x(place)), score)
    if field.unit is None:
        return solved(f"{field.name} = {working.score_terms()}", score)
    return _named(visit, field.unit, solved(working.score_terms(visit.form.class_order[field.unit]), score))


def _test(test: Comparison, working: Working[Any]) -> str:
    """From the score, which the student has just found."""
    found, notation = full(test.value), working.notation
    if test.label:
        found = f"{signed(test.label, IN_FULL.factor(test.label * test.value))} = {found}"
    elif test.output:
        found = (
            f"{found} {test.relation} 0" if test.value else f"{notation.diagram.net or notation.score} = 0"
        )
    return maths(found + working.conclusion(test))


def _dual(visit: DualVisit, question: Question, working: DualWorking[Any]) -> list[str]:
    def entry(i: int, j: int) -> str:
        terms = presenter_of(visit.settings).matrix.terms(visit.form.x(i), visit.form.x(j), IN_FULL)
        return solved(f"{visit.entry_name(i, j)} = {terms}", full(visit.form.gram(i, j)))

    if question.ask is Ask.MATRIX and visit.has_whole_matrix:
        return [entry(0, 1), *(solved(field.name, value_text(field.answer)) for field in question.fields)]
    if question.ask is Ask.MATRIX:
        return [entry(*cell) for (cell,) in visit.cells]
    if question.ask is Ask.SCORE:
        used = [j for j in visit.terms if visit.before[0].w[j]]
        return _each_field(
            question, [working.alpha_terms(used, IN_FULL.plus(visit.rest) if visit.other_terms else "")]
        )
    rest = visit.final_rest
    shown = visit.final_terms[:MOST_TERMS] if rest else visit.final_terms
    terms = IN_FULL.sum((multiple, written(visit, x)) for multiple, x in shown)
    return _each_field(question, [f"{terms} + {written(visit, *rest)}" if rest else terms])
