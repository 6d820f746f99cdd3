"""Exact numbers to and from the text that a person writes."""

import math
import re
import sys
import unicodedata
from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from numbers import Rational

from .reasons import Reason, Refusal

MAX_MAGNITUDE = 1e50
"""Keeps every score, also with quadratic features, far from overflow in the compiled loop."""

Number = Fraction | int | float

_MINUS_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑‒", "-") | {"⁄": "/"})
_NUMBER = re.compile(r"[+-]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?)")
_DECIMAL_COMMA = re.compile(r"[+-]?(0,\d+|\d+,(\d{1,2}|\d{4,}))")
_MIXED_NUMBER = re.compile(r"([+-]?)(?:(\d*)([¼-¾⅐-⅞])|(\d+) +(\d+/0*[1-9]\d*))")
_POWER_OF_TEN = re.compile(r"([+-]?)(?:([\d.]+) *[×*] *)?10([⁺⁻]?[⁰¹²³⁴-⁹]+)")
_UNCLEAR_COMMA = re.compile(r"(?<![\d.])\d+,0\d+")
_BETWEEN_ROWS = re.compile(r"[)\]]\s*[,;]?\s*[(\[]")
_TYPED_MARKS = str.maketrans("。【】〔〕", ".[][]")
"""What a Chinese keyboard gives for the keys . [ and ]."""
_TRANSPOSE = re.compile(r"(?<=[)\]])\s*(\^\s*)?([T⊤'’‘′]|\{\s*(T|\\top)\s*\}|\\top)", re.IGNORECASE)
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_TYPED = 200


class NumberReason(Reason):
    NOT_A_NUMBER = "“{text}” is not a number. Write it like 2, -0.5 or 1/3."
    NOT_WHOLE = "“{text}” is not a whole number."
    TOO_LARGE = "{text} is too large: numbers may reach ±1e50."
    TOO_SMALL = "{text} is too small to be told from 0 here."
    UNCLEAR_COMMA = (
        "“{text}” could be one number or two. Write it like 1000 or 1.05, or put a space after the comma."
    )
    OUT_OF_RANGE = "Choose a value from {least} to {most}."


def exact(value: Number) -> Fraction:
    """A float stands for its shortest decimal, so 0.1 is one tenth."""
    if not isinstance(value, float):
        return Fraction(value)
    if value.is_integer() and abs(value) < 1e15:
        return Fraction(int(value))
    text = repr(float(value))
    return Fraction(*Decimal(text).as_integer_ratio()) if math.isfinite(value) else Fraction(text)


def rounded(value: float) -> Fraction:
    """The result of float arithmetic to 12 digits. The digits after those are rounding noise."""
    return Fraction(f"{value:.12g}")


def plain_characters(text: str) -> str:
    """Full-width characters and typeset minus signs as ASCII. Characters such as ² and ½ stay."""
    if not text.isascii():
        text = "".join(map(_plain_character, text))
    return text.strip()


def _plain_character(character: str) -> str:
    if unicodedata.category(character) == "No" or character in "⁺⁻":
        return character
    return _normalised(character)


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_MINUS_SIGNS)


def _tightened(text: str) -> str:
    """Without the spaces after a sign and around a fraction bar or ×."""
    return re.sub(r"(?<=[-+/×])\s+|\s+(?=[/×])", "", plain_characters(text).translate(_TYPED_MARKS))


def _value_of(plain: str) -> Fraction | None:
    if mixed := _MIXED_NUMBER.fullmatch(plain):
        size = int(mixed[2] or mixed[4] or 0) + Fraction(_normalised(mixed[3] or mixed[5]))
        return -size if mixed[1] == "-" else size
    if power := _POWER_OF_TEN.fullmatch(plain):
        plain = f"{power[1]}{power[2] or 1}e{_normalised(power[3])}"
    if _DECIMAL_COMMA.fullmatch(plain):
        plain = plain.replace(",", ".")
    return Fraction(plain) if _NUMBER.fullmatch(plain) else None


def parse_number(text: str) -> Fraction:
    """One typed number, like -0.5, 1/3, 1½ or 2×10³.

    A comma is a decimal mark unless it could group thousands.
    """
    plain = _tightened(text)
    value = _value_of(plain) if len(plain) <= _LONGEST_TYPED else None
    if value is None:
        raise Refusal(NumberReason.NOT_A_NUMBER, text=text.strip()[:40])
    if abs(value) > exact(MAX_MAGNITUDE):
        raise Refusal(NumberReason.TOO_LARGE, text=plain[:40])
    return value


def parse_decimal(text: str) -> float:
    """A typed number as a float, for a setting that is kept as one."""
    value = parse_number(text)
    if value and abs(value) < sys.float_info.min:
        raise Refusal(NumberReason.TOO_SMALL, text=text.strip()[:40])
    return float(value)


def parse_whole(text: str) -> int:
    grouped = re.fullmatch(r"\d{1,3}(,\d{3})+", text.strip())
    value = parse_number(text.replace(",", "") if grouped else text)
    if value.denominator != 1:
        raise Refusal(NumberReason.NOT_WHOLE, text=text.strip())
    return value.numerator


def as_number(value: object) -> Fraction:
    """A number given as text or in any of Python's and NumPy's types. A float is its shortest decimal."""
    if isinstance(value, bool) or not isinstance(value, Rational):
        return parse_number(str(value))
    number = Fraction(int(value.numerator), int(value.denominator))
    if abs(number) > exact(MAX_MAGNITUDE):
        raise Refusal(NumberReason.TOO_LARGE, text=readable(number))
    return number


