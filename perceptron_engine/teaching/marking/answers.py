"""A table's cells become the rows that a student meant."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from perceptron_engine.base.numerals import plain_characters
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.tables.layout import filled_width
from perceptron_engine.tables.table import Row, listed
from perceptron_engine.teaching.hand_forms import HandForm

from . import cells as reading
from .answer_table import AnswerTable
from .headings import VALUES, Holds, Role, role_of, roles_by_heading, roles_by_shape, unit_called
from .reasons import MAX_STEPS, AnswerReason
from .values import Answer, Reading, ValueReader

_OPENS_A_RESULT = re.compile(
    r"^(?:\b(?:final(?:ly)?|answer|result|weights|so|thus|hence|therefore)\b|最终|结果|答案|所以|因此|[∴:,\s])*",
    re.IGNORECASE,
)
_PLACES_OF_START = (Holds.COUNTER, Holds.POINT, Holds.OTHER)


class Answers(NamedTuple):
    rows: list[Answer]
    unread_lines: tuple[int, ...]
    """They hold numbers, and nothing in them is marked."""


def readings(table: AnswerTable, form: HandForm) -> Iterator[Reading]:
    """The book's own comes first."""
    is_first = form.notation.is_augmented and not form.is_dual
    columns = [at for at, heading in enumerate(table.header) if role_of(heading, form).holds in VALUES]
    first = min(columns, default=1)
    cells = [cell for _, row in table.body for cell in row[first:]]
    for brackets_mean_minus in (False, True):
        for is_bias_first in (is_first, not is_first) if form.settings.bias else (False,):
            yield Reading(is_bias_first, brackets_mean_minus)
        if not reading.may_bracket_negatives(cells):
            return


