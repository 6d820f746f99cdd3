from functools import partial

import numpy as np
import pytest
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lesson_editing import (
    IN_CHINESE,
    TWO_SCENES,
    click_after,
    click_row,
    faults_shown,
    open_lesson,
    text_of,
    type_in,
    wait_for_colour,
    write_picture,
)
from lesson_texts import fence, script_in, source_of
from perceptron_app.features.lessons.editing import inserting
from perceptron_app.features.lessons.editing.capture import capture
from perceptron_app.features.lessons.editing.desk import Caret
from perceptron_app.features.lessons.editing.editor import LessonEditor
from perceptron_app.features.lessons.scenes.scripts import shipped_source, written_scenes
from perceptron_app.state.presets import preset
from perceptron_app.text.typeset import web_html
from perceptron_engine.base.progress import unwatched
from perceptron_engine.document.document import Document, Page
from perceptron_resources import lesson_paths, preset_paths

QUESTION = """## Asked

::: {.question}
How many?

- [ ] Three
- [x] Seven
- [ ] Nine

One point is corrected five times.
:::

::: {.notes}
For the speaker
:::
"""


@pytest.fixture
def editor(lab, tmp_path):
    return open_lesson(lab, tmp_path / "week.md", TWO_SCENES)


@pytest.fixture
def translated(lab, tmp_path):
    (tmp_path / "week.zh.md").write_text(IN_CHINESE, "utf-8")
    return open_lesson(lab, tmp_path / "week.md", TWO_SCENES)


def test_a_new_lesson_already_plays(lab):
    lab.tab("Lessons")
    lab.click("Write your own")
    assert (faults_shown(lab), lab.find(LessonEditor).status.text()) == ([], "Not saved")
    lab.click("Play")
    lab.keys("PgDown")
    assert "It took 7 updates." in lab.words


def test_a_built_in_lesson_plays_at_one_click_is_read_only_and_is_copied_with_its_chinese(lab):
    source = shipped_source(next(iter(lesson_paths())))
    lab.tab("Lessons")
    lab.click("Play: Li Hang, chapter 2")
    assert lab.bench.mode.lesson.script.source == source
    lab.command("End lesson")
    lab.click("Look inside: Li Hang, chapter 2")
    type_in(lab, "v")
    assert lab.find(LessonEditor).text.toPlainText() == source.texts["en"]
    assert "Copy it to change it" in lab.words
    lab.click("Copy to change")
    type_in(lab, "v")
    assert lab.bench.document.lesson.texts == source.texts | {"en": "v" + source.texts["en"]}


@pytest.mark.parametrize("way", ["copy", "new"])
def test_another_lesson_never_replaces_unsaved_text_unasked(lab, editor, way):
    type_in(lab, "Mine")
    lab.choose(editor.chooser, "Haykin, chapter 1")
    lab.click("Copy to change") if way == "copy" else lab.choose(editor.chooser, "New")
    lab.click("Cancel")
    assert text_of(lab) == "Mine" + TWO_SCENES


def test_the_preview_and_the_thumbnails_follow_the_cursor_and_lead_it(lab, editor, qtbot):
    click_after(lab, "After")
    scene, beat, *_ = editor.preview.shown
    assert (scene.title, beat, editor.strip.currentRow()) == ({"en": "Two"}, 1, 1)
    qtbot.waitUntil(lambda: len(editor.strip.images) == 2, timeout=60_000)
    click_row(lab, editor.strip, 0)
    assert editor.text.textCursor().block().text() == "## One"


@pytest.mark.parametrize(
    ("text", "telling", "silent"),
    [
        (QUESTION, ["Seven", "five times"], ["Asked", "How many", "Three", "Nine", "speaker"]),
        ("## Asked\n\n::: {.question}\nWhy?\n\nBecause\nof this\n:::\n", ["Because", "this"], ["Why"]),
    ],
)
def test_the_preview_answers_from_a_ticked_choice_or_the_answer(lab, tmp_path, text, telling, silent):
    preview = open_lesson(lab, tmp_path / "week.md", text).preview
    for words in (*telling, *silent):
        click_after(lab, words)
        assert preview.shown.shows_answer == (words in telling), words


