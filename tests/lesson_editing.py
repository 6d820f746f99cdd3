"""Works the lesson's editor as a user does."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from lesson_texts import fence
from perceptron_app.features.lessons.editing.editor import LessonEditor

TWO_SCENES = f"## One\n\nFirst words\n\n## Two\n\n{fence('preset: xor')}\nBefore\n\n. . .\n\nAfter\n"
IN_CHINESE = "## 一\n\n开头\n\n## 二\n\n之前\n\n. . .\n\n之后\n"


def open_lesson(lab, path, text=None):
    if text is not None:
        path.write_text(text, "utf-8")
    lab.keys("Ctrl+O")
    lab.answer_file_dialog(path)
    return lab.find(LessonEditor)


def text_of(lab, language="en"):
    return lab.bench.own_document.lesson.texts[language]


def click_after(lab, words):
    """Puts the text cursor at the end of these words."""
    field = lab.find(LessonEditor).text
    cursor = field.document().find(words)
    cursor.clearSelection()
    field.setTextCursor(cursor)
    field.setFocus()
    lab.settle()


def type_in(lab, letters):
    lab.activate()
    QTest.keyClicks(lab.window.focusWidget(), letters)
    lab.settle()


def click_row(lab, view, row):
    QTest.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualItemRect(view.item(row)).center()
    )
    lab.settle()


def faults_shown(lab):
    faults = lab.find(LessonEditor).faults
    lab.settle()
    lab.qtbot.waitUntil(lambda: not faults.is_checking, timeout=60_000)
    return [faults.item(row).text() for row in range(faults.count())]


def write_picture(path, colour="#00c800"):
    image = QImage(64, 48, QImage.Format.Format_RGB32)
    image.fill(QColor(colour))
    path.parent.mkdir(exist_ok=True)
    image.save(str(path))
    return path


def wait_for_colour(lab, colour):
    preview = lab.find(LessonEditor).preview

    def is_shown():
        return (
            preview.grab().toImage().pixelColor(preview.width() // 3, preview.height() // 2).name() == colour
        )

    lab.qtbot.waitUntil(is_shown, timeout=60_000)
