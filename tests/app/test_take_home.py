import io
import os
import re
import subprocess
import sys

import pytest
from PIL import Image
from PySide6.QtWidgets import QFileDialog, QLineEdit

from browser import CHROMIUM, DESKTOP, PHONE, Browser
from perceptron_app.export.plot_dialog import PlotDialog
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.take_home import take_home, whole_run_scene
from perceptron_app.state.presets import preset, shipped_lesson
from perceptron_engine.base.progress import unwatched
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.document import Beat, Document, Page, Scene
from perceptron_engine.formats.saved import encode

MARKUP = "</script><img src=x onerror=alert(1)> & $title"


def en(text):
    return {"en": text}


def lesson():
    example = Document(board=preset("example-2-1"))
    named = example.board.with_points(Dataset.of([[0, 0], [1, 1]], [1, -1], (MARKUP, "<b>")))
    picture = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(picture, "PNG")
    return (
        Scene(
            title=en("Example"),
            text=en(r"The distance is $\frac{1}{\|w\|}$."),
            question=en("How many updates?"),
            answer=en("It takes {updates}."),
            beats=(Beat(text=en("A second line.")), Beat(text=en("A third line."))),
            steps=2,
            notes=en("For the speaker"),
            is_typeset=True,
            state=example,
        ),
        Scene(title=en(MARKUP), text=en(MARKUP), state=Document(board=named)),
        Scene(title=en("Picture"), text=en(MARKUP), image=picture.getvalue(), is_typeset=True),
        Scene(title=en("Bayes"), shows_panel=True, state=Document(page=Page.BAYES)),
    )


def exported(scenes, path):
    path.write_bytes(take_home(MARKUP, scenes, path.suffix, WindowThread(), unwatched))
    return path