def test_the_preview_turns_through_words_that_continue(lab, qtbot, tmp_path):
    text = "## Long\n\n" + "".join(f"Line {number}\n\n" for number in range(16)) + "## Short\n"
    preview = open_lesson(lab, tmp_path / "week.md", text).preview
    qtbot.waitUntil(preview.pager.isVisible, timeout=60_000)
    first = preview.grab().toImage()
    lab.click("Next page")
    assert ("Page 2" in lab.words, preview.grab().toImage() != first) == (True, True)
    lab.click("Previous page")
    assert preview.grab().toImage() == first
    click_after(lab, "Short")
    qtbot.waitUntil(preview.pager.isHidden, timeout=60_000)


@pytest.mark.parametrize("key", [None, "F5"])
def test_play_starts_at_the_cursor_with_the_letter_just_typed_and_returns_there(lab, editor, key):
    click_after(lab, "Before")
    QTest.keyClicks(editor.text, " now")
    lab.keys(key) if key else lab.click("Play")
    assert (lab.bench.mode.lesson.index, "Before now" in lab.words) == (1, True)
    lab.keys("Esc")
    if key:
        lab.keys("Esc")
        assert not lab.visible(LessonEditor)
        lab.click("Show the lesson’s text")
    type_in(lab, "!")
    assert "Before now!" in text_of(lab)
    lab.keys("Ctrl+Z", "Ctrl+Z")
    assert text_of(lab) == TWO_SCENES


def test_while_presenting_the_page_offers_the_lessons_and_shows_no_text(lab, tmp_path):
    open_lesson(lab, tmp_path / "week.md", QUESTION)
    for leave in (lambda: lab.command("End lesson"), lambda: (lab.keys("E"), lab.tab("Lessons"))):
        lab.click("Play: Your lesson") if lab.bench.mode.is_presenting else lab.keys("F5")
        assert lab.bench.mode.scene.title == {"en": "Asked"}
        leave()
        assert (lab.bench.document.page, lab.bench.mode.is_presenting) == (Page.LESSONS, True)
        assert not lab.visible(LessonEditor)
    lab.keys("Esc")
    assert not lab.visible(LessonEditor)
    lab.click("Show the lesson’s text")
    assert lab.find(LessonEditor).text.toPlainText() == QUESTION


def test_export_has_the_letter_just_typed_and_is_stopped_by_a_fault(lab, editor, tmp_path):
    click_after(lab, "First words")
    QTest.keyClicks(editor.text, r" $\alpah$")
    lab.choose(lab.button("Export"), "As PDF slides…")
    lab.answer_file_dialog(tmp_path / "week.pdf")
    assert "Nothing was exported" in lab.words
    assert not (tmp_path / "week.pdf").exists()
    lab.keys("Ctrl+Z")
    lab.choose(lab.button("Export"), "As one web page…")
    lab.answer_file_dialog(tmp_path / "week.html")
    assert (tmp_path / "week.html").read_text("utf-8").lower().startswith("<!doctype html>")


def test_an_export_is_in_the_language_of_the_text_on_show(lab, translated, tmp_path):
    lab.choose(translated.chooser, "Translation: Chinese")
    lab.choose(lab.button("Export"), "As one web page…")
    lab.answer_file_dialog(tmp_path / "week.html")
    page = (tmp_path / "week.html").read_text("utf-8")
    assert ("开头" in page, "目录" in page, "First words" in page) == (True, True, False)
    assert 'aria-label="平面' in page  # Painted on the window's thread.


