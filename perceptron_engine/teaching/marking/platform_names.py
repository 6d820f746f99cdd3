"""What course websites and browsers add to the name of a file that is handed in.

dunmarrowbram_LATE_48217_7712027_hw3-1.csv              the account, then the file's number
Bram Dunmarrow_657703_assignsubmission_file/hw3.csv     the account
HW3_bdunma11_attempt_2026-10-05-21-14-09_hw3.csv        the account, then the time
"""

import re
from datetime import datetime

_TIME = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_.]([01]\d)[-_.]([0-3]\d)((?:[-_.T ][0-5]\d){0,3})(?!\d)")
_STAMP = r"_[^\W\d_]+_\d{4}(?:-\d\d){5}"
"""The word "attempt" in any language, and the time."""
_NUMBERED = re.compile(r"(?<![^/])[^_/]*(?:_late)?_(?P<account>\d+)_(?P<file>\d+)(?=_)", re.IGNORECASE)
_OF_A_TASK = re.compile(r"(hw|homework|assignment|exercise|problem|week|作业)_\d\d?_", re.IGNORECASE)
_ACCOUNT = re.compile(rf"_(\d+)_assignsubmission_|_([^_/]+){_STAMP}")
_RECEIPT = re.compile(rf"{_STAMP}\.txt$")
_LATE = re.compile(r"_late_\d+_", re.IGNORECASE)
_COPY = re.compile(r"(?<=\S)\s*\(\d{1,2}\)$")
_SUFFIX = re.compile(r"(?:-|\s*\(|[ _-](?:v|attempt[ _-]?))(\d{1,2})\)?$", re.IGNORECASE)


def _numbered(text: str) -> re.Match[str] | None:
    """In hw_3_2026001_final, the numbers are the task's and the student's."""
    found = _NUMBERED.search(text)
    return None if not found or _OF_A_TASK.match(found[0]) or _TIME.search(text[: found.end() + 4]) else found


def account_in(path: str) -> str:
    """The website's own number or username for whoever handed it in. Empty if the path has none."""
    if found := _ACCOUNT.search(path):
        return found[1] or found[2]
    return numbered["account"] if (numbered := _numbered(path)) else ""


def file_number(name: str) -> int:
    """Later files have higher ones. 0 if there is none."""
    return int(found["file"][:18]) if (found := _numbered(name)) else 0


def without_additions(part: str) -> str:
    """A file's or folder's name without the file's number, the time, or the "(2)" of a copy."""
    if found := _numbered(part):
        part = part[: found.start("file")] + part[found.end("file") :]
    return _TIME.sub("", _COPY.sub("", part))


def time_in(path: str) -> datetime | None:
    if not (found := _TIME.search(path)):
        return None
    year, month, day = map(int, found.groups()[:3])
    hour, minute, second, *_ = (*map(int, re.findall(r"\d+", found[4])), 0, 0, 0)
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None


def stamped_time(path: str) -> datetime | None:
    """The website's own time of handing in. A date in the title or in the student's words is not."""
    return time_in(found[0]) if (found := re.search(_STAMP, path)) else None


def deadline_in(due: str) -> datetime | None:
    """The last second that is in time, if the due date is like 2026-10-05 or 2026-10-05 18:00."""
    if not (found := re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?", due.strip())):
        return None
    return time_in(found[0].replace(":", "-") + ("-59" if found[1] else "-23-59-59"))


def stem_and_suffix(stem: str) -> tuple[str, int]:
    """The 1 of hw3-1 or hw3 (1), or else 0, and what stands before it."""
    stem = without_additions(f"{stem}/").removesuffix("/")
    found = _SUFFIX.search(stem)
    return (stem[: found.start()], int(found[1])) if found else (stem, 0)


def is_marked_late(name: str) -> bool:
    return bool(_LATE.search(name))


def is_named_as_receipt(name: str) -> bool:
    """The student's own files have their names after the time."""
    return bool(_RECEIPT.search(name))
