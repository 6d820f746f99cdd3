import pytest
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from perceptron_app.features.lessons.page import LessonEditor
from perceptron_app.i18n import wording
from perceptron_app.text.typeset import web_html


@pytest.fixture
def editor(lab):
    lab.keys("Ctrl+K")
    lab.tab("Lessons")
    return lab.find(LessonEditor)


def test_beats_arrive_one_press_at_a_time(lab, editor):
    QTest.keyClicks(editor.texts["text"], "First line")
    lab.click("Add a beat")
    QTest.keyClicks(editor.texts["text"], "Second line")
    scene = lab.bench.own_document.scenes[0]
    assert (wording(scene.text), [wording(beat.text) for beat in scene.beats]) == (
        "First line",
        ["Second line"],
    )
    lab.click(editor.play)
    lab.keys(*["PgDown"] * scene.steps)
    assert ("First line" in lab.words, "Second line" in lab.words) == (True, False)
    lab.keys("PgDown")
    assert "First line Second line" in lab.words


def test_a_removed_beat_comes_back_with_undo(lab, editor):
    lab.click("Add a beat")
    QTest.keyClicks(editor.texts["text"], "Kept")
    lab.click("Remove beat")
    assert lab.bench.own_document.scenes[0].beats == ()
    editor.scenes.setFocus()
    lab.keys("Ctrl+Z")
    assert wording(lab.bench.own_document.scenes[0].beats[0].text) == "Kept"


def test_a_faulty_formula_is_named_until_it_is_mended(lab, editor):
    QTest.keyClicks(editor.texts["text"], r"$\gama$")
    assert r"\gama" in editor.details.message.text()
    editor.texts["text"].selectAll()
    QTest.keyClicks(editor.texts["text"], r"$\gamma$")
    assert not editor.details.message.isVisible()


def test_an_imported_picture_is_shrunk_to_a_slide_and_previewed(lab, editor, qtbot, tmp_path):
    image = QImage(4000, 3000, QImage.Format.Format_RGB32)
    image.fill(QColor("#00c800"))
    image.setText("Author", "private")
    image.save(str(tmp_path / "green.png"))
    lab.click("Import a picture…")
    lab.answer_file_dialog(tmp_path / "green.png")
    kept = QImage.fromData(lab.bench.own_document.scenes[0].image)
    assert (kept.width(), kept.height(), kept.textKeys()) == (1440, 1080, [])
    preview = editor.details.preview
    qtbot.waitUntil(lambda: preview.grab().toImage().pixelColor(preview.rect().center()).name() == "#00c800")


def test_a_file_that_is_no_picture_is_refused_and_the_scene_stays(lab, editor, tmp_path):
    before = lab.bench.own_document.scenes
    (tmp_path / "notes.png").write_text("words")
    lab.click("Import a picture…")
    lab.answer_file_dialog(tmp_path / "notes.png")
    assert "notes.png cannot be read as a picture" in lab.words
    assert lab.bench.own_document.scenes == before


def test_the_export_button_writes_the_lesson_as_a_web_page(lab, editor, tmp_path):
    editor.export.menu().actions()[0].trigger()
    lab.answer_file_dialog(tmp_path / "week.html")
    assert (tmp_path / "week.html").read_text("utf-8").lower().startswith("<!doctype html>")


@pytest.mark.parametrize("typed", ["Tickets cost $5 and $10.", "$5-$10", "5$ or 10$"])
def test_prices_stay_as_typed(qapp, typed):
    assert web_html(typed) == f"<p>{typed}</p>\n"


def test_a_formula_in_round_brackets_is_named(lab, editor):
    QTest.keyClicks(editor.texts["text"], r"\(x^2\)")
    assert "between dollar signs" in editor.details.message.text()


def test_a_fault_in_a_later_beat_is_named_and_stops_the_export(lab, editor, tmp_path):
    lab.click("Add a beat")
    QTest.keyClicks(editor.texts["text"], r"$\alpah$")
    lab.choose(editor.details.beats, "Beat 1 of 2")
    assert r"\alpah" in editor.details.message.text()
    editor.export.menu().actions()[1].trigger()
    lab.answer_file_dialog(tmp_path / "week.pdf")
    assert "Scene 1 has a faulty formula" in lab.words
    assert not (tmp_path / "week.pdf").exists()