def test_the_window_takes_no_key_from_the_editor(lab, editor):
    letters, board = "abcdefghmnprstvwxyz GB 0123456789.+-=[]", lab.bench.board
    click_after(lab, "First words")
    lab.keys("Shift+Return")
    type_in(lab, letters)
    lab.keys("Shift+Left", "Ctrl+C", "End", "Ctrl+V", "Home", "Del", "Right", "Backspace")
    QApplication.sendEvent(editor.text, QInputMethodEvent("gan", []))
    chosen = QInputMethodEvent()
    chosen.setCommitString("感知机")
    QApplication.sendEvent(editor.text, chosen)
    assert text_of(lab) == TWO_SCENES.replace("words", f"words\n感知机{letters[2:]}]")
    lab.keys("PgDown")
    assert (editor.strip.currentRow(), lab.bench.board) == (1, board)


def test_undo_takes_back_a_burst_of_typing_and_goes_there(lab, tmp_path):
    before = "## 🙂 One\n\nA\N{NO-BREAK SPACE}word\n\n## Two\n"
    editor = open_lesson(lab, tmp_path / "week.md", before)
    click_after(lab, "word")
    type_in(lab, " First")
    click_after(lab, "Two")
    lab.keys("Return")
    lab.command("Undo")
    assert text_of(lab) == editor.text.text == before.replace("word", "word First")
    lab.keys("Ctrl+Z")
    assert (text_of(lab), editor.text.textCursor().blockNumber(), editor.status.text()) == (
        before,
        2,
        "Saved",
    )
    lab.keys("Ctrl+Shift+Z")
    type_in(lab, "!")
    assert text_of(lab) == before.replace("word", "word First!")


def test_undo_shows_the_language_that_it_changes(lab, translated):
    lab.choose(translated.chooser, "Translation: Chinese")
    type_in(lab, "x")
    lab.choose(translated.chooser, "Original: English")
    lab.keys("Ctrl+Z")
    assert translated.text.toPlainText() == text_of(lab, "zh") == IN_CHINESE


def test_a_fault_is_marked_named_and_a_click_away_and_other_scenes_play(lab, tmp_path):
    editor = open_lesson(lab, tmp_path / "week.md", TWO_SCENES.replace("preset", "prest"))
    assert faults_shown(lab) == ["Line 8: “prest” is not known here. The nearest is “preset”."]
    assert [mark.cursor.blockNumber() + 1 for mark in editor.text.extraSelections()] == [8]
    lab.click("Play")
    assert "First words" in lab.words
    lab.command("End lesson")
    faults_shown(lab)
    click_row(lab, lab.find(LessonEditor).faults, 0)
    lab.keys("Right", "Right", "Right", "Right")
    type_in(lab, "e")
    assert (text_of(lab), faults_shown(lab)) == (TWO_SCENES, [])


def test_a_faulty_formula_in_a_later_beat_is_named_until_it_is_mended(lab, editor):
    click_after(lab, "After")
    type_in(lab, r" $\gama$")
    assert r"\gama" in faults_shown(lab)[0]
    lab.keys("Left", "Left")
    type_in(lab, "m")
    assert faults_shown(lab) == []


@pytest.mark.parametrize("typed", ["Tickets cost $5 and $10.", "$5-$10", "5$ or 10$"])
def test_prices_stay_as_typed(qapp, typed):
    assert web_html(typed) == f"<p>{typed}</p>\n"


def test_what_is_inserted_can_be_typed_over_and_keeps_the_translation_in_step(lab, translated):
    click_after(lab, "preset")
    for entry in ("Question", "Question with choices", "Beat", "Speaker’s notes", "Scene"):
        lab.choose(translated.insert, entry)
        type_in(lab, entry[:4])
    scenes = script_in(lab.bench.document.lesson).scenes
    assert [scene.title["en"] for scene in scenes] == ["One", "Two", "Scen"]
    assert [beat.text.get("en") for beat in scenes[1].beats] == ["Before", None, "Beat", "After"]
    assert (scenes[1].beats[-1].text["zh"], scenes[1].notes) == ("之后", {"en": "Spea"})
    assert [len(beat.question.choices) for beat in scenes[1].beats[:2]] == [0, 2]


