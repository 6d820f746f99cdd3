"""A question's numbers and its solution. They are written in full, since answers are checked exactly."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from perceptron_app.i18n import tr, tr_count
from perceptron_app.learners.dual import DualWorking
from perceptron_app.learners.registry import presenter_of
from perceptron_app.learners.working import GAIN, GAP, BatchWorking, Working, signed, win_note
from perceptron_app.text.class_marks import class_label
from perceptron_app.text.markup import IN_FULL, large, maths, paragraph, small, solved, strong
from perceptron_engine.base import linear
from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.runs.rule import NO_UNIT, Comparison
from perceptron_engine.teaching.questions import Ask, Field, Question
from perceptron_engine.teaching.questions_by_form import MOST_TERMS, BatchVisit, DualVisit, Visit

_NAME_LETTERS = 12
_ACROSS = 6

full, full_vector = IN_FULL.number, IN_FULL.vector
_MOST_LINES = 6


def equation(name: str, value: str) -> str:
    return maths(f"{name} = {value}")


def written(visit: Visit, x: Vector, bias_input: Fraction = Fraction(1)) -> str:
    """A vector, with the bias input first in the books that put it there."""
    return full_vector((bias_input, *x) if visit.notation.is_augmented else x)


def unit_name(visit: Visit, unit: int) -> str:
    return class_label(visit.run.samples.dataset, visit.form.class_order[unit], _NAME_LETTERS)


def _place(visit: Visit, point: int) -> str:
    """The dual forms keep the bias apart in every book."""
    x = visit.form.x(point)
    return equation(visit.notation.seen(point), full_vector(x) if visit.form.is_dual else written(visit, x))


def _label(visit: Visit, point: int) -> str:
    form, symbol = visit.form, visit.notation.symbols.label
    if form.class_names:
        return maths(f"{symbol} =") + "&nbsp;" + unit_name(visit, form.labels(point).index(1))
    return equation(symbol, form.class_name(point))


def labelled_point(visit: Visit, point: int, gap: str = GAP) -> str:
    return f"{_place(visit, point)},{gap}{_label(visit, point)}"


def subject(visit: Visit) -> str:
    """The point under test, with its class."""
    return small(tr("all the points at once")) if visit.form.is_batch else labelled_point(visit, visit.point)


def _weights(visit: Visit, weights: Weights) -> str:
    symbols = visit.notation.symbols
    html = equation(symbols.w, written(visit, weights.w, weights.b))
    if visit.notation.adds_bias:
        html += GAP + equation(symbols.b, full(weights.b))
    return html


def _line(*parts: str) -> str:
    return paragraph(large(GAP.join(filter(None, parts))))


def _grid(rows: Iterable[Sequence[str]]) -> str:
    body = "".join(
        f"<tr>{''.join(f'<td><nobr>{large(cell)}&nbsp;&nbsp;&nbsp;</nobr></td>' for cell in row)}</tr>"
        for row in rows
    )
    return f'<table cellspacing="0">{body}</table>'


def _constants(visit: Visit, question: Question) -> str:
    """The margin for a test, and η for a correction."""
    if question.ask is Ask.CORRECTION and not (visit.form.rule.gain_formula or visit.form.is_batch):
        return equation(GAIN, full(visit.worked.gains[question.unit or 0]))
    if question.ask is Ask.CORRECTION:
        return equation(visit.notation.symbols.rate, full(visit.step.eta))
    if question.ask in (Ask.TEST, Ask.MISTAKES) and visit.settings.threshold:
        return equation(visit.notation.symbols.margin, full(visit.settings.threshold))
    return ""


def givens(visit: Visit, question: Question) -> str:
    if isinstance(visit, DualVisit):
        return _dual(visit, question)
    if isinstance(visit, BatchVisit):
        return _batch(visit, question)
    if visit.form.class_names:
        return _classes(visit, question)
    score = _found_score(visit) if question.ask in (Ask.TEST, Ask.RATE) else ""
    return _line(_weights(visit, visit.before[0]), score, _constants(visit, question))


def _found_score(visit: Visit, unit: int = 0) -> str:
    return equation(visit.score_name, full(visit.worked.point.scores[unit]))


def _batch(visit: BatchVisit, question: Question) -> str:
    form, html = visit.form, _line(_weights(visit, visit.before[0]), _constants(visit, question))
    sums = [field for each in visit.questions if each.ask is Ask.SUM for field in each.fields]
    if question.ask is Ask.CORRECTION and sums:
        return html + _line(*(equation(each.name, value_text(each.answer)) for each in sums))
    rows, is_of_mistakes = [], question.ask in (Ask.SUM, Ask.CORRECTION)
    for point in visit.points if is_of_mistakes else range(form.count):
        if question.ask is Ask.MISTAKES:
            score = form.scores(visit.before, point)[0]
            rows.append([visit.notation.point(point), form.class_name(point), full(score)])
        elif is_of_mistakes:
            rows.append([_place(visit, point), _label(visit, point)])
        else:
            rows.append([_place(visit, point)])
    if question.ask is Ask.MISTAKES:
        names = ["", visit.notation.symbols.label, visit.notation.score]
        blocks = ([names, *rows[first : first + _ACROSS]] for first in range(0, len(rows), _ACROSS))
        return html + _grid(list(map(maths, row)) for block in blocks for row in zip(*block, strict=True))
    return html + side_by_side(rows, 1 + (len(rows) > 3) + (len(rows) > 6 and question.ask is Ask.SCORE))


def side_by_side(rows: list[list[str]], across: int) -> str:
    starts = range(0, len(rows), across)
    return _grid([cell for row in rows[first : first + across] for cell in row] for first in starts)


def value_text(values: Vector) -> str:
    return full(values[0]) if len(values) == 1 else full_vector(values)


def _classes(visit: Visit, question: Question) -> str:
    unit, units = question.unit, range(len(visit.before))
    if (test := question.test) and test.against != NO_UNIT:
        return _grid(
            [unit_name(visit, each), _found_score(visit, each)] for each in (test.against, test.unit)
        )
    if unit is not None and question.ask is Ask.TEST:
        target = visit.notation.class_name(visit.form.labels(visit.point)[unit])
        label = maths(visit.notation.symbols.label) + f"<sub>{maths('c')}</sub>" + maths(f" = {target}")
        return _line(unit_name(visit, unit), label, _found_score(visit, unit), _constants(visit, question))
    if unit is not None:
        html = _line(unit_name(visit, unit), _weights(visit, visit.before[unit]), _constants(visit, question))
        if winner := visit.worked.winner:
            html += _line(maths(f"{visit.notation.symbols.output} = ") + unit_name(visit, winner.unit))
        return html
    if question.ask is Ask.WINNER:
        rows = [[unit_name(visit, each), _found_score(visit, each)] for each in units]
    else:
        rows = [[unit_name(visit, each), _weights(visit, visit.before[each])] for each in units]
    return side_by_side(rows, 1 + (len(rows) > 4))


def _dual(visit: DualVisit, question: Question) -> str:
    alpha, b = visit.after[0] if question.ask is Ask.FINAL_W else visit.before[0]
    bias = equation(visit.notation.symbols.b, full(b)) if visit.settings.bias else ""
    if question.ask is Ask.MATRIX:
        return side_by_side([[_place(visit, j)] for j in visit.terms], 3)
    if question.ask is Ask.TEST:
        return _line(_found_score(visit), _constants(visit, question))
    if question.ask is Ask.CORRECTION:
        own = equation(question.fields[0].name, full(alpha[visit.point]))
        return _line(own, bias, _constants(visit, question))
    if question.ask is Ask.FINAL_W:
        used, rest = [j for j, value in enumerate(alpha) if value], ""
        if total := visit.final_rest:
            rest = _other_terms(len(used) - MOST_TERMS, written(visit, total.w, total.b))
            used = used[:MOST_TERMS]
        places = [written(visit, visit.form.x(j)) for j in used]
        return _terms(visit, alpha, used, f"{visit.notation.symbols.x}ⱼ", places) + _line(rest)
    if not visit.terms:
        return _line(equation("α", "0"), bias)
    entries = [full(visit.form.gram(j, visit.point)) for j in visit.terms]
    rest = _other_terms(len(visit.other_terms), full(visit.rest)) if visit.other_terms else ""
    index = equation("i", str(visit.point + 1))
    return _terms(visit, alpha, visit.terms, f"{visit.letter}ⱼᵢ", entries) + _line(index, bias, rest)


def _other_terms(count: int, total: str) -> str:
    return tr_count(
        "The other term is {total}.",
        "The other {count:,} terms add up to {total}.",
        count,
        total=maths(total),
    )


def _terms(visit: DualVisit, alpha: Vector, points: list[int], name: str, values: list[str]) -> str:
    """A column for each point: its α, its label as ±1, and what those multiply."""
    rows = [
        ["j", *(str(j + 1) for j in points)],
        ["αⱼ", *(full(alpha[j]) for j in points)],
        [f"{visit.notation.signed_label}ⱼ", *("+1" if visit.form.labels(j)[0] > 0 else "−1" for j in points)],
        [name, *values],
    ]
    if visit.settings.zero_one:
        rows[2][0] += f" = 2{visit.notation.symbols.label}ⱼ − 1"
    return _grid([maths(cell) for cell in row] for row in rows)


def worked(visit: Visit, question: Question) -> str:
    working = presenter_of(visit.settings).working(visit.run, visit.step, digits=IN_FULL)
    lines = [_named(visit, question.unit, line) for line in _lines(visit, question, working)]
    if len(lines) > _MOST_LINES:
        return side_by_side([[line] for line in lines], 2)
    return "".join(paragraph(large(line)) for line in lines)


def _named(visit: Visit, unit: int | None, line: str) -> str:
    return line if unit is None else unit_name(visit, unit) + GAP + line


def _each_field(question: Question, terms: Iterable[str]) -> list[str]:
    pairs = zip(question.fields, terms, strict=False)
    return [solved(f"{field.name} = {each}", value_text(field.answer)) for field, each in pairs]


def _lines(visit: Visit, question: Question, working: Working[Any]) -> list[str]:
    match question.ask:
        case Ask.MATRIX | Ask.SCORE | Ask.FINAL_W if isinstance(visit, DualVisit):
            assert isinstance(working, DualWorking)
            return _dual_lines(visit, question, working)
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


def _dual_lines(visit: DualVisit, question: Question, working: DualWorking[Any]) -> list[str]:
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
