"""What was handed in: the files of a folder, and each student's rows of a table."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.tables import TableReason
from perceptron_engine.tables.reading import read_sheets, text_rows
from perceptron_engine.tables.table import Row
from perceptron_engine.teaching.hand_forms import HandForm

from .answer_table import AnswerTable, answer_table, split_answers
from .cells import holds_numbers, plain_key
from .headings import VALUES, Holds, role_of
from .reasons import MAX_FILES, MAX_MEGABYTES, AnswerReason

_LEFT_BY_PROGRAMS = ("__macosx", "thumbs.db", "desktop.ini")
_NO_TABLES = {".pdf", ".doc", ".docx", ".png", ".jpg", ".jpeg", ".heic", ".perceptron", ".html", ".py"}
_LONGEST_ID = 200
_REMARK = re.compile(r"\w\s*=")
"""As in "Answer: w = (1, 1)", which may stand in the column of ids."""


class Share(NamedTuple):
    """The rows that carry one id or name. Both are empty if the table carries none."""

    id: str
    name: str
    table: AnswerTable


def _is_hidden(name: str) -> bool:
    """Office's lock files start with ~$."""
    return name.startswith((".", "~$")) or name.lower() in _LEFT_BY_PROGRAMS


def files_in(folder: Path, progress: Progress) -> list[Path]:
    """Subfolders too. One that cannot be opened is listed, so that it gets its message."""
    found: list[Path] = []
    walk = os.walk(folder, onerror=lambda error: found.append(Path(error.filename)))
    for visited, (parent, folders, names) in enumerate(walk):
        progress(0)
        folders[:] = [name for name in folders if not _is_hidden(name)]
        found += [Path(parent, name) for name in names if not _is_hidden(name)]
        if max(len(found), visited) > MAX_FILES:
            raise Refusal(AnswerReason.MANY_FILES, name=folder.name)
    if not found:
        raise Refusal(AnswerReason.NO_FILES, name=folder.name)
    return sorted(found)


def tables_in_file(path: Path, form: HandForm) -> list[AnswerTable]:
    """Of a workbook, the sheets headed like answers; if those are blank, the first other with numbers."""
    try:
        size, is_file = path.stat().st_size, path.is_file()
    except FileNotFoundError:
        raise Refusal(TableReason.MISSING, name=path.name) from None
    except OSError:
        size, is_file = 0, False
    if not is_file:
        raise Refusal(TableReason.UNREADABLE, name=path.name)
    if path.suffix.lower() in _NO_TABLES:
        raise Refusal(TableReason.BINARY, name=path.name)
    if size > MAX_MEGABYTES * 1_000_000:
        raise Refusal(AnswerReason.LARGE_FILE, name=path.name)
    tables = [answer_table(rows, path.name, form) for rows in read_sheets(path, split_answers)]
    unheaded = [
        table for table in tables if not table.header and any(holds_numbers(row[1]) for row in table.body)
    ]
    headed = [table for table in tables if table.header]
    if not any(_is_filled_in(table, form) for table in headed):
        headed = unheaded[:1] or headed
    first, *others = headed or [AnswerTable(path.name, [], [])]
    unread = (number for number, table in enumerate(tables, 1) if table in unheaded and table is not first)
    return [replace(first, unread_sheets=tuple(unread)), *others]


def _is_filled_in(table: AnswerTable, form: HandForm) -> bool:
    columns = [at for at, heading in enumerate(table.header) if role_of(heading, form).holds in VALUES]
    return any(any(cells[at : at + 1]) for _, cells in table.body for at in columns)


def table_in_text(text: str, name: str, form: HandForm) -> AnswerTable:
    if len(text) > MAX_MEGABYTES * 1_000_000:
        raise Refusal(AnswerReason.LARGE_FILE, name=name)
    return answer_table(text_rows(text, name, split_answers), name, form)


def _numbers(ids: list[str]) -> list[int]:
    return [int(id) for id in ids if id.isdecimal() and len(id) <= _LONGEST_ID]


def _count_up(ids: list[str]) -> bool:
    """Whether they number the rows, as they do when a student's id is dragged down a spreadsheet."""
    numbers = _numbers(ids)
    return bool(numbers) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def shares_of(table: AnswerTable, form: HandForm, takes_several_rows: bool) -> list[Share]:
    """A row with no id belongs to the one above. `takes_several_rows` is said of each student's answer."""
    holds = [role_of(heading, form).holds for heading in table.header]

    def column(wanted: Holds) -> list[str]:
        if wanted not in holds:
            return [""] * len(table.body)
        at = holds.index(wanted)
        texts = ("".join(cells[at : at + 1]).removeprefix("'") for _, cells in table.body)
        return ["" if _REMARK.search(text) else text for text in texts]

    ids, names = column(Holds.STUDENT), column(Holds.NAME)
    is_one_student = takes_several_rows and sum(map(bool, ids)) > 1 and len(set(names) - {""}) <= 1
    is_counter = "id" in map(plain_key, table.header) and _numbers(ids)[:1] in ([0], [1])
    if (is_one_student or is_counter) and _count_up(ids):
        ids = [""] * len(ids)
    owner = next(((id, name) for id, name in zip(ids, names, strict=True) if id or name), ("", ""))
    whose = [at for at, each in enumerate(holds) if each in (Holds.STUDENT, Holds.NAME)]
    bodies: dict[tuple[str, str], list[Row]] = {owner: []}
    for (line, cells), id, name in zip(table.body, ids, names, strict=True):
        if id not in ("", owner[0]) or name not in ("", owner[1]):
            owner = (id, name)
        work = ["" if at in whose and not _REMARK.search(cell) else cell for at, cell in enumerate(cells)]
        bodies.setdefault(owner, []).append((line, work))
    # What lies outside a class's table is reported once.
    first, *others = bodies.items()
    return [
        Share(*first[0], replace(table, body=first[1])),
        *(Share(*owner, AnswerTable(table.name, table.header, body)) for owner, body in others),
    ]
