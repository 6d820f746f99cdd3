"""What is remembered between starts, and the choice of language."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, QTranslator, Signal
from PySide6.QtGui import QFontDatabase

from perceptron_app import i18n
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.formats.storage import write_atomically

NO_CHINESE_FONT = (
    "No Chinese font is installed, so the window stays in English. "
    "Install one, such as Noto Sans CJK (fonts-noto-cjk on Debian and Ubuntu), and start again."
)
"""Never translated: it is shown just when Chinese cannot be."""
_MOST_RECENT = 8
Size = Annotated[float, msgspec.Meta(ge=0.7, le=3)]


def has_chinese_font() -> bool:
    return bool(QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese))


def system_language() -> str:
    codes = (name.partition("-")[0] for name in QLocale.system().uiLanguages())
    return next((code for code in codes if code in i18n.LANGUAGES), "en")


@cache
def _qt_chinese() -> QTranslator:
    translator = QTranslator()
    translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator


def switch_to(code: str) -> bool:
    """Switch to this language. If no font can draw it, switch to English and return False."""
    can_draw = code != "zh" or has_chinese_font()
    code = code if can_draw else "en"
    if code != i18n.language():
        i18n.speak(code)
        if code == "zh":
            QCoreApplication.installTranslator(_qt_chinese())
        else:
            QCoreApplication.removeTranslator(_qt_chinese())
    return can_draw


class Choices(msgspec.Struct, frozen=True):
    recent: tuple[str, ...] = ()
    language: Literal["en", "zh"] | None = None
    """None follows the system."""
    dark: bool = False
    animation: bool = True
    size: Size = 1
    presenting_size: Size = 1
    screen: str = ""
    """The name of the screen to present on."""
    quit_in_lesson: bool = False
    """With changes, so the next start says where they are."""


class Preferences(QObject):
    """The saved preferences. A damaged or unwritable file just means the defaults."""

    changed = Signal()

    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._path = folder / "preferences.json"
        self.now = self._stored()

    def _stored(self) -> Choices:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=Choices)
        except (OSError, ValueError, msgspec.DecodeError):
            return Choices()

    def change(self, **changes: Any) -> None:
        self.now = msgspec.structs.replace(self.now, **changes)
        # Onto what is stored, which another window may have changed.
        stored = msgspec.structs.replace(self._stored(), **changes)
        with suppress(OSError, UnicodeError, Refusal):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, [msgspec.json.encode(stored)])
        self.changed.emit()

    def remember(self, path: Path) -> None:
        paths = (str(path.resolve()), *self._stored().recent, *self.now.recent)
        self.change(recent=tuple(dict.fromkeys(paths))[:_MOST_RECENT])
