"""What one cell of an answer table says: numbers, points, or yes or no."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from perceptron_engine.base.linear import Vector
from perceptron_engine.base.numerals import NumberReason, parse_number, parse_numbers, plain_characters
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.tables.cells import number_in, word_key
from perceptron_engine.teaching.hand_forms import HandForm

from .reasons import AnswerReason

START_WORDS = {"start", "initial", "init", "开始", "初始", "初值", "初始值", "起点", "起始"}
_NOTHING = {"", "-", "--", "/", '"', "〃", "same", "unchanged", "nochange", "不变", "同上"}
_END = re.compile(r"(end|final|done|answer|result|converged|结束|最终|答案|结果|收敛)\D*")
_NO_POINT = {"0", "none", "无"} | START_WORDS | _NOTHING
_VERDICTS = dict.fromkeys(("yes", "y", "true", "是"), True) | dict.fromkeys(("no", "n", "false", "否"), False)
_POINT = re.compile(r"(?:[xph#]|point|no\.|点|样本)?[_^]?[({]?(\d{1,6})(?:\.0+(?:e\+00)?)?[)}]?")
_STEP = re.compile(r"(?:step|update|iteration|iter\.?|[ktn]=|#|第)?\(?(\d+)(?:st|nd|rd|th|步|次)?[.:)]?")
_ANY_NUMBER = re.compile(r"(?<![A-Za-zα\d_])\d+(?:[./:-]\d+)*")
_REMARK_AFTER = re.compile(r"(?<=[\d)\]])(?: ?\([^\W\d_][^\d()]+\)| ?[✓✔√*!…]|\.{3}|(?<=[)\]])[.。])+$")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mär|mrz|mai|okt|dez)[a-z]*"
_DATE = re.compile(
    rf"\d{{4}}[-/年]\d\d?[-/月]\d\d?.*|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?月\d\d?日|\d\d?[-.]{_MONTH}|{_MONTH}-\d\d?"
)
_SPREADSHEET_DIGITS = re.compile(r"[1-9](?:[.,]?\d){13}")
_SPREADSHEET_ERROR = Fraction(1, 10**13)
_LARGEST_DENOMINATOR = 10_000


def plain_key(text: str) -> str:
    """Without case, spaces, or raised and lowered forms: x₃ is x3."""
    return unicodedata.normalize("NFKC", word_key(text))


def says_nothing(cell: str) -> bool:
    return word_key(cell) in _NOTHING


def closes_the_table(cell: str) -> bool:
    """A word like "Final", before the last values written out again."""
    return bool(_END.fullmatch(plain_key(cell)))


def verdict_in(cell: str) -> bool | None:
    """Whether the student calls the point a mistake."""
    return _VERDICTS.get(word_key(cell))


def with_leading_minus(cell: str, brackets_mean_minus: bool) -> str:
    """A spreadsheet may show −0.5 as 0.5-, or as (0.5)."""
    number = number_in(cell) if cell.endswith("-") or (brackets_mean_minus and _is_bracketed(cell)) else None
    return cell if number is None else str(number)


def _is_bracketed(cell: str) -> bool:
    return bool(re.fullmatch(r"\(\d+([.,]\d+)?\)", cell))


def may_bracket_negatives(cells: Sequence[str]) -> bool:
    """Whether only some numbers are in brackets, and none has a minus sign."""
    bare = [cell for cell in cells if not _is_bracketed(cell)]
    has_minus = any(re.search(r"-\d", plain_characters(cell)) for cell in bare)
    return len(bare) < len(cells) and not has_minus and any(re.search("[1-9]", cell) for cell in bare)


def step_number(cell: str) -> str:
    """The digits of "7", "7.", "Step 7" or "第7步". Empty for anything else."""
    numbered = _STEP.fullmatch(plain_key(cell))
    return numbered[1] if numbered else ""


def holds_numbers(cells: Iterable[str]) -> bool:
    """More than the one that a title or a date has."""
    return len(_ANY_NUMBER.findall(plain_characters(" ".join(cells)))) > 1


def is_value(cell: str) -> bool:
    """Numbers, with or without names like "b =" before them."""
    return bool(count_of_numbers(cell)) or any(count_of_numbers(text) for _, text in labelled_parts(cell))


def _outcome(cell: str) -> str:
    """Without the working before it or a remark after it: "3 − 1 = 2 (done)" is 2."""
    text = _REMARK_AFTER.sub("", plain_characters(cell)).lstrip("'")
    working, _, outcome = text.rpartition("=")
    if re.search(r"[^\W\dT]", working):
        return text
    return re.sub(r"(?<=[\d)\]]) ?≈.*", "", outcome).strip(" ~")


@lru_cache(maxsize=1024)
def numbers_in(cell: str) -> Vector:
    """One number or a vector. Its refusals lack the file's name and the line."""
    text = _outcome(cell).replace("≈", "")
    if _DATE.fullmatch(word_key(text)):
        raise Refusal(AnswerReason.DATE, text=cell.removesuffix(" 00:00:00"), name="", line=0)
    try:
        try:
            numbers: Vector = (parse_number(text),)
        except Refusal:
            numbers = parse_numbers(text)
    except Refusal as refusal:
        is_unclear = refusal.reason is NumberReason.UNCLEAR_COMMA
        reason = AnswerReason.UNCLEAR_COMMA if is_unclear else AnswerReason.NOT_A_NUMBER
        raise Refusal(reason, text=cell[:40], name="", line=0) from None
    return tuple(map(_as_meant, numbers)) if _SPREADSHEET_DIGITS.search(text) else numbers


