"""Weka's ARFF: attributes are declared, then rows follow, in full or as {index value} pairs."""

import re
from collections.abc import Iterable, Iterator

from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal

from .building import fill_table, require_table_size
from .cells import class_key, tidy
from .columns import ColumnBuilder
from .reasons import TableReason
from .table import Row, Table

ARFF_START = re.compile(r"\s*@(relation(\s|$)|attribute\s)", re.IGNORECASE)
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s{},%]+""")


def read_arff(lines: Iterable[str], name: str, progress: Progress) -> Table:
    split = ([token for token in _TOKEN.findall(line) if token[0] != "%"] for line in lines)
    numbered = ((number, tokens) for number, tokens in enumerate(split, 1) if tokens)
    builders: list[ColumnBuilder] = []
    omitted: list[str] = []  # What a sparse row means by leaving each attribute out.
    declared: dict[int, set[str]] = {}
    for number, (keyword, *rest) in numbered:
        if keyword.lower() == "@data" and builders and not rest:
            return fill_table(_rows(numbered, omitted, declared, name), builders, name, progress, pad=False)
        if keyword.lower() == "@relation":
            continue
        while "{" in rest and "}" not in rest and (more := next(numbered, None)):
            rest += more[1]
        listing = rest[1:2] == ["{"] and rest[-1] == "}" and len(rest) > 3
        if keyword.lower() != "@attribute" or len(rest) < 2 or rest.count("{") != int(listing):
            raise Refusal(TableReason.ARFF_HEADER, name=name, line=number)
        numeric = bool(re.match(r"(numeric|real|integer)\b", rest[1].lower()))
        if not (listing or numeric or rest[1].lower() in ("string", "date")):
            raise Refusal(TableReason.ARFF_TYPE, name=name, line=number, kind=rest[1][:40])
        if listing:
            values = list(map(_unquoted, rest[2:-1]))
            numeric = set(map(class_key, values)) <= {"-1", "0", "1"}  # Codes like 1, 2, 3 measure nothing.
            declared[len(builders)] = {*values, *map(class_key, values)}
            omitted.append(values[0])
        else:
            omitted.append("0" if numeric else "?")
        builders.append(ColumnBuilder(tidy(_unquoted(rest[0])), nominal=not numeric))
        require_table_size(name, 1, len(builders))
    raise Refusal(TableReason.NO_ROWS, name=name)


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], token[1:-1])


def _rows(
    lines: Iterator[Row], omitted: list[str], declared: dict[int, set[str]], name: str
) -> Iterator[Row]:
    for number, tokens in lines:
        if "{" in tokens[1:]:
            raise Refusal(TableReason.ARFF_WEIGHT, name=name, line=number)
        cells = list(map(_unquoted, _filled_in(tokens, omitted) if tokens[0] == "{" else tokens))
        for index, values in declared.items():
            if index < len(cells) and cells[index] not in values and class_key(cells[index]) not in values:
                cells[index] = "?"
        yield number, cells


def _filled_in(tokens: list[str], omitted: list[str]) -> list[str]:
    given = dict(zip(tokens[1:-1:2], tokens[2:-1:2], strict=False))
    cells = [given.pop(str(index), value) for index, value in enumerate(omitted)]
    return ["?"] if given or tokens[-1] != "}" or len(tokens) % 2 else cells
