"""`perceptron-lab FILE --export OUT`, which needs no display."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.key_numbers import subject
from perceptron_app.features.lessons.run_scene import whole_run_scene
from perceptron_app.features.lessons.take_home import take_home
from perceptron_app.i18n import explain, wording
from perceptron_app.state.presets import shipped_lesson
from perceptron_app.state.storage import write_atomically
from perceptron_engine.base.progress import unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.document.document import Scene
from perceptron_engine.formats.saved import SUFFIX, read_document
from perceptron_resources import lesson_paths

from .language import switch_to, system_language

_PLATFORM = {"win32": "windows", "darwin": "cocoa"}.get(sys.platform, "offscreen")
"""Windows and macOS need no display for their own, which knows their fonts."""


class ExportReason(Reason):
    BAD_TARGET = "{name} must end in .html or .pdf."
    BAD_SOURCE = "{name} is neither a saved document ({suffix}) nor a shipped lesson ({lessons})."
    NO_FONT = "No Chinese font is installed. Install one, such as Noto Sans CJK."


def export(source: Path, target: Path, language: str | None) -> int:
    """Gives the exit status."""
    application = QApplication([sys.argv[0], "-platform", _PLATFORM])
    try:
        if not switch_to(language or system_language()):
            raise Refusal(ExportReason.NO_FONT)
        suffix = target.suffix.lower()
        if suffix not in (".html", ".pdf"):
            raise Refusal(ExportReason.BAD_TARGET, name=target.name)
        title, scenes = _lesson(source)
        write_atomically(target, [take_home(title, scenes, suffix, WindowThread(application), unwatched)])
    except Refusal as refusal:
        print(f"perceptron-lab: {explain(refusal)}", file=sys.stderr)
        return 2
    return 0


def _lesson(source: Path) -> tuple[str, tuple[Scene, ...]]:
    if str(source) in lesson_paths():
        lesson = shipped_lesson(str(source))
        return wording(lesson.board.title), lesson.scenes
    if source.suffix.lower() != SUFFIX:
        raise Refusal(
            ExportReason.BAD_SOURCE, name=source.name, suffix=SUFFIX, lessons=", ".join(lesson_paths())
        )
    document = read_document(source)
    if document.scenes:
        return source.stem, document.scenes
    return subject(document), (whole_run_scene(document),)
