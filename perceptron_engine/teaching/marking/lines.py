"""Splits the lines of an answer table, in which a cell like (3, 3) or #3 is often left unquoted."""

import heapq
import re

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.tables import TableReason
from perceptron_engine.tables.layout import COMMENT_MARKS
from perceptron_engine.tables.splitting import SEPARATOR_HINT, find_separator, split_rows
from perceptron_engine.tables.table import Row

_SAMPLE_LINES = 40
_LONGEST_LINE = 20_000
_SPLITTING, _STAND_INS = ",;，、； #", "\ue000\ue001\ue002\ue003\ue004\ue005\ue006"
_HIDE, _SHOW = str.maketrans(_SPLITTING, _STAND_INS), str.maketrans(_STAND_INS, _SPLITTING)
_VECTOR = r'[(\[（【][^()\[\]（）【】\t|"]*[)\]）】]'
_WHOLE_CELL = re.compile(
    rf"{_VECTOR}(?:, (?=[^\s,]+ =))?|(?<=\S) = | [-+−] (?=[\d./]+ =)|Σ |#(?=\d)"
    r"|(?i:a mistake\?|weights afterwards)"
)
_STANDS_FOR_A_NUMBER = re.compile(
    rf'"[^"]*"|(?<![^\s,;|])[^\s,;|]*\ue005=[^\s,;|]*|{_VECTOR}T?|(?:[xpwX\ue006]|alpha)[\d₀-₉]+|\b[wb]\b'
)
_WORDED_STEP = re.compile(r"^( *(?:step|update|iteration)) (?=\d)", re.IGNORECASE)
_LATEX_NOISE = re.compile(r"\\\\|\\(?:hline|top|left|right|mathrm|text|,)|[$_^{}]|\\(?=#)")


def split_answers(lines: list[str], name: str) -> list[Row]:
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE:
            raise Refusal(TableReason.LONG_LINE, name=name, line=number)
    if any(line.startswith((r"\begin{tabular", r"\begin{longtable")) for line in lines):
        numbered = enumerate(lines, 1)
        return [(at, _latex_cells(line)) for at, line in numbered if "&" in line or line[:1] not in "\\%"]
    if sum(bool(_WORDED_STEP.match(line)) for line in lines) > 1:
        lines = [_WORDED_STEP.sub(r"\1", line) for line in lines]
    hidden = [_WHOLE_CELL.sub(lambda cell: cell[0].translate(_HIDE), line) for line in lines]
    hint = SEPARATOR_HINT.fullmatch(hidden[0]) if hidden else None
    separator = hint[1] if hint else _separator(hidden)
    if separator == "  ":
        hidden, separator = [re.sub(r"\s{2,}", "\t", line.strip()) for line in hidden], "\t"
    rows = split_rows([hidden], separator, name)
    return [(number, [cell.translate(_SHOW) for cell in cells]) for number, cells in rows]


def _separator(lines: list[str]) -> str:
    """Judged on the fullest lines, since a class's table may start with many blank ones.

    Two spaces stand for columns that are lined up, whose cells may hold single spaces.
    """
    plain = (_STANDS_FOR_A_NUMBER.sub("0", line) for line in lines if not line.startswith(COMMENT_MARKS))
    sample = heapq.nlargest(_SAMPLE_LINES, plain, key=lambda line: len(re.findall(r"\d+", line)))
    gaps = [line for line in sample if len(re.findall(r"[^\s,;|] {3,}[^\s,;|]", line)) >= 2]
    if len(gaps) >= 2 and not any(re.search(r"\d [-−\d]+(?![\d/])|[|\t]", line) for line in gaps):
        return "  "
    return find_separator(sample)


def _latex_cells(line: str) -> list[str]:
    line = line.replace(r"\alpha ", "α").replace(r"\dots", "…").replace(r"\approx", "≈")
    return _LATEX_NOISE.sub("", line).split("&")
