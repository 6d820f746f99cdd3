import re
import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from fonts import need_chinese_font
from perceptron_app import theme
from perceptron_app.shell import manual_pages
from perceptron_app.shell.help import About, ShortcutSheet
from perceptron_app.shell.manual import Manual
from perceptron_engine import __version__
from perceptron_engine.cli import main
from perceptron_resources import manual_folder


@pytest.fixture
def manual(lab):
    lab.command("Manual")
    return lab.find(Manual)


def click_link(manual, words):
    reader = manual.reader
    found = reader.document().find(words)
    while not found.charFormat().isAnchor():
        assert not found.isNull()
        found = reader.document().find(words, found)
    found.setPosition(found.selectionStart() + 1)
    reader.setTextCursor(found)
    QTest.mouseClick(reader.viewport(), Qt.MouseButton.LeftButton, pos=reader.cursorRect().center())


def title(manual):
    return manual.reader.document().firstBlock().text()


def top_line(manual):
    cursor = manual.reader.cursorForPosition(QPoint(30, 12))
    cursor.select(QTextCursor.SelectionType.LineUnderCursor)
    return cursor.selectedText()


def test_links_lead_to_pages_and_sections_and_back_returns_to_the_place(lab, manual):
    assert not manual.back.isEnabled()
    assert manual.reader.verticalScrollBar().value() == 0
    click_link(manual, "Show the rule step by step")
    assert title(manual) == manual.contents.currentItem().text() == "Show the rule step by step"
    click_link(manual, "each book")
    assert (title(manual), top_line(manual)) == ("Mathematics", "The rule")
    lab.click(manual.back)
    assert title(manual) == "Show the rule step by step"
    assert manual.reader.verticalScrollBar().value() > 0
    lab.click(manual.back)
    assert title(manual) == "Manual"


def test_a_search_lists_sections_and_marks_its_words_in_them(lab, manual):
    QTest.keyClicks(manual.query, "beamer FRAME")
    assert title(manual).startswith("Put it in my slides › In LaTeX")
    click_link(manual, "In LaTeX")
    assert {mark.cursor.selectedText() for mark in manual.reader.extraSelections()} == {
        "Beamer",
        "beamer",
        "frame",
    }
    lab.click(manual.back)
    lab.click(manual.back)
    assert (title(manual), manual.query.text()) == ("Manual", "")


def test_emptying_the_search_returns_to_the_page(manual):
    QTest.keyClicks(manual.query, "beamer")
    click_link(manual, "In LaTeX")
    for _ in "beamer":
        QTest.keyClick(manual.query, Qt.Key.Key_Backspace)
    assert (title(manual), manual.query.text()) == ("Put it in my slides", "")


def test_what_is_searched_for_stays_text_and_moves_nothing_in_the_main_window(lab, manual):
    before = lab.bench.document
    QTest.keyClicks(manual.query, "<b>a x</b> (")
    assert manual.reader.toPlainText() == "Nothing in the manual has “<b>a x</b> (”."
    assert lab.bench.document == before


def test_the_open_manual_follows_the_language_and_the_theme(lab, manual):
    click_link(manual, "Keep my work")
    lab.command("Dark theme")
    need_chinese_font()
    lab.window.choose_language("zh")
    lab.qtbot.waitUntil(lambda: title(manual) == "保存我的工作")
    assert (
        manual.reader.document().find(".perceptron").charFormat().foreground().color() == theme.DARK.positive
    )
    lab.click(manual.back)
    assert title(manual) == manual.windowTitle() == "使用手册"
    click_link(manual, "放进我的幻灯片")
    click_link(manual, "习题单、参考答案")
    assert title(manual) == "给全班布置和批改作业"
    assert manual.reader.verticalScrollBar().value() > 0


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_page_fits_the_width_of_a_small_window(open_lab, language):
    lab = open_lab(language)
    lab.command("Manual" if language == "en" else "使用手册")
    manual = lab.find(Manual)
    manual.resize(730, 430)
    for row, name in reversed(list(enumerate(manual_pages.contents(language)))):
        manual.contents.setCurrentRow(row)
        assert title(manual) == manual_pages.page(name).title
        assert manual.reader.horizontalScrollBar().maximum() == 0, name


def test_there_is_one_manual_and_it_makes_way_for_presenting(lab, manual):
    lab.command("Manual")
    assert lab.find(Manual) is manual
    lab.command("Present")
    assert lab.visible(Manual) == []


def test_links_and_pictures_stay_within_the_manual():
    for path in manual_folder().rglob("*.md"):
        html = manual_pages.page(path.relative_to(manual_folder()).as_posix()).html
        for address in re.findall(r'<(?:a href|img src)="([^"#]*)', html):
            assert (manual_folder() / address).resolve().is_relative_to(manual_folder().resolve())
            assert (manual_folder() / address).is_file()


def test_a_link_to_the_web_becomes_plain_words(tmp_path, monkeypatch):
    (tmp_path / "web.md").write_text("# Web\n\n[there](https://example.org/a.md) [up](../README.md)")
    monkeypatch.setattr(manual_pages, "manual_folder", lambda: tmp_path)
    assert "<a>there</a> <a>up</a>" in manual_pages.page("web.md").html


def test_the_manual_is_not_loaded_at_launch():
    program = "import sys, perceptron_app.__main__; print([name for name in sys.modules if 'manual' in name])"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stdout.strip() == b"[]"


def test_f1_lists_the_shortcuts(lab):
    lab.keys("F1")
    assert lab.find(ShortcutSheet).windowTitle() == "Shortcuts"


def test_about_and_the_command_give_the_version(lab, capsys):
    lab.command("About Perceptron Lab")
    words = " ".join(label.text() for label in lab.find(About).findChildren(QLabel))
    for fact in (
        f"Perceptron Lab {__version__}",
        "Haykin",
        "Fisher",
        "CC BY 4.0",
        "model-translated",
        "licences",
    ):
        assert fact in words
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"perceptron-engine {__version__}\n"
