"""Chooses the language, for our own words and for those of Qt's dialogs."""

from functools import cache

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QFontDatabase

from perceptron_app import i18n

NO_CHINESE_FONT = (
    "No Chinese font is installed, so the window stays in English. "
    "Install one, such as Noto Sans CJK (fonts-noto-cjk on Debian and Ubuntu), and start again."
)
"""Never translated: it is shown just when Chinese cannot be."""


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