@pytest.mark.parametrize("make", [inserting.beat, inserting.question_with_choices, inserting.note])
def test_a_block_inserted_at_any_line_spoils_nothing(make):
    text = (
        f"---\ntitle: T\n---\n\n## A\n{fence('preset: xor', '', 'at: end')}\n$$\na\n\nb\n$$\n\n"
        "::: {.notes}\nSecret\n\nSecret\n:::\n\n# Part\n\n## B\nEnd"
    )
    for line in range(1, text.count("\n") + 2):
        source, _ = inserting.with_block(source_of(text), Caret("en", line), make)
        first, second = script_in(source).scenes
        assert (first.notes["en"].count("Secret"), second.part) == (2, {"en": "Part"})
        assert "$$\na\n\nb\n$$" in source.texts["en"]


def test_a_question_inserted_at_a_title_goes_after_its_fence(lab, editor):
    click_after(lab, "Two")
    lab.choose(editor.insert, "Question")
    assert f"## Two\n\n{fence('preset: xor')}::: {{.question}}" in text_of(lab)


def test_six_scenes_made_with_insert_take_under_60_lines(qapp):
    source = inserting.first_lesson()
    caret = Caret("en", source.texts["en"].count("\n"))
    for keys, makes in (
        ("", []),
        ("", [partial(inserting.picture, "a.png")]),
        ("preset: xor", [inserting.question_with_choices, inserting.beat, inserting.note]),
        ("page: moons", [inserting.open_question]),
        ("", [inserting.beat]),
    ):
        source, caret = inserting.with_scene(source, caret, keys and fence(keys).strip())
        for make in makes:
            source, caret = inserting.with_block(source, caret, make)
    text = source.texts["en"]
    assert [len(scene.beats) for scene in written_scenes(text)] == [2, 1, 1, 2, 1, 2]
    assert text.count("\n") < 60 and "lang:" not in text


def test_lines_are_numbered_and_faults_are_counted(lab, tmp_path):
    editor = open_lesson(lab, tmp_path / "week.md", f"## A\n{fence('prest: xor')}" * 8)
    assert len(faults_shown(lab)) == 8 and editor.fault_count.text() == "8 mistakes to mend"
    assert editor.line_numbers.in_sight()[1] == pytest.approx(editor.text.cursorRect().top(), abs=2)


def test_a_number_is_inserted_as_words_or_a_formula_need_it(lab, editor):
    click_after(lab, "Before")
    lab.choose(editor.insert, "Updates")
    type_in(lab, " $n=")
    lab.choose(editor.insert, "Epochs")
    assert r"Before{updates} $n=\fact{epochs}" in text_of(lab)


def test_a_picture_is_carried_until_saving_puts_it_in_the_folder(lab, editor, tmp_path, tmp_path_factory):
    lab.choose(editor.insert, "Picture…")
    lab.answer_file_dialog(write_picture(tmp_path_factory.mktemp("elsewhere") / "my (green).png"))
    wait_for_colour(lab, "#00c800")
    assert "](my-green.png)" in text_of(lab)
    assert not (tmp_path / "my-green.png").exists()
    lab.keys("Ctrl+S")
    assert (lab.bench.document.lesson.files, editor.status.text()) == ({}, "Saved")
    assert script_in(text_of(lab), tmp_path).scenes[0].beats[0].shown.picture


def test_a_picture_in_the_lessons_folder_is_named_where_it_is(lab, editor, tmp_path):
    lab.choose(editor.insert, "Picture…")
    lab.answer_file_dialog(write_picture(tmp_path / "figs/my (green).png"))
    wait_for_colour(lab, "#00c800")
    assert ("](figs/my%20%28green%29.png)" in text_of(lab), lab.bench.document.lesson.files) == (True, {})


