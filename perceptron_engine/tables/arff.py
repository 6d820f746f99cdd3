"""Weka's ARFF: attributes are declared, then rows follow, in full or as {index value} pairs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..progress import Progress
from ..reasons import Refusal
from .building import fill_table, require_table_size
from .cells import class_key, tidy
from .columns import ColumnBuilder
from .reasons import TableReason
from .table import Row, Table

_START = re.compile(r"\s*@(relation(\s|$)|attribute\s)", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}},]|[^\s{{}},%]+")
_SPECIAL = re.compile(r"""['"%{}\s]""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = {"numeric", "real", "integer"}


@dataclass(frozen=True)
class _Attribute:
    name: str
    numeric: bool
    values: frozenset[str] = frozenset()
    """A nominal attribute's values, as declared and as class keys."""
    omitted: str = "0"
    """What a sparse row means by leaving the attribute out."""


def is_arff(first_line: str) -> bool:
    return bool(_START.match(first_line))


def read_arff(lines: Iterable[str], name: str, progress: Progress) -> Table:
    stripped = enumerate(map(str.strip, lines), 1)
    numbered = ((number, line) for number, line in stripped if line[:1] not in ("", "%"))
    attributes = _attributes(numbered, name)
    builders = [ColumnBuilder(attribute.name, nominal=not attribute.numeric) for attribute in attributes]
    return fill_table(_rows(numbered, attributes, name), builders, name, progress, pad=False)


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _cells(tokens: list[str]) -> list[str]:
    """Commas separate the values, or white space does where there are none."""
    if "," not in tokens:
        return list(map(_unquoted, tokens))
    cells = [""]
    for token in tokens:
        if token == ",":
            cells.append("")
        else:
            cells[-1] = f"{cells[-1]} {_unquoted(token)}".lstrip()
    return cells


def _attributes(lines: Iterator[tuple[int, str]], name: str) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        keyword, *rest = _tokens(line)
        if keyword.lower() == "@data" and attributes and not rest:
            return attributes
        if keyword.lower() == "@relation":
            continue
        if keyword.lower() != "@attribute" or len(rest) < 2:
            raise Refusal(TableReason.ARFF_HEADER, name=name, line=number)
        heading, kind = tidy(_unquoted(rest[0])), re.split(r"[\[(]", rest[1].lower())[0]
        if kind == "{":
            while "}" not in rest and (more := next(lines, None)):
                rest += _tokens(more[1])
            if rest[-1] != "}" or "{" in rest[2:] or not (values := _cells(rest[2:-1])):
                raise Refusal(TableReason.ARFF_HEADER, name=name, line=number)
            known = frozenset([*values, *map(class_key, values)])
            attributes.append(_Attribute(heading, False, known, values[0]))
        elif kind in _NUMERIC:
            attributes.append(_Attribute(heading, True))
        elif kind in ("string", "date"):
            attributes.append(_Attribute(heading, False, omitted="?"))
        else:
            raise Refusal(TableReason.ARFF_TYPE, name=name, line=number, kind=rest[1][:40])
        require_table_size(name, 1, len(attributes))
    raise Refusal(TableReason.NO_ROWS, name=name)


def _rows(lines: Iterator[tuple[int, str]], attributes: list[_Attribute], name: str) -> Iterator[Row]:
    omitted = [attribute.omitted for attribute in attributes]
    nominal = [(index, attribute.values) for index, attribute in enumerate(attributes) if attribute.values]
    for number, line in lines:
        if not _SPECIAL.search(line):
            cells = line.split(",")
        elif "{" in (tokens := _tokens(line))[1:]:
            raise Refusal(TableReason.ARFF_WEIGHT, name=name, line=number)
        else:
            cells = _sparse_cells(tokens, omitted) if tokens[0] == "{" else _cells(tokens)
        for index, values in nominal:
            if index < len(cells) and cells[index] not in values and class_key(cells[index]) not in values:
                cells[index] = "?"
        yield number, cells


def _sparse_cells(tokens: list[str], omitted: list[str]) -> list[str]:
    pairs = [token for token in tokens[1:-1] if token != ","]
    if tokens[-1] != "}" or len(pairs) % 2:
        return ["?"]
    cells = omitted.copy()
    for index, value in zip(pairs[::2], pairs[1::2], strict=True):
        if not index.isdecimal() or len(index) > 9 or int(index) >= len(cells):
            return ["?"]
        cells[int(index)] = _unquoted(value)
    return cells
