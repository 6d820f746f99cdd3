"""An export holds all of a lesson's words, or is refused with the cause."""

import re
import shutil
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QPushButton

from lesson_texts import fence, script_in, source_of
from perceptron_app.export.plot_dialog import PlotDialog
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.take_home import take_home
from perceptron_app.features.lessons.take_home.run_scenes import run_script
from perceptron_app.state.presets import preset
from perceptron_engine.base.progress import unwatched
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import encode
from perceptron_engine.runs.timeline import Unit

EXAMPLE = Document(board=preset("example-2-1"))


def words(count, between=" ", start=0):
    return between.join(f"w{number}z" for number in range(start, start + count))


def table(columns, cells):
    return f"|{words(columns, '|')}|\n{'|-' * columns}|\n|{words(cells, '|', columns)}|"


def scene(text="", title="", beats=(), question="", answer="", shows_picture=True):
    picture = fence("preset: example-2-1") if shows_picture else ""
    asked = f"::: {{.question}}\n{question}\n\n{answer}\n:::" if question else ""
    return f"## {title}\n{picture}\n" + "\n\n. . .\n\n".join([text, *beats]) + f"\n\n{asked}\n"


def exported_text(each, suffix):
    content = take_home("Lesson", script_in(f"## First\n\n{each}"), suffix, WindowThread(), unwatched)
    if suffix == ".html":
        return re.search("<main>.*</main>", content.decode(), re.S)[0]
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    return subprocess.run(["pdftotext", "-", "-"], input=content, capture_output=True).stdout.decode()


def outcome(each, suffix):
    """Why it is refused, or None once every word has been found in it."""
    try:
        text = exported_text(each, suffix)
    except Refusal as refusal:
        assert refusal.reason.name == "FAULTS" or refusal.details["number"] == 2
        return refusal.reason.name
    assert [word for word in re.findall(r"w\d+z", each) if word not in text] == []
    return None


@pytest.mark.parametrize(
    ("each", "as_pdf", "as_web_page"),
    [
        (scene(text=words(40, "\n\n")), None, None),
        (scene(beats=[words(4, "\n\n", 4 * beat) for beat in range(10)]), None, None),
        (scene(beats=["Short.", words(40, "\n\n"), "Short."]), None, None),
        (scene(text=words(14, "\n\n"), question="Why w99z?", answer="As w98z."), None, None),
        (scene(question=words(400)), None, None),
        (scene(question="Why?", answer=words(400)), None, None),
        (scene(title=words(25)), None, None),
        (scene(title=words(80)), "TITLE", None),
        (scene(text=table(4, 4)), None, None),
        (scene(text=table(12, 12)), "TOO_WIDE", None),
        (scene(question=table(12, 12)), "TOO_WIDE", None),
        (scene(text=f"```\n{'W' * 24}w1z\n```\n{'W' * 24}"), "TOO_WIDE", None),
        (scene(text=table(2, 3)), "FAULTS", "FAULTS"),
        (scene(text="|a|b|\n|-|-|\n|$|w|$|w1z|"), None, None),
        (scene(text="> " * 25 + "w1z"), "FAULTS", "FAULTS"),
        (
            scene(text="12. w1z\n13. w2z\n\n```python\nw3z\n```\n### w4z &amp; $$x_1$$\n\n$$\ny\n$$"),
            None,
            None,
        ),
        (scene(text=words(700)), None, None),
        (scene(text=words(4000)), "FAULTS", "FAULTS"),
        (scene(text="$x$ " * 61), None, None),
    ],
    ids=lambda value: str(value)[-20:].strip().replace("\n", " "),
)
def test_a_scene_is_whole_or_refused(qapp, each, as_pdf, as_web_page):
    assert (outcome(each, ".pdf"), outcome(each, ".html")) == (as_pdf, as_web_page)


@pytest.mark.parametrize("shows_picture", [True, False])
def test_no_line_is_lost_on_either_side_of_a_full_slide(qapp, shows_picture):
    scenes = (scene(text=words(count, "\n\n"), shows_picture=shows_picture) for count in range(9, 16))
    assert {outcome(each, ".pdf") for each in scenes} == {None}


def test_a_run_is_not_refused_for_the_long_name_of_its_file(qapp):
    named = Document(board=EXAMPLE.board.but(title={"en": "x" * 250}))
    assert take_home("", run_script(named, Unit.UPDATE, 0, 0), ".pdf", WindowThread(), unwatched)


def test_the_command_gives_the_cause_and_keeps_the_earlier_file(tmp_path):
    source, target = tmp_path / "lesson.perceptron", tmp_path / "slides.pdf"
    source.write_bytes(b"".join(encode(Document(lesson=source_of(scene(text=table(12, 12)))))))
    target.write_text("earlier")
    command = [sys.executable, "-m", "perceptron_app", "--language", "en", source, "--export", target]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, target.read_text()) == (2, "earlier")
    assert "Scene 1 has a table or a word that is too wide" in done.stderr


def test_the_picture_of_a_scene_is_refused_in_a_size_that_would_cut_it(lab):
    lab.lesson.start(script_in(scene(text=table(12, 12), shows_picture=False)), 0)
    lab.settle()
    lab.keys("Ctrl+E")
    dialog = lab.find(PlotDialog)
    (png,) = [button for button in dialog.findChildren(QPushButton) if button.text() == "PNG…"]
    lab.choose(dialog.plot, "This scene")
    assert (png.isEnabled(), dialog.refusal.text()) == (True, "")
    lab.choose(dialog.shape, "4:3 slide")
    assert not png.isEnabled()
    assert "too wide for its slide" in dialog.refusal.text()