def test_a_file_that_is_no_picture_is_refused(lab, editor, tmp_path):
    (tmp_path / "notes.png").write_text("words")
    lab.choose(editor.insert, "Picture…")
    lab.answer_file_dialog(tmp_path / "notes.png")
    assert ("notes.png is not a PNG" in lab.words, text_of(lab)) == (True, TWO_SCENES)


def test_ctrl_k_writes_two_lines_for_example_2_1_and_moves_there(lab):
    lab.bench.look(snap=1, turn=50)
    lab.keys(*["Right"] * 5, "Ctrl+K")
    type_in(lab, "Fifth")
    assert text_of(lab).endswith(f"---\n\n## Fifth\n{fence('preset: example-2-1', 'at: update 5')}")


def test_ctrl_k_fills_a_scene_of_words_and_then_adds_one_in_both_languages(lab, translated):
    lab.keys("Ctrl+K", "Ctrl+2", "Ctrl+K")
    scenes = script_in(lab.bench.document.lesson).scenes
    assert [scene.state.page for scene in scenes] == [Page.TRAIN, Page.MOONS, Page.TRAIN]
    assert (scenes[0].beats[0].shown.plot, scenes[2].title) == (True, {"en": "Two", "zh": "二"})
    assert fence("page: moons") in text_of(lab)


def test_ctrl_k_leaves_the_editor_off_the_projector(lab, editor):
    click_after(lab, "Before")
    lab.keys("F5", "PgDown", "Ctrl+K")
    assert (lab.visible(LessonEditor), "Before After" in lab.words) == ([], True)
    assert text_of(lab) == f"{TWO_SCENES}\n## Scene 3\n{fence('preset: xor')}"


def test_every_preset_is_captured_by_its_name(qapp):
    for name in preset_paths():
        written, files = capture(Document(board=preset(name)), None, {}, None, [], unwatched)
        assert (written.splitlines()[1], files) == (f"preset: {name}", {})
        assert len(written.splitlines()) <= 4


def test_bounds_keep_only_the_digits_that_show(qapp):
    board = preset("xor")
    board = board.but(view=board.view.but(bounds=(-1.234567, -1.000001, 4.87654, 5.3333)))
    written = capture(Document(board=board), None, {}, None, [], unwatched).fence
    assert "bounds: [-1.2, -1, 4.9, 5.3]" in written


def test_a_big_table_is_carried_once_without_its_title(lab):
    board = lab.bench.board
    dataset = board.dataset
    for x, y in np.random.default_rng(1).integers(10, 90, (120, 2)).tolist():
        dataset = dataset.added([x, y], 1)
    lab.bench.edit_board(board.with_points(dataset).but(title={"en": "A student"}))
    lab.keys("Ctrl+K", "Ctrl+1", "Right", "Ctrl+K")
    source = lab.bench.document.lesson
    ((name, content),) = source.files.items()
    assert fence(f"document: {name}", "at: update 1") in text_of(lab)
    assert [scene.state.board.dataset for scene in script_in(source).scenes] == [dataset] * 2
    assert b"A student" not in content


def test_a_text_of_very_many_lines_is_plain_and_the_next_is_coloured(lab, tmp_path):
    for name, lines, is_coloured in (("long.md", 6000, False), ("short.md", 3, True)):
        editor = open_lesson(lab, tmp_path / name, "## One\n" + "word\n" * lines)
        assert bool(editor.text.document().firstBlock().layout().formats()) == is_coloured
        assert editor.status.text() == "Saved"


def test_another_lesson_opens_at_its_start_whichever_scene_was_chosen(lab, tmp_path):
    editor = open_lesson(lab, tmp_path / "one.md", TWO_SCENES)
    click_row(lab, editor.strip, 1)
    moves = []
    editor.strip.currentRowChanged.connect(moves.append)
    open_lesson(lab, tmp_path / "other.md", "# Part\n\n## A\n\n## B\n\n## C\n")
    assert (editor.strip.count(), editor.strip.currentRow(), moves) == (3, 0, [])
    assert editor.text.textCursor().position() == 0
