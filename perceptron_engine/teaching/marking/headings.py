"""What each column of an answer table holds, from its heading or else from its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.tables.cells import class_key
from perceptron_engine.tables.table import Row
from perceptron_engine.teaching.hand_forms import HandForm, answer_header, value_columns

from .cells import (
    count_of_numbers,
    is_point_name,
    is_value,
    labelled_parts,
    plain_key,
    says_nothing,
    step_number,
    verdict_in,
)
from .reasons import AnswerReason


class Holds(Enum):
    OTHER = auto()
    """Working, such as the score. It is not marked."""
    STUDENT = auto()
    NAME = auto()
    COUNTER = auto()
    POINT = auto()
    COORDINATE = auto()
    VERDICT = auto()
    CLASS = auto()
    W = auto()
    ALPHA = auto()
    B = auto()
    WEIGHTS = auto()
    """w or α, and b, in one cell."""


class Role(NamedTuple):
    holds: Holds
    entry: int | None = None
    """The place in w, α or x, from 0. None for the whole vector."""
    unit: int | None = None
    """None where there is only one, or a column names the class."""


VALUES = (Holds.W, Holds.ALPHA, Holds.B, Holds.WEIGHTS)
_WORDS = {
    Holds.STUDENT: "student id studentid studentnumber studentno exercise 学号 学生 练习",
    Holds.NAME: "name studentname 姓名 名字 名称",
    Holds.COUNTER: "k step update visit iteration "
    "更新次数 检验 迭代次数 迭代 次数 步 步骤 更新 访问 序号 编号",
    Holds.POINT: "point points i x p xi sample mistakes misclassifiedpoint 点 误分类点 误分点 样本 样本点",
    Holds.VERDICT: "mistake amistake wrong misclassified 误分类 是否误分类 误分类吗 是误分类点吗",
    Holds.CLASS: "class unit 类 类别",
    Holds.W: "w ŵ weight weights weightvector 权值 权重 权值向量",
    Holds.ALPHA: "alpha α",
    Holds.B: "b bias 偏置",
    Holds.WEIGHTS: "weightsafterwards w,b b,w α,b alpha,b w1,w2,b b,w1,w2 w0,w1,w2 之后的权值 更新后的权值",
}
_LONGEST_HEADING = 200
_BY_WORD = {word: holds for holds, words in _WORDS.items() for word in words.split()}
_NUMBERED = re.compile(r"(w|weight|权值|权重|alpha|α|a|x|p)[_^]*[({]?(\d{1,4})[)}]?")
_OF_CLASS = re.compile(r"(?P<what>.+?)\s*[\[(（](?P<name>.+)[\])）]|(?P<first>.+):\s*(?P<then>.+)")
_REMARK = re.compile(r"(?<=.)(=.*|\((?!\d+\)).*\)|[?:])$|^(new|新的?|更新后的?)|(new|afterwards|after)$")


def role_of(heading: str, form: HandForm) -> Role:
    heading = heading[:_LONGEST_HEADING]
    if form.class_names and (parts := _OF_CLASS.fullmatch(heading)):
        unit = unit_called(parts["name"] or parts["first"], form)
        role = role_of(parts["what"] or parts["then"], form)
        if unit is not None and role.holds in VALUES:
            return role._replace(unit=unit)
    return _plain_role(heading)


@lru_cache(maxsize=1024)
def _plain_role(heading: str) -> Role:
    """Every cell of a table's first rows is tried, and a class's tables have the same ones."""
    whole = re.sub(r"^[(\[](.*,.*)[)\]]$", r"\1", plain_key(heading).replace("_", "").strip("$*"))
    for key in (whole, _REMARK.sub("", whole)):
        key = re.sub("^(权值|权重|偏置|误分类点)(?=[a-z])", "", key)
        if key in _BY_WORD:
            return Role(_BY_WORD[key])
        if numbered := _NUMBERED.fullmatch(key):
            holds = Holds.W if numbered[1][0] in "w权" else Holds.ALPHA
            return Role(Holds.COORDINATE if numbered[1] in "xp" else holds, int(numbered[2]) - 1)
    return Role(Holds.OTHER)


def unit_called(name: str, form: HandForm) -> int | None:
    if name in form.class_names:
        return form.class_names.index(name)
    keys = [class_key(each) for each in form.class_names]
    return keys.index(class_key(name)) if class_key(name) in keys else None


def is_header(cells: Sequence[str], form: HandForm) -> bool:
    known = [cell for cell in cells if role_of(cell, form).holds not in (Holds.OTHER, Holds.COORDINATE)]
    worded = [cell for cell in known if not any(count_of_numbers(value) for _, value in labelled_parts(cell))]
    return len(worded) >= 2 and len(worded) > sum(bool(count_of_numbers(cell)) for cell in cells)


def expected_columns(form: HandForm) -> str:
    return ", ".join(answer_header(form))


def roles_by_heading(
    header: Sequence[str], body: Sequence[Row], form: HandForm, name: str, is_bias_first: bool
) -> list[Role]:
    roles = _without_entry_zero([role_of(cell, form) for cell in header])
    roles = _with_bias_among_weights(roles, form, is_bias_first)
    held = {role.holds for role in roles}
    if form.class_names and Holds.CLASS not in held:
        roles = _class_after_class(roles, len(form.class_names))
    if Holds.POINT not in held:
        for column, role in enumerate(roles):
            named = [is_point_name(cells[column]) for _, cells in body if "".join(cells[column : column + 1])]
            if role.holds in (Holds.OTHER, Holds.VERDICT) and 2 * sum(named) > len(named):
                roles[column] = Role(Holds.POINT)
    if not form.class_names or any(role.unit is not None for role in roles):
        roles = [Role(Holds.OTHER) if role.holds is Holds.CLASS else role for role in roles]
    _require_fit(roles, header, form, name)
    return roles


def _class_after_class(roles: list[Role], classes: int) -> list[Role]:
    """On the worksheet the same headings come once for each class, under the classes' names."""
    if roles.count(Role(Holds.B)) == classes + 1:  # The first heads the score of a class called B.
        first = roles.index(Role(Holds.B))
        roles = [*roles[:first], Role(Holds.OTHER), *roles[first + 1 :]]
    counts, result = Counter(roles), []
    for at, role in enumerate(roles):
        if role.holds in VALUES and role.unit is None and counts[role] == classes:
            role = role._replace(unit=roles[:at].count(role))
        result.append(role)
    return result


