"""What the text of one cell means: a number, a word or nothing."""

import math
import re
from collections.abc import Iterable
from enum import Enum, auto

from ..numerals import plain_characters

_MISSING = {"", "?", "na", "n/a", "n.a.", "null", "<na>", "缺失"} | {
    sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞", "nan")
}
_SPREADSHEET_ERROR = re.compile(r"#(n/a|nv|div/0!|value!|ref!|name\?|num!|null!|#+$)", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u202a\u202c\xad"))
# Normalising would read 10² as 102 and 1½ as 11/2.
_LOST_IN_NORMALISING = re.compile(r"[⁰¹²³⁴-⁹₀-₉]|\d[¼-¾⅐-⅞]")
_DRESSED = re.compile(
    r"'?(?P<sign>[+-]?) ?(?:[$€£¥] ?)?(?P<late_sign>-?)(?P<digits>[\d.,](?:[\d.,'’ ]*[\d.,])?)"
    r"(?:[eEdD](?P<power>[+-]?\d{1,4}))? ?(?P<unit>[%$€£¥]?)(?P<last_sign>-?)"
)
_FRACTION = re.compile(r"([+-]?\d{1,15})/([1-9]\d{0,14})")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_UNGROUPED = re.compile(r"\d+[.,]?\d*|[.,]\d+")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d*))?")
_SIMPLE = re.compile(r"-?[0-9]{1,30}(\.[0-9]+)?")
_MEASURE = re.compile(
    r"(.*\d) ?([kcmµμn]?[mgs]|m?[lL]|h|min|in|ft|lbs?|oz|°[CF]?|[km]?[VW]|[kM]?Hz|km/h|m/s|元|岁|米)"
)
_GUARD = re.compile(r"^\s*'(?=\s*[=+@-])")
_LONGEST_NUMBER = 400


class DecimalMark(Enum):
    """What a table's other numbers say about 1,234 and 1.234."""

    POINT = auto()
    COMMA = auto()
    UNKNOWN = auto()


def tidy(cell: str) -> str:
    """The cell on one line, without padding or invisible characters."""
    return " ".join((cell if cell.isascii() else cell.translate(_INVISIBLE)).split())


def unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a name like =1+1."""
    return _GUARD.sub("", cell).strip()


def _plain(cell: str) -> str:
    return cell.strip() if cell.isascii() else plain_characters(cell.translate(_INVISIBLE))


def is_missing(cell: str) -> bool:
    plain = _plain(cell).lower()
    return plain in _MISSING or is_error(plain)


def is_error(cell: str) -> bool:
    return len(cell) > 3 and bool(_SPREADSHEET_ERROR.match(cell))


def _dressed(cell: str) -> re.Match[str] | None:
    plain = _plain(cell)
    if plain.startswith("(") and plain.endswith(")"):
        plain = "-" + plain[1:-1]  # An accountant's negative number.
    elif plain.startswith('="') and plain.endswith('"'):
        plain = plain[2:-1]
    return _DRESSED.fullmatch(plain) if len(plain) <= _LONGEST_NUMBER else None


def _bare_digits(digits: str, mark: DecimalMark) -> str | None:
    """The digits with a decimal point and no grouping."""
    if _EITHER.fullmatch(digits) and ("." in digits) == (mark is DecimalMark.COMMA):
        return re.sub("[.,]", "", digits)
    if _UNGROUPED.fullmatch(digits):
        return digits.replace(",", ".")
    if grouped := _GROUPED.fullmatch(digits):
        return f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or ''}"
    return None


def number_in(cell: str, mark: DecimalMark = DecimalMark.POINT) -> float | None:
    """The float nearest to the cell's number, if it holds a finite one."""
    if cell[:1].isalpha():
        return None
    if mark is not DecimalMark.COMMA and _SIMPLE.fullmatch(cell):
        return float(cell)
    if not cell.isascii() and _LOST_IN_NORMALISING.search(cell):
        return None
    parts = _dressed(cell)
    if parts is None:
        fraction = _FRACTION.fullmatch(_plain(cell))
        return int(fraction[1]) / int(fraction[2]) if fraction else None
    sign = parts["sign"] + parts["late_sign"] + parts["last_sign"]
    digits = _bare_digits(parts["digits"], mark)
    if digits is None or len(sign) > 1:
        return None
    # Shifting the exponent rounds once; dividing by 100 would round twice.
    value = float(f"{sign}{digits}e{int(parts['power'] or 0) - 2 * (parts['unit'] == '%')}")
    return value if math.isfinite(value) else None


def is_number(cell: str) -> bool:
    return (cell.isdecimal() and len(cell) < 300) or number_in(cell) is not None


def measure_in(cell: str) -> tuple[str, str] | None:
    """The number and the unit of a cell like "1.5 cm"."""
    parts = _MEASURE.fullmatch(tidy(cell)) if len(cell) <= _LONGEST_NUMBER else None
    return (parts[1], parts[2]) if parts and is_number(parts[1]) else None


def shared_unit(cells: Iterable[str]) -> str:
    """The unit that most of a column's cells carry, if none carries another."""
    present = []
    for cell in cells:
        if cell[:1].isalpha() or is_missing(cell):
            continue
        present.append(measure_in(cell))
        if len(present) == 3 and not any(present):
            return ""
    units = [measure[1] for measure in present if measure]
    return units[0] if len(set(units)) == 1 and 2 * len(units) > len(present) else ""


def ambiguous_digits(cell: str) -> str | None:
    """Digits like 1,234, whose comma may group thousands or mark decimals."""
    parts = _dressed(cell) if "," in cell or not cell.isascii() else None
    return (
        parts["digits"] if parts and "," in parts["digits"] and _EITHER.fullmatch(parts["digits"]) else None
    )


def decimal_mark(cells: Iterable[str]) -> DecimalMark:
    """The mark on which all the numbers that can be read only one way agree."""
    marks = set()
    for cell in set(cells):
        if cell.isdecimal():
            continue
        measure = measure_in(cell)
        parts = _dressed(measure[0] if measure else cell)
        digits = parts["digits"] if parts else ""
        if _EITHER.fullmatch(digits) or _bare_digits(digits, DecimalMark.POINT) is None:
            continue
        if found := re.findall("[.,]", digits):
            groups_only = digits.count(found[-1]) > 1
            marks.add(DecimalMark.COMMA if (found[-1] == ",") != groups_only else DecimalMark.POINT)
    return marks.pop() if len(marks) == 1 else DecimalMark.UNKNOWN


def word_key(text: str) -> str:
    """The same for words that differ only in letter case, spaces or character width."""
    return "".join(_plain(text).casefold().split())


def number_spelling(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")  # Adding zero turns −0 into 0.


def class_key(label: str) -> str:
    """The same for all spellings of one class."""
    value = number_in(label)
    return word_key(label) if value is None else number_spelling(value)
