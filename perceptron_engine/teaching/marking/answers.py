"""A table's cells become the rows that a student meant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import zip_longest

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.rules import Vector, Weights
from perceptron_engine.tables.cells import tidy, word_key
from perceptron_engine.tables.layout import COMMENT_MARKS, filled_width, is_blank
from perceptron_engine.tables.reasons import listed
from perceptron_engine.tables.table import Row
from perceptron_engine.teaching.hand_forms import HandForm, State

from . import cells as reading
from .headings import VALUES, Holds, Role, is_header, role_of, roles_by_heading, roles_by_shape, unit_called
from .reasons import MAX_STEPS, AnswerReason

_TITLE_ROWS = 80
_PLACES_OF_START = (Holds.COUNTER, Holds.POINT, Holds.OTHER)


@dataclass
class Answer:
    """One row. A value that it leaves blank stays as it was."""

    line: int
    points: list[tuple[int, ...]] = field(default_factory=list)
    """For each point that it names, those that can be meant: two points may lie in one place."""
    values: dict[tuple[int, int | None], Fraction] = field(default_factory=dict)
    """By unit and place in w or α. The place of b is None."""
    says_mistake: bool | None = None
    counter: str = ""
    is_start: bool = False
    names_zero: bool = False
    """Its point is written as 0, which may also mean none."""

    def state_after(self, before: State) -> State:
        return tuple(
            Weights(
                tuple(self.values.get((unit, entry), old) for entry, old in enumerate(w)),
                self.values.get((unit, None), b),
            )
            for unit, (w, b) in enumerate(before)
        )


@dataclass(frozen=True)
class AnswerTable:
    name: str
    header: list[str]
    """Empty if it has none."""
    body: list[Row]


def answer_table(rows: Sequence[Row], name: str, form: HandForm) -> AnswerTable:
    """Without titles, comments, blank rows, empty margins or repeats of the header."""
    kept = [(line, [tidy(cell) for cell in cells]) for line, cells in rows if not is_blank(cells)]
    margin = min(
        (next(at for at, cell in enumerate(cells) if cell) for _, cells in kept if any(cells)), default=0
    )
    kept = [(line, cells[margin:]) for line, cells in kept if any(cells)]
    headers = [at for at, (_, cells) in enumerate(kept[:_TITLE_ROWS]) if _heads(cells, form)]
    at = max(headers, key=lambda at: _clarity(kept[at][1], form), default=None)
    if at is None and is_header([cells[0] for _, cells in kept[:_TITLE_ROWS]], form):
        return _turned(kept, name)
    header = [] if at is None else _uncommented(kept[at][1])
    body = [row for row in kept[0 if at is None else at + 1 :] if not _is_comment(row[1])]
    if header[:1] == ["#"] and all(len(cells) < len(header) for _, cells in body):
        header = header[1:]
    if not header:
        width = max((filled_width(cells) for _, cells in body), default=0)
        body = [(line, cells[:width]) for line, cells in body if filled_width(cells) > 1]
    return AnswerTable(name, header, [row for row in body if _uncommented(row[1]) != header])


def _heads(cells: list[str], form: HandForm) -> bool:
    cells = _uncommented(cells)
    return is_header(cells, form) and any(role_of(cell, form).holds in VALUES for cell in cells)


def _clarity(cells: list[str], form: HandForm) -> int:
    """A sentence about w and b, cut at its spaces, scores lower than the header under it."""
    return sum(-1 if role_of(cell, form).holds is Holds.OTHER else 1 for cell in cells if cell)


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(COMMENT_MARKS) and not cells[0][1:2].isdigit()


def _uncommented(cells: list[str]) -> list[str]:
    """NumPy writes its header as a comment."""
    if cells[0] == "#" or not _is_comment(cells):
        return cells
    return [cells[0].lstrip("#%/ "), *cells[1:]]


def _turned(rows: list[Row], name: str) -> AnswerTable:
    """A table with a column for each update, as Li Hang prints the dual form. Columns count as its lines."""
    header, *body = map(list, zip_longest(*(cells for _, cells in rows if len(cells) > 1), fillvalue=""))
    return AnswerTable(name, header, [(line, cells) for line, cells in enumerate(body, 2) if any(cells)])


def read_answers(table: AnswerTable, form: HandForm, is_bias_first: bool) -> list[Answer]:
    """`is_bias_first` settles the place of b where no heading does."""
    if len(table.body) > MAX_STEPS * len(form.start) + len(form.start):
        raise Refusal(AnswerReason.MANY_ROWS, name=table.name)
    if table.header:
        roles = roles_by_heading(table.header, table.body, form, table.name)
    else:
        roles = roles_by_shape(table.body, form, table.name, is_bias_first)
    reader, answers = _RowReader(roles, form, table.name, is_bias_first), list[Answer]()
    for line, cells in table.body:
        answer = reader.read(line, cells, is_first=not answers or answers[-1].is_start)
        if answer is None:
            continue
        if answers and reader.has(Holds.CLASS) and _continues(answers[-1], answer):
            answers[-1].values |= answer.values
        else:
            answers.append(answer)
    return answers


def _continues(earlier: Answer, answer: Answer) -> bool:
    """Whether a line gives another class's weights for the same update."""
    is_same_update = answer.counter in ("", earlier.counter) and answer.points in ([], earlier.points)
    return is_same_update and not earlier.values.keys() & answer.values.keys()