def _without_entry_zero(roles: list[Role]) -> list[Role]:
    """w₀ is the bias, unless there is a b too: then the entries count from 0, as α₀ and x₀ do."""
    has_b = any(role.holds is Holds.B for role in roles)
    from_zero = {role.holds for role in roles if role.entry == -1}
    result = []
    for role in roles:
        if role.holds is Holds.W and role.entry == -1 and not has_b:
            role = Role(Holds.B, None, role.unit)
        elif role.holds in from_zero and role.entry is not None and (has_b or role.holds is not Holds.W):
            role = role._replace(entry=role.entry + 1)
        result.append(role)
    return result


def _with_bias_among_weights(roles: list[Role], form: HandForm, is_bias_first: bool) -> list[Role]:
    """With no b and one weight too many, the first or the last is the bias."""
    length = len(form.start[0].w)
    weights = [Role(Holds.W, entry) for entry in range(length + 1)]
    if (
        form.is_dual
        or not form.settings.bias
        or {role for role in roles if role.holds in VALUES} != {*weights}
    ):
        return roles
    meant = weights[:-1]
    meant.insert(0 if is_bias_first else length, Role(Holds.B))
    return [meant[weights.index(role)] if role in weights else role for role in roles]


def _require_fit(roles: list[Role], header: Sequence[str], form: HandForm, name: str) -> None:
    details = {"name": name, "columns": expected_columns(form)}
    held, vector = {role.holds for role in roles}, Holds.ALPHA if form.is_dual else Holds.W
    for role, heading in zip(roles, header, strict=True):
        if role.holds in (vector, Holds.B) and Counter(roles)[role] > 1:
            raise Refusal(AnswerReason.COLUMN_TWICE, name=name, column=heading[:40])
        if role.holds is vector and (role.entry or 0) >= len(form.start[0].w):
            raise Refusal(AnswerReason.EXTRA_COLUMN, column=heading[:40], **details)
    missing = []
    coordinates = sum(role.holds is Holds.COORDINATE for role in roles)
    has_points = Holds.POINT in held or coordinates == form.samples.dataset.features
    if not has_points and (coordinates or not form.is_batch):
        missing.append(answer_header(form)[0])
    for column in value_columns(form):
        unit = column.unit if form.class_names and Holds.CLASS not in held else None
        choices = [Role(vector, column.entry, unit), Role(vector, None, unit)]
        if column.entry is None:
            choices = [Role(Holds.B, None, unit), Role(Holds.W, None, unit)]
        if not {*choices, Role(Holds.WEIGHTS, None, unit), Role(Holds.WEIGHTS)} & {*roles}:
            missing.append(column.name)
    if missing:
        raise Refusal(AnswerReason.COLUMNS_MISSING, missing=", ".join(missing[:8]), **details)


