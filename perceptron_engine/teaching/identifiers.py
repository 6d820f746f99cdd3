"""Which of a roster's columns tell who a student is. Grades and personal details never do."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+\.[^\s@]+")
_LABELLED = re.compile(r"((?![a-z])\D{5,40}|[^\x00-\x7f]\D{0,40}|[^\W\d]+ )(\d{1,20})")
_CODE = re.compile(r"[A-Za-z0-9][A-Za-z0-9._/-]{0,63}")
_GRADE = re.compile(r"(100|[1-9]?\d)(\.0+)?|\d{1,3}\.(\d\d+|[1-9])|\d{1,3}/[1-9]\d?[05]")
_DATE = re.compile(r"(19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\w{1,3}[-/.](\d\d){1,2}|\d+\.\d+")
"""A spreadsheet may write a time as a decimal."""
_DETAIL = re.compile(
    r"phone|\bt[eé]l(\b|[eé]f)|mobil|handy|birth|\bdob\b|geburt|naiss|nacim|\bzip|post ?(al|code)|\bplz\b"
    r"|\b(grades?|marks?|scores?|points|pts|total)\b|电话|手机|出生|生日|邮编|成绩|分数|总分",
    re.IGNORECASE,
)
_OUTSIDE_THE_COURSE = re.compile(
    r"passport|passw|\bssn\b|national|social|\bcard\b|parent|guardian|advis|tutor|teacher|grader|marker"
    r"|身份证|证件|密码|家长|导师",
    re.IGNORECASE,
)
"""They tell who somebody is, but no hand-in carries them."""
_SAYS_ID = re.compile(r"\bid\b|login", re.IGNORECASE)
_LONG_NUMBER, _SHORTEST_CODE, _SHARED_LETTERS = 5, 3, 3
_MOST_OF_THEM = 0.9
"""A few cells may be repeated or odd, as in any list that is kept by hand."""


def heads_a_detail(heading: str) -> bool:
    """Phone numbers and birthdays are as different and as even as student numbers."""
    return bool(_DETAIL.search(heading.replace("_", " ")))


def are_grades(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(_GRADE.fullmatch(cell)) for cell in cells) > len(cells)


def _nearly_all(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return bool(cells) and sum(bool(test(cell)) for cell in cells) >= _MOST_OF_THEM * len(cells)


def labelled_number(cell: str) -> str:
    """The digits of "Participant 657703", in any language. Empty for any other cell."""
    labelled = _LABELLED.fullmatch(cell)
    return labelled[2] if labelled else ""


def are_labelled_numbers(cells: Sequence[str], digits: int = 2) -> bool:
    """One label before different numbers of at least so many digits, which do not just count from 1."""
    labels = Counter(cell.rstrip("0123456789") for cell in cells if len(labelled_number(cell)) >= digits)
    is_even = max(labels.values(), default=0) >= max(1, len(cells) - 1)
    return is_even and len(set(cells)) == len(cells) and "1" not in map(labelled_number, cells)


def whole(cell: str) -> str:
    """Without the .0 that some programs add."""
    return re.sub(r"^(\d+)\.0+$", r"\1", cell)


def is_address(cell: str) -> bool:
    return bool(_ADDRESS.fullmatch(cell))


def _resembles(user: str, name: str) -> bool:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    starts = (word[:_SHARED_LETTERS] for word in letters.split() if len(word) >= _SHARED_LETTERS)
    return any(start in user.lower() for start in starts)


def _are_codes(cells: Sequence[str], names: Sequence[str], is_headed_so: bool) -> bool:
    """Numbers or usernames. With no heading to say so, they must be long or come from the names."""
    filled = [cell for cell in cells if cell]

    def is_code(cell: str) -> bool:
        is_shaped = is_address(cell) or (_CODE.fullmatch(cell) and not _DATE.fullmatch(cell))
        return bool(is_shaped) and len(cell) >= _SHORTEST_CODE

    if not _nearly_all(is_code, filled) or are_grades(filled):
        return False
    telling = sum(
        (len(cell) >= _LONG_NUMBER and any(map(str.isdigit, cell))) or _resembles(cell, name)
        for cell, name in zip(cells, names, strict=True)
    )
    return is_headed_so or 2 * telling > len(filled)


def identifying(
    cells: Sequence[str], heading: str, names: Sequence[str], *, is_id_heading: bool, is_leading: bool
) -> list[str]:
    """Each student's identifier in this column. Empty if the column holds none.

    `is_leading` says that only names and identifiers stand before it. Gradebooks put their grades later.
    """
    filled = [cell for cell in cells if cell]
    counts = Counter(cell.casefold() for cell in filled)
    if heads_a_detail(heading) or _OUTSIDE_THE_COURSE.search(heading):
        return []
    if not _nearly_all(lambda cell: counts[cell.casefold()] == 1, filled):
        return []
    cells = [cell if counts[cell.casefold()] == 1 else "" for cell in cells]
    if 2 * sum(map(is_address, filled)) > len(filled):
        return [cell if is_address(cell) else "" for cell in cells]
    is_headed_so = is_id_heading or (is_leading and bool(_SAYS_ID.search(heading)))
    cells = [whole(cell) for cell in cells]
    if (is_headed_so or is_leading) and _are_codes(cells, names, is_headed_so):
        return [cell if is_address(cell) or _CODE.fullmatch(cell) else "" for cell in cells]
    return []
