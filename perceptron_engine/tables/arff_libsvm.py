"""Weka's ARFF, and the sparse text of LIBSVM and SVMlight."""

import re
from collections.abc import Iterable, Iterator

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Refusal

from .building import fill_table, require_table_size
from .cells import class_key, tidy
from .columns import ColumnBuilder
from .table import Row, Table, TableReason

ARFF_START = re.compile(r"\s*@(relation(\s|$)|attribute\s)", re.IGNORECASE)
_ARFF_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s{},%]+""")

_LIBSVM_LINE = re.compile(r"\s*[-+]?[\d.]+(\s+qid:\d+)?(\s+\d{1,9}:[-+\w.]+)*\s*")
_LIBSVM_INDEX = re.compile(r"\s(\d+):")


def read_arff(lines: Iterable[str], name: str, progress: Progress) -> Table:
    """Attributes are declared, and then rows follow, in full or as {index value} pairs."""
    split = ([token for token in _ARFF_TOKEN.findall(line) if token[0] != "%"] for line in lines)
    numbered = ((number, tokens) for number, tokens in enumerate(split, 1) if tokens)
    builders: list[ColumnBuilder] = []
    omitted: list[str] = []  # What a sparse row means by leaving each attribute out.
    declared: dict[int, set[str]] = {}
    for number, (keyword, *rest) in numbered:
        if keyword.lower() == "@data" and builders and not rest:
            return fill_table(
                _arff_rows(numbered, omitted, declared, name), builders, name, progress, pad=False
            )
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


def _arff_rows(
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


def is_libsvm(lines: list[str]) -> bool:
    bare = [line.partition("#")[0] for line in lines]
    return sum(":" in line and bool(_LIBSVM_LINE.fullmatch(line)) for line in bare) > len(bare) / 4


def read_libsvm(lines: Iterable[str], name: str, progress: Progress) -> Table:
    """A line is a label and then index:value pairs, where a feature left out is 0.

    SVMlight may put a query's number, qid:7, before the pairs. The label becomes the last column, so that
    feature 3 is column 3.
    """
    kept: list[tuple[int, str]] = []
    first, last = 1, 0
    for number, line in enumerate(lines, 1):
        if line := line.partition("#")[0].strip():
            if not _LIBSVM_LINE.fullmatch(line):
                raise Refusal(TableReason.BAD_PAIRS, name=name, line=number)
            indices = [first, *map(int, _LIBSVM_INDEX.findall(line))]
            first, last = min(indices), max(last, *indices)
            kept.append((number, line))
            require_table_size(name, len(kept), last + 1)

    queries = ["qid"] if any("qid" in line for _, line in kept) else []

    def rows() -> Iterator[Row]:
        for done, (number, line) in enumerate(kept, 1):
            progress(done / len(kept))
            label, *pairs = line.replace(":", " ").split()
            cells = ["0"] * (last - first + 1) + [""] * len(queries) + [label]
            for index, value in zip(pairs[::2], pairs[1::2], strict=True):
                cells[-2 if index == "qid" else int(index) - first] = value
            yield number, cells

    header = [*(f"x{index}" for index in range(first, last + 1)), *queries, "label"]
    builders = [ColumnBuilder(heading, nominal=heading == "qid") for heading in header]
    return fill_table(rows(), builders, name, unwatched, pad=False)
