"""Reads rows and columns: amsmath's environments, arrays, and a formula's own lines."""

import re
from itertools import cycle, islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

from . import faults
from .mathml import fenced, node, space
from .reading import ROW_ENDS, Face, Reader
from .vocabulary import ENVIRONMENTS, LINES, STYLES, Environment

_ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}
_RULES = {r"\hline": "|", r"\hdashline": ":"}
_BEFORE_TAG, _MOST_CELLS = 2, 2000


class _Row(NamedTuple):
    cells: list[list[Element]]
    rules: str
    """Above it: a bar for each solid one, and a colon for each dashed one."""
    gap: float
    """More room below it."""
    tag: Element | None


def whole_formula(reader: Reader) -> list[Element]:
    rows = _rows(reader, Face(), LINES)
    reader.close("")
    return _lines(rows, LINES)


def stacked_lines(reader: Reader, command: str, face: Face) -> Element:
    if not reader.tokens.skip("{"):
        raise reader.tokens.error(faults.INCOMPLETE, command)
    shape = ENVIRONMENTS["subarray" if command == r"\substack" else "gathered"]
    rows = _rows(reader, face, shape)
    reader.close("}")
    return _table(rows, shape)


def environment(reader: Reader, command: str, face: Face) -> Element:
    tokens = reader.tokens
    name = tokens.name_after(command)
    shape = ENVIRONMENTS.get(name.removesuffix("*"))
    if shape is None:
        raise tokens.unknown(rf"\begin{{{name}}}", tuple(rf"\begin{{{each}}}" for each in ENVIRONMENTS))
    columns = _columns(reader, name, shape)
    shape = shape._replace(columns=re.sub("[|:]", "", columns))
    rows = _rows(reader, face, shape)
    reader.close(r"\end")
    if tokens.name_after(r"\end") != name:
        raise tokens.error(faults.NO_PARTNER)
    if shape.takes_tags and shape.columns == "c":
        return node("mstyle", _lines(rows, shape), **STYLES[shape.style])
    table = _table(rows, shape)
    table.set("columnrules", re.sub("[lcr]", ",", columns))
    return fenced(shape.brackets[0], [table], shape.brackets[1]) if any(shape.brackets) else table


def _columns(reader: Reader, name: str, shape: Environment) -> str:
    """Their letters, with a bar or a colon for each rule. It passes any other arguments."""
    opening = rf"\begin{{{name}}}"
    if name in ("array", "aligned", "alignedat", "gathered"):
        reader.tokens.match(r"\[[tcb]\]")
    if name.startswith(("alignat", "alignedat")):
        reader.tokens.name_after(opening)
    if name.endswith("matrix*") and (given := reader.tokens.match(r"\[([lcr])\]")):
        return given[1]
    if name not in ("array", "subarray"):
        return shape.columns
    columns = re.sub(r"\s|@\{\}", "", reader.tokens.name_after(opening))
    columns = re.sub(r"\*\{(\d\d?)\}\{([lcr|]+)\}", lambda found: int(found[1]) * found[2], columns) or "c"
    if not re.fullmatch(r"[|:]*[lcr][lcr|:]*", columns) or re.search("[|:]{4}", columns):
        raise reader.tokens.error(faults.INCOMPLETE, opening)
    return columns


def _rows(reader: Reader, face: Face, shape: Environment) -> list[_Row]:
    """The last is empty, and holds the rules below the table."""
    tokens, rows = reader.tokens, []
    while True:
        rules = ""
        while tokens.peek() in _RULES and len(rules) < 3:
            rules += _RULES[tokens.take()]
        cells = [reader.row(face)]
        while not (shape.takes_tags and shape.columns == "c") and tokens.skip("&"):
            cells.append(reader.row(face))
        tag = None
        if shape.takes_tags:
            tag, reader.tag = reader.tag, None
        if tokens.peek() not in ROW_ENDS:
            break
        tokens.take()
        rows.append(_Row(cells, rules, tokens.length(r"\*?\s*\[", r"\]") or 0, tag))
    if cells == [[]] and tag is not None and rows and rows[-1].tag is None:
        rows[-1], tag = rows[-1]._replace(tag=tag), None
    if cells != [[]] or tag is not None or not rows:
        rows, rules = [*rows, _Row(cells, rules, 0, tag)], ""
    if len(rows) * max(len(row.cells) for row in rows) > _MOST_CELLS:
        raise tokens.error(faults.TOO_LARGE)
    return [*rows, _Row([], rules, 0, None)]


def _lines(rows: list[_Row], shape: Environment) -> list[Element]:
    """One line stays a plain row, which can be broken."""
    first = rows[0]
    if len(rows) > 2 or first.rules:
        return [_table(rows, shape)]
    return first.cells[0] + ([] if first.tag is None else [space(_BEFORE_TAG), first.tag])


def _table(rows: list[_Row], shape: Environment) -> Element:
    count = max(len(row.cells) for row in rows)
    letters, gaps = list(islice(cycle(shape.columns), count)), list(islice(cycle(shape.gaps), count - 1))
    has_tags = any(row.tag is not None for row in rows)
    table = node(
        "mtable",
        columnalign=" ".join(_ALIGNMENTS[letter] for letter in letters + ["r"] * has_tags),
        columnspacing=" ".join(map(str, gaps + [_BEFORE_TAG] * has_tags)),
        rowspacing=" ".join(str(row.gap) for row in rows[:-1]),
        rowrules=",".join(row.rules for row in rows),
        **STYLES.get(shape.style, {}),
    )
    for row in rows[:-1]:
        cells = [node("mtd", cell) for cell in row.cells + [[]] * (count - len(row.cells))]
        if shape.gaps[0] == 0:  # A sign beside the & keeps the room that it has between two letters.
            for place, cell in enumerate(cells):
                cell.insert(0 if place % 2 else len(cell), node("mrow"))
        if has_tags:
            cells.append(node("mtd", [] if row.tag is None else [row.tag]))
        table.append(node("mtr", cells))
    return table