def read_answers(table: AnswerTable, form: HandForm, way: Reading) -> Answers:
    if len(table.body) > MAX_STEPS * len(form.start) + len(form.start):
        raise Refusal(AnswerReason.MANY_ROWS, name=table.name)
    if table.header:
        roles = roles_by_heading(table.header, table.body, form, table.name, way.is_bias_first)
    else:
        roles = roles_by_shape(table.body, form, table.name, way.is_bias_first)
    reader, answers = _RowReader(roles, form, table.name, way), list[Answer]()
    passed_over: list[Row] = []
    for line, cells in table.body:
        if not any(cells):
            continue
        answer = reader.read(line, cells, is_first=not answers or answers[-1].is_start)
        if answer is None:
            passed_over.append((line, cells))
        elif answers and reader.has(Holds.CLASS) and _continues(answers[-1], answer):
            answers[-1].values |= answer.values
        else:
            answers.append(answer)
    unread = set(table.unread_lines)
    for line, cells in passed_over:
        if answers and line > answers[-1].line and (result := reader.result(line, cells)):
            answers.append(result)
        elif reader.holds_numbers(cells):
            unread.add(line)
    unread |= {answer.line for answer in answers if answer.has_unread_values}
    return Answers(answers, tuple(sorted(unread)))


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
    def __init__(self, roles: list[Role], form: HandForm, name: str, way: Reading) -> None:
        self._roles, self._form, self._name = roles, form, name
        self._values = ValueReader(form, way, self.has(Holds.B))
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
        is_row_zero = not cells[0].strip("0(), ") or reading.step_number(cells[0]) == "0"
        may_be_start = is_start or (is_first and is_row_zero)
        pairs = list(zip(self._roles, self._fitted(cells, may_be_start), strict=False))

        def under(holds: Holds) -> str:
            return next((cell for role, cell in pairs if role.holds is holds), "")

        answer = Answer(line, says_mistake=reading.verdict_in(under(Holds.VERDICT)))
        answer.counter = reading.step_number(under(Holds.COUNTER)) or reading.plain_key(under(Holds.COUNTER))
        answer.names_zero = under(Holds.POINT) == "0"
        filled = [pair for pair in pairs if pair[0].holds in VALUES and not reading.says_nothing(pair[1])]
        if not any(cell for role, cell in pairs if role.holds in (*VALUES, Holds.VERDICT)):
            return None
        try:
            answer.points = self._points(pairs) if not is_start else []
            unit = self._unit(under(Holds.CLASS)) if filled else 0
            for role, cell in filled:
                self._values.take(answer, role, cell, unit)
        except Refusal as refusal:
            raise self._refusal(refusal.reason, **refusal.details) from None
        answer.is_start = is_start or (is_first and not answer.points and answer.counter == "0")
        is_closing = any(map(reading.closes_the_table, (under(Holds.COUNTER), under(Holds.POINT))))
        answer.is_result = is_closing and not answer.points and not is_first and not self._form.class_names
        return answer

    def holds_numbers(self, cells: list[str]) -> bool:
        """More than those that number the row and its point."""
        placing = [at for at, role in enumerate(self._roles) if role.holds in (Holds.COUNTER, Holds.POINT)]
        return reading.holds_numbers(
            cell for at, cell in enumerate(cells) if at not in placing or not reading.step_number(cell)
        )

    def _result_parts(self, cells: list[str]) -> list[tuple[Role, str]]:
        """The values on a line like "Answer: w = 2x₁ − 5x₃ = (1, 1), b = −3". Empty for any other line."""
        if self._form.class_names:
            return []
        if role_of(cells[0], self._form).holds in VALUES and "=" not in cells[0]:
            cells = [cells[0], "=", *cells[1:]]
        text = _OPENS_A_RESULT.sub("", plain_characters(" ".join(cells)))
        labelled, parts = reading.labelled_parts(text), list[tuple[Role, str]]()
        for label, value in labelled if labelled and text.startswith(labelled[0][0]) else ():
            if (role := role_of(label, self._form)).holds in VALUES:
                parts.append((role, f"{label} = {value}"))
            elif parts and not reading.is_value(parts[-1][1]):
                parts[-1] = (parts[-1][0], value)
            else:
                return []
        return parts if all(reading.is_value(value) for _, value in parts) else []

    def result(self, line: int, cells: list[str]) -> Answer | None:
        """The final weights, written out under the table."""
        if not (parts := self._result_parts(cells)):
            return None
        answer = Answer(line, is_result=True)
        try:
            for role, text in parts:
                self._values.take(answer, role, text, 0)
        except Refusal:
            return None
        return answer

    def _is_remark(self, cells: list[str]) -> bool:
        """Words that are no step. A separator may have cut a sentence into cells."""
        if filled_width(cells) == 1:
            if (found := reading.count_of_numbers(cells[0])) > len(self._form.start[0].w) + 1:
                raise self._refusal(AnswerReason.OTHER_SEPARATOR, found=found)
            return True
        pairs = list(zip(self._roles, cells, strict=False))
        opening = takewhile(lambda pair: pair[0].holds not in VALUES, pairs)
        if any(cell for _, cell in opening) and self._result_parts(cells):
            return True
        values = [cell for role, cell in pairs if role.holds in VALUES and not reading.says_nothing(cell)]
        numbers, columns = sum(map(reading.is_value, values)), sum(r.holds in VALUES for r in self._roles)
        has_values = 2 * numbers > len(values)
        if self._roles[0].holds is Holds.POINT and not self._is_point(cells[0]) and numbers < min(2, columns):
            return True
        if reading.closes_the_table(cells[0]) and not has_values:
            return True
        last = cells[filled_width(cells) - 1]
        is_sentence = last.endswith((".", "。"))
        is_numbered = reading.step_number(cells[0]) or reading.plain_key(cells[0]) in reading.START_WORDS
        if self._has_working_with_gaps and cells[0]:  # The key ends with the scores and a sentence.
            is_words = is_sentence and not reading.is_value(last) and not has_values
            if is_words or (not is_numbered and len(cells) != len(self._roles)):
                return True
        if is_numbered or reading.count_of_numbers(cells[0]) or self._is_point(cells[0]):
            return False
        has_point = any(self._is_point(cell) for role, cell in pairs if role.holds is Holds.POINT)
        return not has_values or (is_sentence and not has_point)

    def _is_point(self, cell: str) -> bool:
        """Or a way of saying that there is none."""
        return reading.points_in(cell, self._form) is not None

    def _fitted(self, cells: list[str], may_be_start: bool) -> list[str]:
        """Between spaces an empty cell vanishes, so the start and the key's rows are read from the end."""
        width, found = len(self._roles), filled_width(cells)
        columns = [at for at, role in enumerate(self._roles) if role.holds in VALUES]
        is_shifted = len(cells) < width or (found > width and self._form.is_batch)
        if (
            self._has_working_with_gaps
            and is_shifted
            and reading.step_number(cells[0])
            and found > len(columns) + 1
        ):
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
