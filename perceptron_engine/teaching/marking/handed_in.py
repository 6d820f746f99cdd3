"""What was handed in: the files of a folder, and each student's rows of a table."""

import os
from pathlib import Path
from typing import NamedTuple

from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.tables import TableReason
from perceptron_engine.tables.cell_rows import read_sheets, text_rows
from perceptron_engine.teaching.hand_forms import HandForm

from .answers import AnswerTable, answer_table
from .cells import plain_key
from .headings import Holds, role_of
from .lines import split_answers
from .reasons import MAX_FILES, MAX_MEGABYTES, AnswerReason

_LEFT_BY_PROGRAMS = ("__macosx", "thumbs.db", "desktop.ini")
_NO_TABLES = {".pdf", ".doc", ".docx", ".png", ".jpg", ".jpeg", ".heic", ".perceptron", ".html", ".py"}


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
    """Of a workbook, the sheets that are headed like answers, or else the first."""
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
    if not any(table.header or table.body for table in tables):
        tables = [AnswerTable(path.name, [], [])]
    return [table for table in tables if table.header] or [max(tables, key=lambda table: bool(table.body))]


def table_in_text(text: str, name: str, form: HandForm) -> AnswerTable:
    if len(text) > MAX_MEGABYTES * 1_000_000:
        raise Refusal(AnswerReason.LARGE_FILE, name=name)
    return answer_table(text_rows(text, name, split_answers), name, form)


def shares_of(table: AnswerTable, form: HandForm) -> list[Share]:
    """A row with no id belongs to the one above."""
    holds = [role_of(heading, form).holds for heading in table.header]

    def column(wanted: Holds) -> list[str]:
        if wanted not in holds:
            return [""] * len(table.body)
        at = holds.index(wanted)
        return ["".join(cells[at : at + 1]).removeprefix("'") for _, cells in table.body]

    ids, names = column(Holds.STUDENT), column(Holds.NAME)
    counts_rows = any(
        [*map(plain_key, ids)] == [str(first + row) for row in range(len(ids))] for first in (0, 1)
    )
    if counts_rows and "id" in map(plain_key, table.header):
        ids = [""] * len(ids)
    owners = [(id, name) for id, name in zip(ids, names, strict=True) if id or name]
    owner = owners[0] if owners else ("", "")
    shares: dict[tuple[str, str], Share] = {}
    for row, id, name in zip(table.body, ids, names, strict=True):
        if id not in ("", owner[0]) or name not in ("", owner[1]):
            owner = (id, name)
        if owner not in shares:
            shares[owner] = Share(*owner, AnswerTable(table.name, table.header, []))
        shares[owner].table.body.append(row)
    return list(shares.values()) or [Share("", "", table)]
