"""A sheet's two tables: the points, with any matrix, and a row for each update."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from html import escape

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.text.markup import maths, number, shortened, vector
from perceptron_engine.runs.run import AnyRun, Stop
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.teaching.hand_forms import DualForm, HandForm, State, point_heading, value_columns

from .grid import Cell, Row, Table, mark_of

_MOST_POINT_COLUMNS = 8
_NAME_LETTERS = 24


def _head(text: str, span: int = 1) -> Cell:
    return Cell(escape(text), span, is_markup=True, is_shaded=True)


def _formula(text: str, span: int = 1) -> Cell:
    return Cell(maths(text), span, is_markup=True, is_shaded=True)


def _class_names(form: HandForm) -> list[str]:
    return [shortened(name, _NAME_LETTERS) for name in form.class_names]


def points_table(form: HandForm, is_key: bool) -> Table:
    notation, points = form.notation, range(form.count)
    head = [_head(tr("point")), _formula(notation.symbols.x), _formula(notation.symbols.label)]
    table = Table([1, max(2, 0.7 * form.samples.features), 2 if form.class_names else 1.25], [head])
    for point in points:
        x, label = form.x(point), shortened(form.class_name(point), _NAME_LETTERS)
        if notation.is_augmented and not form.is_dual:
            x = (Fraction(1), *x)
        name = Cell(maths(notation.point(point)), is_markup=True)
        table.rows.append([name, Cell(vector(x, len(x))), Cell(f"{mark_of(form, point)} {label}")])
    if isinstance(form, DualForm):
        matrix = presenter_of(form.settings).matrix
        name = Cell(f"{matrix.name} {matrix.caption}", is_markup=True)
        table.heads.insert(0, [_head(tr("The points"), 3), name._replace(span=form.count, is_shaded=True)])
        table.shares += [1.15] * form.count
        head += [_formula(notation.point(point)) for point in points]
        for i, row in enumerate(table.rows):
            row += [Cell(number(form.gram(i, j)) if is_key else "") for j in points]
    return table


class Updates:
    """The working on the left, and on the right the columns of the answer table."""

    def __init__(self, form: HandForm) -> None:
        self._form, self._columns = form, value_columns(form)
        self._shows_rate = form.settings.chooses_its_rate or form.settings.rate_varies
        self._tests_each_point = not form.class_names and form.count <= _MOST_POINT_COLUMNS
        groups, names, shares = self._working_heads()
        self._working_count = len(names)
        answer_groups, answer_names = self._answer_heads()
        point_share = max(1.2, 0.35 * form.count) if form.is_batch else 1.15
        self._shares = [0.9, *shares, point_share, *[1] * len(self._columns)]
        self._heads = [
            [Cell(is_shaded=True), *groups, *answer_groups],
            [_head(tr("update")), *names, *answer_names],
        ]

    def table(self, rows: list[Row]) -> Table:
        return Table(self._shares, self._heads, rows, framed_from=1 + self._working_count)

    def start_row(self) -> Row:
        cells = [Cell(tr("start")), Cell(span=self._working_count), Cell(), *self._values(self._form.start)]
        return [cell._replace(is_shaded=True) for cell in cells]

    def empty_row(self, update: int) -> Row:
        return [Cell(str(update)), *[Cell()] * (len(self._shares) - 1)]

    def worked_rows(self, run: AnyRun) -> Iterator[Row]:
        """After a run that converges, a last row shows that every point passes."""
        form, state, last_visit = self._form, self._form.start, 0
        for update in range(1, run.updates + 1):
            visit = run.place(Unit.UPDATE, update)
            points = run.visited(visit).tolist()
            tested = {int(run.visited(each)[0]) for each in range(last_visit + 1, visit + 1)}
            if form.is_batch:
                tested = set(range(form.count))
            working = self._tests(state, tested, points) + self._correction(state, points)
            if self._shows_rate:
                working.append(Cell(number(run.rate_at(visit))))
            state, last_visit = form.state_of(run, update), visit
            corrected = Cell(" ".join(str(point + 1) for point in points))
            yield [Cell(str(update)), *working, corrected, *self._values(state)]
        if run.stop is Stop.CONVERGED:
            tests = self._tests(state, set(range(form.count)), []) if self._tests_each_point else []
            rest = [Cell()] * (self._working_count - len(tests))
            yield [Cell(), *tests, *rest, Cell(tr("No point is a mistake."), 1 + len(self._columns))]

    def _values(self, state: State) -> Row:
        return [Cell(number(column.value(state))) for column in self._columns]

    def _working_heads(self) -> tuple[Row, Row, list[float]]:
        form, notation = self._form, self._form.notation
        tested = presenter_of(form.settings).tested(form.first_visit.tests_margin)
        if form.class_names:
            names = [*map(_head, _class_names(form)), _head(tr("add to")), _head(tr("take from"))]
            groups = [_head(tr("scores"), len(form.class_names)), _head(tr("corrections"), 2)]
            shares = [1] * len(form.class_names) + [1.4, 1.4]
        elif self._tests_each_point:
            names = [_formula(notation.point(point)) for point in range(form.count)]
            groups, shares = [_formula(tested, form.count)], [1] * form.count
        else:
            groups, names, shares = [_head(tr("working"))], [_formula(tested)], [2]
        if form.is_batch:
            sums = [f"Σ {notation.sign}{notation.symbols.x}"]
            shares.append(max(2, 0.8 * form.samples.features))
            if notation.has_separate_bias:
                sums.append(f"Σ {notation.sign}")
                shares.append(1.2)
            groups.append(_head(tr("sum of the mistakes"), len(sums)))
            names += map(_formula, sums)
        if self._shows_rate:
            groups.append(_head(tr("rate")))
            names.append(_formula(notation.symbols.rate))
            shares.append(1)
        return groups, names, shares

    def _answer_heads(self) -> tuple[Row, Row]:
        form = self._form
        names = [_head(tr(point_heading(form)))]
        names += [_formula(column.symbol.partition("[")[0]) for column in self._columns]
        groups = [_head(tr("mistakes") if form.is_batch else tr("mistake"))]
        if form.class_names:
            each = len(self._columns) // len(form.class_names)
            return groups + [_head(name, each) for name in _class_names(form)], names
        return [*groups, _head(tr("after the update"), len(self._columns))], names

    def _tests(self, state: State, tested: set[int], corrected: Sequence[int]) -> Row:
        form = self._form
        if form.class_names:
            return [Cell(number(score)) for score in form.scores(state, corrected[0])]
        if not self._tests_each_point:
            return [Cell(", ".join(self._tested_value(state, point) for point in corrected))]
        return [
            Cell(self._tested_value(state, point), is_bold=point in corrected) if point in tested else Cell()
            for point in range(form.count)
        ]

    def _tested_value(self, state: State, point: int) -> str:
        return number(self._form.worked(state, point).tested)

    def _correction(self, state: State, points: Sequence[int]) -> Row:
        form = self._form
        if form.class_names:
            gains, names = form.worked(state, points[0]).gains, _class_names(form)
            sides = ([names[unit] for unit in sorted(gains) if side * gains[unit] > 0] for side in (1, -1))
            return [Cell(", ".join(side) or "–") for side in sides]
        if not form.is_batch:
            return []
        w, b = form.samples.signed_sum(np.array(points))
        if form.notation.is_augmented:
            w = (b, *w)
        total = Cell(vector(w, len(w)))
        return [total, Cell(number(b))] if form.notation.has_separate_bias else [total]