def as_whole(value: object) -> int:
    return int(value) if type(value) is int else parse_whole(str(value))


def split_list(text: str) -> list[str]:
    """The items of "(1, -2)", "1 -2", "1 1/2, 3" or, where commas are decimal marks, "1,5; 2".

    Rows, like "(1, 2), (3, 4)" or "1, 2; 3, 4", follow one another. A mark of transposition is ignored.
    """
    plain = _TRANSPOSE.sub("", _tightened(text)).strip("()[] ")
    if len(rows := _BETWEEN_ROWS.split(plain)) > 1:
        return [item for row in rows for item in split_list(row)]
    if ";" in plain:
        return [item for row in plain.split(";") for item in row.split(", ") if item.strip()]
    if unclear := _UNCLEAR_COMMA.search(plain):
        raise Refusal(NumberReason.UNCLEAR_COMMA, text=unclear[0][:40])
    parts = re.split("[,、]", plain)
    items = []
    for part in parts:
        if len(parts) > 1 and _MIXED_NUMBER.fullmatch(part.strip()):
            items.append(part.strip())
        else:
            items += part.split()
    return items


def split_point(text: str) -> list[str]:
    """As `split_list`, where brackets may close before the end: "(3, 3), +1" or "([3 3]ᵀ; -1)"."""
    pieces = re.split(r"[()\[\]]", _TRANSPOSE.sub("", _tightened(text)))
    return [item for piece in pieces for item in split_list(piece.strip(",;:、 "))]


def parse_numbers(text: str) -> tuple[Fraction, ...]:
    return tuple(map(parse_number, split_list(text)))


def require_range(field: str, value: Number, least: Number, most: Number) -> None:
    """Refuses a value of `field` outside `least` to `most`, both included."""
    if not exact(least) <= value <= exact(most) and not least <= value <= most:
        raise Refusal(NumberReason.OUT_OF_RANGE, field, least=readable(least), most=readable(most))


def _as_decimal(value: Fraction) -> Decimal | None:
    """The same number, if its decimals end."""
    places = value.denominator.bit_length()
    scale, remainder = divmod(10**places, value.denominator)
    if remainder:
        return None
    digits = value.numerator * scale
    context = Context(prec=digits.bit_length() // 3 + 2)
    return Decimal(digits).scaleb(-places, context).normalize(context)


def exact_text(value: Number) -> str:
    """Every digit, in ASCII: "0.3" or "2/9"."""
    fraction = exact(value)
    decimal = _as_decimal(fraction)
    if decimal is None:
        # Through Decimal, because Python refuses to print whole numbers of thousands of digits.
        return f"{Decimal(fraction.numerator)}/{Decimal(fraction.denominator)}"
    return format(decimal, "f" if abs(decimal.adjusted()) < 21 else "e")


def python_literal(value: Number) -> str:
    """The number as Python source, for a program in which F is `Fraction`."""
    text = exact_text(value)
    return text if text.lstrip("-").isdigit() else f'F("{text}")'


def _typeset(decimal: Decimal, as_power: bool = False) -> str:
    if -7 < decimal.adjusted() < 12 and not as_power:
        return format(decimal, "f").replace("-", "−")
    digits, power = format(decimal, "e").split("e")
    return f"{digits.replace('-', '−')}×10{superscript(int(power))}"


def readable(value: Number, digits: int = 10, rounded_digits: int = 5) -> str:
    """The number in full if it has at most `digits` digits, else rounded and marked ≈."""
    fraction = value if type(value) is Fraction else exact(value)
    return _readable(fraction.numerator, fraction.denominator, digits, rounded_digits)


@lru_cache(maxsize=32)
def _readable(numerator: int, denominator: int, digits: int, rounded_digits: int) -> str:
    """A step writes each of its numbers several times. Whole numbers are quicker keys than a fraction."""
    fraction = Fraction(numerator, denominator)
    decimal = _as_decimal(fraction)
    if decimal is not None and len(decimal.as_tuple().digits) <= digits:
        return _typeset(decimal)
    if decimal is None and fraction.denominator < 1000 and abs(fraction.numerator) < 10 ** min(digits, 5):
        return str(fraction).replace("-", "−")
    # Padding zeros would pass for digits, so the whole part is kept or else a power is shown.
    whole_digits = Decimal(int(fraction)).adjusted() + 1
    precision = max(min(digits, rounded_digits), whole_digits if whole_digits <= digits + 2 else 0)
    context = Context(prec=precision)
    rounded = context.divide(fraction.numerator, fraction.denominator).normalize(context)
    text = _typeset(rounded, as_power=whole_digits > precision)
    return text if rounded == decimal else f"≈{text}"


def short(value: Number) -> str:
    """The number in at most six digits, for a sentence or a table."""
    return readable(value, 6, 4)


def readable_vector(values: Iterable[Number], digits: int = 10, most: int = 6) -> str:
    """Like "(3, −1)", with an ellipsis past `most` entries, and one ≈ in front if any is rounded."""
    entries = list(islice(values, most + 1))
    shown = [readable(value, digits) for value in entries[:most]]
    if len(entries) > most:
        shown.append("…")
    text = f"({', '.join(shown)})"
    return "≈" + text.replace("≈", "") if "≈" in text else text


def percent(share: float) -> str:
    return readable(float(f"{share * 100:.12g}"), 4, 3) + " %"


def superscript(whole: int) -> str:
    return str(whole).translate(_RAISED)