def _as_meant(value: Fraction) -> Fraction:
    """A spreadsheet keeps 1/3 as 0.333333333333333, which is no rounding by the student."""
    simple = value.limit_denominator(_LARGEST_DENOMINATOR)
    return simple if abs(simple - value) < _SPREADSHEET_ERROR * min(1 + abs(value), Fraction(1000)) else value


@lru_cache(maxsize=1024)
def count_of_numbers(cell: str) -> int:
    """0 for a cell that holds anything else."""
    try:
        return len(numbers_in(cell))
    except Refusal as refusal:
        return int(refusal.reason is AnswerReason.DATE)


def labelled_parts(cell: str) -> list[tuple[str, str]]:
    """The names and values in a cell like "w = (3, 3), b = 1"."""
    _, *pieces = re.split(r"(?<![)\]])([^\W\d][^\s=,;]{0,40})\s*=", plain_characters(cell))
    return [
        (name, value.strip(" ,;").removesuffix(" and"))
        for name, value in zip(pieces[::2], pieces[1::2], strict=True)
    ]


def is_point_name(cell: str) -> bool:
    key = plain_key(cell)
    return bool(_POINT.fullmatch(key)) and not key[0].isdigit()


def points_at(coordinates: Vector, form: HandForm) -> tuple[int, ...]:
    """The points that lie there. A 1 may stand in front or behind, for the bias."""
    dataset = form.samples.dataset
    found = []
    for point in range(form.count):
        x = form.x(point)
        if coordinates in (x, dataset.row(point), (1, *x), (*x, 1)):
            found.append(point)
    return tuple(found)


def points_in(cell: str, form: HandForm) -> list[tuple[int, ...]] | None:
    """For each point that the cell names, those that it can mean. None if one is not among the points."""
    if plain_key(cell) in _NO_POINT or closes_the_table(cell):
        return []
    text = unicodedata.normalize("NFKC", plain_characters(cell)).lower()
    text = re.sub(r"^(step|update|iteration) ?\d+: ", "", text)
    text = re.sub(r"(point|no\.|点|样本|[xp#]) +(?=\d)|=\s*[(\[].*?[)\]]t?", r"\1", text)
    places = re.findall(r"[(\[][^()\[\]]*\d[,; ][^()\[\]]*[)\]]", text)
    if not places and not form.is_batch and re.fullmatch(r"[-\d./]+([,; ]+[-\d./]+)+", text):
        places = [f"({text})"]
    if places:
        found = [points_at(numbers_in(place), form) if count_of_numbers(place) else () for place in places]
        return found if all(found) else None
    if form.is_batch and form.count <= 9 and text.isdecimal():
        text = " ".join(text)
    names = [
        _POINT.fullmatch(name) for name in re.split(r"(?:[\s,;、]|(?<!e)\+)+", text.strip("{}: ")) if name
    ]
    numbers = [int(name[1]) if name else 0 for name in names]
    return [(number - 1,) for number in numbers] if all(1 <= n <= form.count for n in numbers) else None
