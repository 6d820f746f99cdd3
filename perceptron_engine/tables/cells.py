"""What the text of one cell means: a number, a word, a class or nothing."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from perceptron_engine.base.numerals import parse_number, plain_characters
from perceptron_engine.base.reasons import Refusal

_MISSING = re.compile(r"|\?|n/?a|n\.a\.|null|<na>|缺失|[+-]?(inf|infinity|∞|nan)", re.IGNORECASE)
SPREADSHEET_ERROR = re.compile(r"#(n/a|nv|div/0!|value!|ref!|name\?|num!|null!|#{3,}$)", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u202a\u202c\xad"))
_NUMBER = re.compile(
    r"'?(?P<sign>[+-]?) ?(?:[$€£¥] ?)?(?P<late_sign>-?)(?P<digits>[\d.,](?:[\d.,'’ ]*[\d.])?)"
    r"(?:[eEdD](?P<power>[+-]?\d{1,4}))? ?(?P<unit>[%$€£¥]?)(?P<last_sign>-?)"
)
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_UNGROUPED = re.compile(r"\d+[.,]?\d*|[.,]\d+")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d*))?")
_SIMPLE = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_MEASURE = re.compile(
    r"(.*\d) ?([kcmµμn]?[mgs]|m?[lL]|h|min|in|ft|lbs?|oz|°[CF]?|[km]?[VW]|[kM]?Hz|km/h|m/s|元|岁|米)"
)
_PAIR = re.compile(r"\(\d+,(\d\d?|\d{4,})\)")
"""A point like (3,3)."""
_GUARD = re.compile(r"^'(?=\s*[=+@-])")
_LONGEST_NUMBER = 1100

_POSITIVE_WORDS = {"yes", "true", "positive", "+", "是"}


def tidy(cell: str) -> str:
    """On one line, without invisible characters or the apostrophe that guards a name like =1+1."""
    return _GUARD.sub("", " ".join(cell.translate(_INVISIBLE).split())).strip()


def _plain(cell: str) -> str:
    return cell.strip() if cell.isascii() else plain_characters(cell.translate(_INVISIBLE))


def is_missing(cell: str) -> bool:
    plain = _plain(cell)
    return bool(_MISSING.fullmatch(plain) or SPREADSHEET_ERROR.match(plain))


def _parts(cell: str) -> re.Match[str] | None:
    plain = _plain(cell)
    if plain.startswith("(") and plain.endswith(")") and not _PAIR.fullmatch(plain):
        plain = "-" + plain[1:-1]  # An accountant's negative number.
    elif plain.startswith('="') and plain.endswith('"'):
        plain = plain[2:-1]
    return _NUMBER.fullmatch(plain)


def _bare_digits(digits: str, mark: str) -> str | None:
    """The digits with a decimal point and no grouping."""
    if _EITHER.fullmatch(digits) and mark not in digits:
        return re.sub("[.,]", "", digits)
    if _UNGROUPED.fullmatch(digits):
        return digits.replace(",", ".")
    if grouped := _GROUPED.fullmatch(digits):
        return f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or ''}"
    return None


def number_in(cell: str, mark: str = ".") -> Decimal | Fraction | None:
    """The exact number. The decimal mark matters only to numbers like 1,234 and 1.234."""
    if cell[:1].isalpha() or len(cell) > _LONGEST_NUMBER:
        return None
    if mark == "." and _SIMPLE.fullmatch(cell):
        return Decimal(cell)
    if parts := _parts(cell):
        sign = parts["sign"] + parts["late_sign"] + parts["last_sign"]
        digits = _bare_digits(parts["digits"], mark)
        power = int(parts["power"] or 0) - (2 if parts["unit"] == "%" else 0)
        return Decimal(f"{sign}{digits}e{power}") if digits and len(sign) < 2 else None
    try:
        return parse_number(cell)
    except Refusal:
        return None


def is_number(cell: str) -> bool:
    return number_in(cell) is not None


class Measure(NamedTuple):
    number: str
    unit: str


def measure_in(cell: str) -> Measure | None:
    """The number and the unit of a cell like "1.5 cm"."""
    parts = _MEASURE.fullmatch(cell.strip().replace("\xa0", " ")) if len(cell) < 100 else None
    return Measure(parts[1], parts[2]) if parts and is_number(parts[1]) else None


def shared_unit(cells: Iterable[str]) -> str:
    """The unit that most of a column's cells carry, if none carries another."""
    measures = [measure_in(cell) for cell in set(cells) if not is_missing(cell)]
    units = [measure[1] for measure in measures if measure]
    return units[0] if len(set(units)) == 1 and 2 * len(units) > len(measures) else ""


def ambiguous_digits(cell: str) -> str:
    """Digits like 1,234 or 1.234, whose mark may group thousands or start the decimals."""
    parts = _parts(cell)
    return parts["digits"] if parts and _EITHER.fullmatch(parts["digits"]) else ""


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks of those numbers that can be read in only one way."""
    marks: set[str] = set()
    for cell in set(cells):
        parts = _parts((measure_in(cell) or [cell])[0])
        digits = parts["digits"] if parts else ""
        found = re.findall("[.,]", digits)
        if found and not _EITHER.fullmatch(digits) and _bare_digits(digits, "."):
            groups_only = digits.count(found[-1]) > 1
            marks |= {".", ","} - {found[-1]} if groups_only else {found[-1]}
    return marks


def word_key(text: str) -> str:
    """The same for words that differ only in letter case, spaces, character width or Unicode form."""
    return "".join(unicodedata.normalize("NFC", _plain(text)).casefold().split())


def number_spelling(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")  # Adding zero turns −0 into 0.


def class_key(label: str) -> str:
    """The same for all spellings of one class."""
    value = number_in(label)
    return word_key(label) if value is None else number_spelling(float(value))


def in_class_order(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(labels, key=class_rank))


def class_rank(label: str) -> tuple[bool, float, str]:
    """A sort key for several classes: numbers by value, then words in sorted order."""
    value = number_in(label)
    return value is None, float(value or 0), word_key(label)


def side_of(label: str) -> int:
    """What a label says on its own: +1 for 1, −1 for 0 and −1, and 0 for any other."""
    return {"1": 1, "0": -1, "-1": -1}.get(class_key(label), 0)


def positiveness(label: str) -> tuple[bool, bool, float, str]:
    """A sort key that puts the positive class last: a word like "yes", else the later word or number."""
    key, value = word_key(label), number_in(label)
    return key in _POSITIVE_WORDS or key.startswith("正"), value is None, float(value or 0), key