def page_count(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_a_student_steps_through_the_page(qapp, browser, tmp_path, size):
    address = exported(lesson(), tmp_path / "lesson.html").as_uri()
    browser.open(address, size)
    assert browser.text("#title") == "Example"
    assert browser.value("document.querySelector('#words svg').getBoundingClientRect().height") > 15
    assert browser.value("document.querySelector('figure svg').getBoundingClientRect().width") > 0.4 * size[0]
    start = browser.value("document.querySelector('figure').innerHTML")

    browser.press("figure")
    assert "(3, 3)" in browser.text("#cards")
    assert browser.value("document.querySelector('figure').innerHTML") != start
    browser.keys("ArrowRight", "PageDown")
    assert "A second line." in browser.text()
    assert "A third line." not in browser.text()
    browser.press("#next")
    assert "How many updates?" in browser.text()
    assert "It takes" not in browser.text()
    browser.press("#reveal")
    assert browser.text("#answer").strip() == "It takes 7."
    assert "For the speaker" not in browser.text()
    browser.press("#back")
    assert "It takes" not in browser.text()
    assert browser.value("location.hash") == "#scene-1-4"

    browser.press("#open-contents")
    browser.press("#links li:nth-child(2) a")
    browser.wait_for("document.querySelector('#number').innerText === '2 / 4'")
    assert (
        browser.text("#title") == browser.text("#words").strip() == browser.value("document.title") == MARKUP
    )
    assert "<b>" in browser.value("document.querySelector('figure').textContent")
    assert browser.value("document.images.length") == 0
    assert browser.value("document.querySelector('main').scrollWidth") <= size[0]
    assert browser.problems() == []

    browser.open(f"{address}#scene-3", size)
    browser.wait_for("document.images.length === 1 && document.images[0].naturalWidth === 40")
    assert browser.text("#words").strip() == MARKUP
    browser.keys("End")
    assert browser.text("#title") == "Bayes"
    assert browser.problems() == []


@pytest.mark.parametrize("name", ["li-hang", "haykin", "beyond"])
def test_a_shipped_lesson_is_under_3_mb(qapp, tmp_path, name):
    assert exported(shipped_lesson(name).scenes, tmp_path / "lesson.html").stat().st_size < 3_000_000


def test_slides_keep_each_picture_and_question_but_not_each_line(qapp, tmp_path):
    # The start and one step; the next step with both lines and the question; the answer.
    assert page_count(exported(lesson()[:1], tmp_path / "lesson.pdf")) == 4


def test_slides_lose_no_words_that_later_ones_push_off(qapp, tmp_path):
    long = en("Many words that fill the slide. " * 22)
    scene = Scene(text=long, beats=(Beat(text=long),) * 2, is_typeset=True, shows_picture=False)
    assert page_count(exported([scene], tmp_path / "lesson.pdf")) == 3


def test_a_long_run_ends_at_its_end_and_says_what_is_left_out(qapp):
    scene = whole_run_scene(Document(board=preset("moons-overlapping")))
    assert scene.steps == 298
    assert scene.text["en"].startswith("Steps 299 to ")
    assert scene.beats[0].state.board.cursor.count is None


def test_the_window_exports_a_run_as_a_page(lab, browser, tmp_path):
    lab.command("The run as one web page…")
    lab.click("Export…")
    lab.answer_file_dialog(tmp_path / "run.html")
    browser.open((tmp_path / "run.html").as_uri(), PHONE)
    browser.keys("End")
    assert browser.text("#number") == "9 / 9"
    assert "(1, 1)" in browser.text("#cards")


def begin_export(lab, path):
    """Without waiting for it."""
    lab.bench.edit_own_scenes(lesson())
    lab.command("The lesson as PDF slides…" if path.suffix == ".pdf" else "The lesson as one web page…")
    dialog = lab.find(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    return lab.bench.worker.jobs["export-0"]


@pytest.mark.parametrize("name", ["lesson.html", "lesson.pdf"])
def test_quitting_waits_for_an_export(lab, tmp_path, name):
    begin_export(lab, tmp_path / name)
    lab.window.close_without_asking()
    assert lab.window.isVisible()
    lab.qtbot.waitUntil(lab.window.isHidden, timeout=60_000)
    assert (tmp_path / name).stat().st_size > 10_000


@pytest.mark.parametrize("name", ["lesson.html", "lesson.pdf"])
def test_a_cancelled_export_writes_nothing(lab, tmp_path, name):
    job = begin_export(lab, tmp_path / name)
    lab.qtbot.waitUntil(lambda: job.share > 0, timeout=60_000)
    lab.bench.worker.cancel(job)
    lab.window.close_without_asking()
    lab.qtbot.waitUntil(lab.window.isHidden, timeout=60_000)
    assert list(tmp_path.glob("lesson*")) == []


def command(*arguments):
    no_display = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}
    environment = {key: value for key, value in os.environ.items() if key not in no_display}
    arguments = [sys.executable, "-m", "perceptron_app", "--language", "en", *arguments]
    return subprocess.run(arguments, env=environment, capture_output=True, text=True)


def test_the_command_exports_a_run_with_no_display(tmp_path):
    source = tmp_path / "work.perceptron"
    source.write_bytes(b"".join(encode(Document(board=preset("example-2-1")))))
    assert command(source, "--export", tmp_path / "run.pdf").returncode == 0
    assert page_count(tmp_path / "run.pdf") == 9


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [("haykin", "out.doc", ".html or .pdf"), ("hakin", "out.pdf", "li-hang, haykin")],
)
def test_the_command_names_what_is_wrong(tmp_path, source, target, cause):
    result = command(source, "--export", tmp_path / target)
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.stderr


def exported_svg(lab, plot, path):
    lab.keys("Ctrl+E")
    lab.choose(lab.find(PlotDialog).plot, plot)
    lab.click("SVG…")
    lab.answer_file_dialog(path)
    return re.sub(r"<path [^>]*/>(?=<text)", "", path.read_text("utf-8"))  # Less the letters' outlines.


def test_a_chart_has_its_title_and_numbers_and_no_cursor(lab, tmp_path):
    lab.tab("Curves")
    first = exported_svg(lab, "Weights / update", tmp_path / "first.svg")
    assert "Example 2.1" in first
    assert "Updates: 7" in first
    lab.keys("Right", "Right")
    assert exported_svg(lab, "Weights / update", tmp_path / "second.svg") == first


def test_a_proof_exports_like_a_plot(lab, tmp_path):
    lab.tab("Proofs")
    assert "117" in exported_svg(lab, "How long can it take?", tmp_path / "proof.svg")


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_two_pictures_stand_side_by_side_on_a_wide_screen(qapp, browser, tmp_path, size):
    compared = [scene for scene in shipped_lesson("beyond").scenes if scene.state.board.rival]
    browser.open(exported(compared[:1], tmp_path / "lesson.html").as_uri(), size)
    left, right = browser.value(
        "[...document.querySelectorAll('figure > svg')].map((svg) => svg.getBoundingClientRect().toJSON())"
    )
    assert left["top"] == right["top"]
    assert left["right"] <= right["left"]
    assert min(left["width"], right["width"]) > size[0] / 3
