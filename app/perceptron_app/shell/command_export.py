"""`perceptron-lab FILE --export OUT`, which needs no display."""

import sys
from pathlib import Path
from typing import Literal

from PySide6.QtWidgets import QApplication

from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.scenes.scripts import script_of, shipped_lesson
from perceptron_app.features.lessons.take_home import take_home
from perceptron_app.features.lessons.take_home.run_scenes import subject, whole_run_script
from perceptron_app.features.quiz.page import quiz_page
from perceptron_app.features.sheets.paper import Paper, papers_of
from perceptron_app.features.sheets.printing import papers_pdf
from perceptron_app.i18n import LANGUAGES, explain, wording
from perceptron_engine.base.console import print_in_utf8
from perceptron_engine.base.progress import unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.document.document import Document, LessonSource, Page
from perceptron_engine.formats.lesson_files import is_lesson_file, main_path, read_lesson_file
from perceptron_engine.formats.saved import SUFFIX, read_document
from perceptron_engine.formats.storage import require_clear_of_sets, write_atomically
from perceptron_engine.record.recorder import train
from perceptron_resources import lesson_paths

from .preferences import switch_to, system_language

Sheets = Literal["worksheets", "keys"]

_PLATFORM = {"win32": "windows", "darwin": "cocoa"}.get(sys.platform, "offscreen")
"""Windows and macOS need no display for their own, which knows their fonts."""


class ExportReason(Reason):
    BAD_TARGET = "{name} must end in .html or .pdf."
    BAD_SOURCE = "{name} is no saved document ({suffix}), lesson (.md or .qmd) or shipped lesson ({lessons})."
    SHEETS_FILES = "Worksheets and keys go from a saved document ({suffix}) to a .pdf file."
    NO_FONT = "No Chinese font is installed. Install one, such as Noto Sans CJK."


def export(source: Path, target: Path, language: str | None, sheets: Sheets | None = None) -> int:
    """Gives the exit status."""
    print_in_utf8()
    application = QApplication([sys.argv[0], "-platform", _PLATFORM])
    try:
        _speak(language or system_language())
        suffix = target.suffix.lower()
        if suffix not in (".html", ".pdf"):
            raise Refusal(ExportReason.BAD_TARGET, name=target.name)
        require_clear_of_sets(target)
        if str(source) in lesson_paths() and not sheets:
            lesson = shipped_lesson(str(source))
            content = take_home(wording(lesson.title), lesson, suffix, WindowThread(application), unwatched)
        else:
            content = _from_file(source, suffix, sheets, language, WindowThread(application))
        write_atomically(target, [content])
    except Refusal as refusal:
        print(f"perceptron-lab: {explain(refusal)}", file=sys.stderr)
        return 2
    return 0


def _speak(language: str) -> None:
    if not switch_to(language):
        raise Refusal(ExportReason.NO_FONT)


def _from_lesson(
    lesson: LessonSource, path: Path, suffix: str, language: str | None, thread: WindowThread
) -> bytes:
    own, *translations = lesson.texts
    if language is None and not translations and own in LANGUAGES:
        _speak(own)
    script = script_of(lesson, path.parent if is_lesson_file(path) else None)
    return take_home(wording(script.title) or path.stem, script, suffix, thread, unwatched)


def _from_file(
    source: Path, suffix: str, sheets: Sheets | None, language: str | None, thread: WindowThread
) -> bytes:
    if is_lesson_file(source) and not sheets:
        path = main_path(source, LANGUAGES)
        asked = source.stem.rpartition(".")[2] if path != source else None  # week.zh.md asks for Chinese.
        if asked and not language:
            _speak(asked)
        return _from_lesson(read_lesson_file(path, LANGUAGES), path, suffix, language, thread)
    if source.suffix.lower() != SUFFIX:
        if sheets:
            raise Refusal(ExportReason.SHEETS_FILES, suffix=SUFFIX)
        raise Refusal(
            ExportReason.BAD_SOURCE, name=source.name, suffix=SUFFIX, lessons=", ".join(lesson_paths())
        )
    document = read_document(source)
    if sheets or (document.is_set_file and suffix == ".pdf"):
        if suffix != ".pdf":
            raise Refusal(ExportReason.SHEETS_FILES, suffix=SUFFIX)
        return papers_pdf(_papers(document), is_key=sheets == "keys")
    document = document.without_set()
    if document.lesson:
        return _from_lesson(document.lesson, source, suffix, language, thread)
    if suffix == ".html" and document.page is Page.TRAIN and document.board.is_practising:
        return quiz_page(document.board, unwatched, thread)
    return take_home(subject(document), whole_run_script(document), suffix, thread, unwatched)


def _papers(document: Document) -> list[Paper]:
    if document.homework and document.homework.students:
        return papers_of(document.homework)
    board = document.board
    return [Paper(train(board.dataset, board.settings), title=wording(board.title))]