def roles_by_shape(body: Sequence[Row], form: HandForm, name: str, is_bias_first: bool) -> list[Role]:
    """With no header: perhaps k, then the point, a worksheet's working if any, and the values."""
    full = [(line, _without_remark(cells)) for line, cells in body]
    full = [(line, cells) for line, cells in full if len(cells) > 1 and any(map(is_value, cells))]
    if not full:
        raise Refusal(AnswerReason.NO_TABLE, name=name, columns=expected_columns(form))
    widths = Counter(len(cells) for _, cells in full[1:] or full)
    width = max(widths, key=lambda each: (widths[each], each))
    full = [row for row in full if len(row[1]) == width]
    line, cells = next((row for row in reversed(full) if all(row[1])), full[-1])
    values = _value_roles(cells, form, is_bias_first)
    before = width - len(values)
    counts = [number for _, cells in body if len(cells) > 1 and (number := step_number(cells[0]))]
    is_counted = any(counts == [str(first + k) for k in range(len(counts))] for first in (0, 1))
    if values and before <= 1 and form.is_batch:
        return [Role(Holds.COUNTER if is_counted else Holds.POINT)] * before + values
    if values and before == 1:
        return [Role(Holds.POINT), *values]
    if values and before >= 2 and is_counted and counts:
        roles = [Role(Holds.COUNTER), Role(Holds.POINT), *[Role(Holds.OTHER)] * (before - 2)]
        if before > 2 and verdict_in(cells[before - 1]) is not None:
            return [*roles[:-1], Role(Holds.VERDICT), *values]
        if before == 2:
            return roles + values
    raise Refusal(AnswerReason.NEEDS_HEADER, name=name, line=line, columns=expected_columns(form))


def _without_remark(cells: list[str]) -> list[str]:
    """Without the words after the last value, and the empty cells that other rows' remarks leave."""
    end = len(cells)
    while end and not (cells[end - 1] and (is_value(cells[end - 1]) or says_nothing(cells[end - 1]))):
        end -= 1
    return cells[:end]


def _value_roles(cells: Sequence[str], form: HandForm, is_bias_first: bool) -> list[Role]:
    """For the last cells of a row. Empty if they are not the values of a state."""
    vector, length = Holds.ALPHA if form.is_dual else Holds.W, len(form.start[0].w)
    labelled = [cell for cell in cells[1:] if labelled_parts(cell)]
    if labelled:
        return [Role(Holds.WEIGHTS)] * len(labelled)
    sizes, roles = [count_of_numbers(cell) or 1 for cell in cells], list[Role]()
    for unit in reversed(range(len(form.start))):
        own: list[int] = []
        while sizes and sum(own) < length + form.settings.bias:
            own.insert(0, sizes.pop())
        of = unit if form.class_names else None
        if sum(own) != length + form.settings.bias:
            return []
        if max(own) == 1:
            found = [Role(vector, entry, of) for entry in range(length)]
            if form.settings.bias:
                found.insert(0 if is_bias_first else length, Role(Holds.B, None, of))
        elif len(own) == 1:
            found = [Role(Holds.WEIGHTS, None, of)]
        elif sorted(own) == [1, length]:
            found = [Role(Holds.B if size == 1 else vector, None, of) for size in own]
        else:
            return []
        roles = found + roles
    return roles
