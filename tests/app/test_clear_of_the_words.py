"""Nothing covers a slide, and a thing has one name."""

import re

import pytest
from PySide6.QtCore import QSizeF

from perceptron_app.features.lessons.playing.slide_view import SlideView
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.lessons.slides.layout import layout_of, unit_of
from perceptron_app.shell import manual_pages
from perceptron_app.shell.presenting.bar import StageBar
from perceptron_resources import manual_folder


@pytest.mark.parametrize(
    ("language", "size"), [("en", (1280, 720)), ("zh", (1024, 768)), ("en", (1720, 720))]
)
def test_a_notice_and_the_bar_stay_under_a_slides_words(open_lab, language, size):
    lab = open_lab(language)
    window = lab.window
    lab.lesson.start(shipped_lesson("li-hang"))
    lab.settle()
    lab.keys("F5")
    window.setFixedSize(*size)
    lab.settle()
    unit = unit_of(lab.find(SlideView).size())
    foot = layout_of(QSizeF(*size) / unit, has_picture=False).column.bottom() * unit
    lab.bench.told.emit("That was the last scene. 这是最后一个场景。")
    lab.qtbot.waitUntil(lambda: not window._resized.isActive())  # It builds the stage for its new size.
    bar = StageBar(lab.bench, window, window.presentation.ink.erase)
    bar.wake()
    lab.settle()
    for widget in (window.notice, bar):
        assert widget.y() >= foot
        assert window.rect().contains(widget.geometry())
    assert window.childAt(window.notice.geometry().center()) is window.notice.words


def test_the_menu_explores_in_the_words_of_the_buttons(lab):
    lab.lesson.start(shipped_lesson("li-hang"))
    lab.settle()
    lab.command("Explore / Back to the lesson")
    assert lab.bench.mode.lesson.left_at


def test_the_shortcuts_headings_have_no_menu_letters(open_lab):
    assert list(open_lab("zh").window.menus.shortcuts())[:2] == ["文件", "编辑"]


def test_the_contents_name_each_page_by_its_title():
    for name, words in manual_pages.contents("en").items():
        assert words == manual_pages.page(name).title


def test_commands_in_the_manual_are_too_short_to_wrap():
    for name in {*manual_pages.contents("en"), *manual_pages.contents("zh")}:
        for block in re.findall(r"```sh\n(.*?)```", (manual_folder() / name).read_text("utf-8"), re.DOTALL):
            assert max(map(len, block.splitlines())) <= 72, name