def _has_working_with_gaps(roles: list[Role]) -> bool:
    """As on the printed key: k, several columns of working, the point and the values."""
    values = sum(role.holds in VALUES for role in roles)
    opening = [role.holds for role in roles[:-values]]
    is_framed = opening[:1] == [Holds.COUNTER] and opening[-1] is Holds.POINT
    return is_framed and len(opening) >= 4 and not set(opening) & set(VALUES)


class _RowReader:
    def __init__(self, roles: list[Role], form: HandForm, name: str, is_bias_first: bool) -> None:
        self._roles, self._form, self._name, self._is_bias_first = roles, form, name, is_bias_first
        self._vector = Holds.ALPHA if form.is_dual else Holds.W
        self._line = 0
        self._has_working_with_gaps = _has_working_with_gaps(roles)

    def has(self, holds: Holds) -> bool:
        return any(role.holds is holds for role in self._roles)

    def _refusal(self, reason: Reason, **details: object) -> Refusal:
        return Refusal(reason, "", **details | {"name": self._name, "line": self._line})

    def read(self, line: int, cells: list[str], is_first: bool) -> Answer | None:
        """None for a remark, or a row that was not filled in."""
        self._line = line
        if self._is_remark(cells):
            return None
        words = [
            cell for role, cell in zip(self._roles, cells, strict=False) if role.holds in _PLACES_OF_START
        ]
        is_start = is_first and any(reading.plain_key(cell) in reading.START_WORDS for cell in words)
        may_be_start = is_start or (is_first and not cells[0].strip("0(), "))
        pairs = list(zip(self._roles, self._fitted(cells, may_be_start), strict=False))

        def under(holds: Holds) -> str:
            return next((cell for role, cell in pairs if role.holds is holds), "")

        answer = Answer(line, says_mistake=reading.verdict_in(under(Holds.VERDICT)))
        answer.counter = reading.plain_key(under(Holds.COUNTER))
        answer.names_zero = under(Holds.POINT) == "0"
        filled = [pair for pair in pairs if pair[0].holds in VALUES and not reading.says_nothing(pair[1])]
        if not any(cell for role, cell in pairs if role.holds in (*VALUES, Holds.VERDICT)):
            return None
        try:
            answer.points = self._points(pairs) if not is_start else []
            unit = self._unit(under(Holds.CLASS)) if filled else 0
            for role, cell in filled:
                answer.values.update(self._values(role, cell, unit, answer.points))
        except Refusal as refusal:
            raise self._refusal(refusal.reason, **refusal.details) from None
        answer.is_start = is_start or (is_first and not answer.points and answer.counter == "0")
        return answer

    def _is_remark(self, cells: list[str]) -> bool:
        """A sentence under the table, which a separator may have cut into words."""
        if self._has_working_with_gaps and cells[0]:
            is_numbered = cells[0].isdecimal() or reading.plain_key(cells[0]) in reading.START_WORDS
            is_sentence = cells[-1].endswith((".", "。")) and not reading.count_of_numbers(cells[-1])
            if is_sentence or (not is_numbered and len(cells) != len(self._roles)):
                return True
        if reading.count_of_numbers(cells[0]) or reading.points_in(cells[0], self._form) is not None:
            return False
        if self._roles[0].holds in (Holds.STUDENT, Holds.NAME, Holds.CLASS, Holds.OTHER):
            return filled_width(cells) == 1
        values = [cell for role, cell in zip(self._roles, cells, strict=False) if role.holds in VALUES]
        is_sentence = cells[filled_width(cells) - 1].endswith((".", "。"))
        return is_sentence or not any(map(reading.count_of_numbers, values))

    def _fitted(self, cells: list[str], may_be_start: bool) -> list[str]:
        """Between spaces an empty cell vanishes, so the start and the key's rows are read from the end."""
        width, found = len(self._roles), filled_width(cells)
        columns = [at for at, role in enumerate(self._roles) if role.holds in VALUES]
        is_shifted = len(cells) < width or (found > width and self._form.is_batch)
        if self._has_working_with_gaps and is_shifted and cells[0].isdecimal() and found > len(columns) + 1:
            point = "" if self._form.is_batch else cells[found - len(columns) - 1]
            gaps = [""] * (width - len(columns) - 2)
            return [cells[0], *gaps, point, *cells[found - len(columns) : found]]
        if any(map(reading.count_of_numbers, cells[width:])):
            raise self._refusal(AnswerReason.UNEVEN, found=found, expected=width)
        if len(cells) > columns[-1]:
            return cells
        opening, values = cells[: -len(columns)], cells[-len(columns) :]
        if may_be_start and len(values) == len(columns) and all(map(reading.count_of_numbers, values)):
            placed = dict(enumerate(opening)) | dict(zip(columns, values, strict=True))
            return [placed.get(at, "") for at in range(width)]
        if found <= columns[0] or reading.verdict_in(cells[found - 1]) is False:
            return cells
        raise self._refusal(AnswerReason.UNEVEN, found=len(cells), expected=width)

    def _points(self, pairs: list[tuple[Role, str]]) -> list[tuple[int, ...]]:
        form = self._form
        named = [cell for role, cell in pairs if role.holds is Holds.POINT]
        placed = sorted((role.entry, cell) for role, cell in pairs if role.holds is Holds.COORDINATE and cell)
        text = named[0] if named else ""
        if not named and placed:
            text = f"({'; '.join(cell for _, cell in placed)})"
        points = reading.points_in(text, form)
        if points is None:
            raise self._refusal(AnswerReason.NO_SUCH_POINT, text=text[:40], count=form.count)
        if len(points) > 1 and not form.is_batch:
            raise self._refusal(AnswerReason.ONE_POINT)
        return points

    def _unit(self, name: str) -> int:
        unit = unit_called(name, self._form) if self.has(Holds.CLASS) else 0
        if unit is None:
            classes = listed(self._form.class_names)
            raise self._refusal(AnswerReason.NO_SUCH_CLASS, text=name[:40], classes=classes)
        return unit

    def _values(
        self, role: Role, cell: str, unit: int, points: list[tuple[int, ...]]
    ) -> Iterator[tuple[tuple[int, int | None], Fraction]]:
        unit = unit if role.unit is None else role.unit
        if parts := reading.labelled_parts(cell):
            for label, text in parts:
                named = role_of(label, self._form)
                if named.holds is Holds.W and named.entry == -1:
                    named = Role(Holds.B, None, named.unit)
                if named.holds not in VALUES or (named.entry or 0) >= len(self._form.start[0].w):
                    raise self._refusal(AnswerReason.NOT_A_NUMBER, text=cell[:40])
                yield from self._values(named, text, unit, points)
            return
        if role.holds not in (self._vector, Holds.B, Holds.WEIGHTS):
            yield from self._bias_beside_alpha(role, cell)
            return
        length, is_single = len(self._form.start[0].w), role.holds is Holds.B or role.entry is not None
        if is_single and length > 1:
            cell = reading.with_leading_minus(cell)
        numbers = reading.numbers_in(cell)
        if is_single:
            if len(numbers) != 1:
                raise self._refusal(AnswerReason.NOT_A_NUMBER, text=cell[:40])
            yield (unit, role.entry), numbers[0]
        elif self._form.is_dual and len(numbers) == 1:  # The log gives only the α that changed.
            yield from (((unit, meant[0]), numbers[0]) for meant in points)
        else:
            if word_key(cell) == "0":
                numbers *= length
            elif len(numbers) == 1 < length:  # "3,3" reads as one number with a decimal comma.
                numbers = reading.numbers_in(f"({cell})")
            yield from self._spread(role, cell, numbers, unit)

    def _spread(
        self, role: Role, cell: str, numbers: Vector, unit: int
    ) -> Iterator[tuple[tuple[int, int | None], Fraction]]:
        places: list[int | None] = list(range(len(self._form.start[0].w)))
        lacks_b = self._form.settings.bias and not self.has(Holds.B)
        if len(numbers) == len(places) + 1 and lacks_b:
            places.insert(0 if self._is_bias_first else len(places), None)
        if len(numbers) != len(places):
            raise self._refusal(AnswerReason.VECTOR_LENGTH, text=cell[:40], expected=len(places))
        yield from (((unit, place), number) for place, number in zip(places, numbers, strict=True))

    def _bias_beside_alpha(self, role: Role, cell: str) -> Iterator[tuple[tuple[int, int | None], Fraction]]:
        """A dual table may show w too, and in some books b is only found at the front of it."""
        if role == Role(Holds.W) and not self.has(Holds.B) and self._form.settings.bias:
            numbers = reading.numbers_in(cell)
            if len(numbers) > self._form.samples.features:
                yield (0, None), numbers[0 if self._form.notation.is_augmented else -1]
