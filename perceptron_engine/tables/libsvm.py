"""LIBSVM's sparse text: a label, then index:value pairs, where a feature left out is 0.

SVMlight may put a query's number, qid:7, before the pairs.
"""

import re
from collections.abc import Iterable, Iterator

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Refusal

from .building import fill_table, require_table_size
from .columns import ColumnBuilder
from .reasons import TableReason
from .table import Row, Table

_LINE = re.compile(r"\s*[-+]?[\d.]+(\s+qid:\d+)?(\s+\d{1,9}:[-+\w.]+)*\s*")
_INDEX = re.compile(r"\s(\d+):")


def is_libsvm(lines: list[str]) -> bool:
    bare = [line.partition("#")[0] for line in lines]
    return sum(":" in line and bool(_LINE.fullmatch(line)) for line in bare) > len(bare) / 4


def read_libsvm(lines: Iterable[str], name: str, progress: Progress) -> Table:
    """The label becomes the last column, so that feature 3 is column 3."""
    kept: list[tuple[int, str]] = []
    first, last = 1, 0
    for number, line in enumerate(lines, 1):
        if line := line.partition("#")[0].strip():
            if not _LINE.fullmatch(line):
                raise Refusal(TableReason.BAD_PAIRS, name=name, line=number)
            indices = [first, *map(int, _INDEX.findall(line))]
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
